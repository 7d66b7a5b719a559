description: A small residual network on log-mel bands, with speakers, microphones and rooms imitated in training
features: {kind: log_mel, bands: 48}
network: {kind: residual, stem: 32, width: 96}
training:
  epochs: 64
  batch_size: 64
  min_steps: 800
  optimiser: muon
  learning_rate: 0.004
  schedule: triangle
  weight_decay: 0.15
  label_smoothing: 0.1
  phoneme_loss: 0.7
  normalise: clip
  perturb:
    time: 0.5
    frequency: 0.1
    colour: 1.2
    muffle: 1
    harmonics: 2
    echo: 1
    min_snr_db: 0
    mask_bands: 10
    mask_frames: 8
