extends: iraqi-base-cnn
description: CNN-LSTM of the Iraqi commands paper, with bidirectional LSTMs and attention
paper: {accuracy: 0.992}
network:
  blocks: [[32, 32], [64, 64], [128]]
  block_dropout: [0.2, 0.2, 0.2]
  lstm: [512, 256, 128]
  bidirectional: true
  lstm_dropout: 0.15
  along: frequency  # the paper says time, but only this gives its parameter count
  dense: [128]
