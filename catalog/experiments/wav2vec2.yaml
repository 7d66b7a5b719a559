description: "A transcriber: multilingual wav2vec2 with a new CTC output, fine-tuned; it wants a GPU"
protocol: {copies: false}
features: {kind: waveform}
acoustic: {kind: wav2vec2, model: facebook/wav2vec2-xls-r-300m}
training:
  epochs: 20
  min_steps: 2000
  batch_size: 8
  learning_rate: 0.0001
  schedule: triangle
  max_gradient_norm: 1
