description: "A transcriber: Whisper, fine-tuned; whisper-small wants a GPU"
protocol: {copies: false}
features: {kind: waveform}
acoustic: {kind: whisper, model: openai/whisper-small}
training:
  epochs: 4
  batch_size: 8
  learning_rate: 0.0000125
  schedule: triangle
  max_gradient_norm: 1
  perturb: {mask_bands: 12, mask_frames: 6}
  checks: 4
decoding: {beam: 4}
