extends: iraqi-base-cnn-lstm
description: Deep CNN-LSTM of the Iraqi commands paper, with attention
paper: {accuracy: 0.9843}
network: {blocks: [[32, 32], [64, 64], [128]], block_dropout: [0.07, 0.14, 0.14]}
