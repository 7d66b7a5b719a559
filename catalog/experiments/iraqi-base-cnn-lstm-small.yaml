extends: iraqi-base-cnn-lstm
description: Base CNN-LSTM with a quarter of the filters and an eighth of the units, stepping along time
network: {blocks: [[8, 8], [16, 16]], lstm: [128, 64, 32], along: time}
training: {epochs: 20, batch_size: 32, learning_rate: 0.005, schedule: triangle, normalise: clip, checks: 10}
