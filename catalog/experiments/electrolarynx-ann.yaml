description: The perceptron of the electrolarynx paper, on a clip's 40 mean MFCCs
paper:
  citation: the electrolarynx phonemes paper
  accuracy: 0.7323
  protocol: {name: random, validation: 0, test: 0.3}
features: {kind: mfcc, window_ms: 32, hop_ms: 10, bands: 64, coefficients: 40, over_time: mean}
network: {kind: vector, input_dropout: 0.5, dense: [256], dropout: 0.75}
training: {epochs: 1500, batch_size: 32, learning_rate: 0.001}
