extends: iraqi-base-cnn
description: Base CNN with half the filters, and a short schedule
network: {blocks: [[16, 16], [32, 32]]}
training: {epochs: 20, batch_size: 32, learning_rate: 0.01, schedule: triangle, normalise: clip, checks: 10}
