description: Base CNN of the Iraqi commands paper
paper:
  citation: Ismael, Goh and Abdulrazzak (2025)
  accuracy: 0.9779
  protocol: {name: random_after_augmentation, validation: 0.079, test: 0.05}
features: {kind: log_mel, sample_rate: 22050, window_ms: 92.88, hop_ms: 23.22, bands: 40, low_hz: 0}  # 2,048 and 512 samples
network: {kind: cnn_lstm, blocks: [[32, 32], [64, 64]], block_dropout: [0.07, 0.14]}
# The paper's 150 epochs each show all eight versions of a clip.
training: {epochs: 1200, batch_size: 128, weight_decay: 0.0002, checks: 150}
