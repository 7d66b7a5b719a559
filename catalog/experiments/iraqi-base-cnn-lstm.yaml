extends: iraqi-base-cnn
description: Base CNN-LSTM of the Iraqi commands paper, with attention
paper: {accuracy: 0.9924}
network:
  lstm: [1024, 512, 256]
  along: frequency  # the paper says time, but only this gives its parameter count
  dense: [100]
