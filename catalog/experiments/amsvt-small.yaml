extends: amsvt
description: AMSVT with narrow tokens, a coarser spectrogram, and perturbation in training
features: {window_ms: 25, hop_ms: 10, fft_size: 512, bands: 48}
network: {width: 64}
training:
  epochs: 30
  batch_size: 32
  optimiser: muon
  learning_rate: 0.003
  schedule: triangle
  weight_decay: 0.1
  label_smoothing: 0.1
  normalise: clip
  perturb: {time: 0.2, frequency: 0.05, colour: 0.5}
  checks: 10
