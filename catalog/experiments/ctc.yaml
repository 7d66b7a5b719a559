description: "The default transcriber: CTC over a residual CNN, an n-gram model, and the hybrid decoder"
features: {kind: log_mel, bands: 40}
acoustic: {kind: ctc, encoder: {kind: cnn}}
training:
  epochs: 40
  min_steps: 1500
  batch_size: 16
  optimiser: muon
  learning_rate: 0.002
  schedule: triangle
  weight_decay: 0.15
  max_gradient_norm: 5
  normalise: clip
  perturb:
    time: 0.25
    frequency: 0.1
    colour: 1.2
    muffle: 1
    harmonics: 2
    echo: 1
    min_snr_db: 5
    mask_bands: 10
    mask_frames: 8
