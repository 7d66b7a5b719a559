description: The audio mel-spectrogram vision transformer
paper:
  citation: Mahmoudi, El Allali and Filali Bouami (2024)
  accuracy: 0.95
  protocol: {name: random, validation: 0.15, test: 0.15, copies: false}
features: {kind: log_mel, window_ms: 12.5, hop_ms: 2, fft_size: 1024, bands: 128, low_hz: 0}  # 200 and 32 samples
network: {kind: transformer, patch: 16, width: 2048, layers: 3, heads: 8}
training: {epochs: 100, batch_size: 64, learning_rate: 0.0001, schedule: halving, normalise: range, checks: 100}
