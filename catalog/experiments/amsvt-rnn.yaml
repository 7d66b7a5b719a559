# The paper gives no sizes for its baselines. These read the 12 cepstra that it describes, and the zeroth.
description: The plain recurrent baseline of AMSVT
paper:
  citation: Mahmoudi, El Allali and Filali Bouami (2024)
  accuracy: 0.57
  protocol: {name: random, validation: 0.15, test: 0.15, copies: false}
features: {kind: mfcc, bands: 26, coefficients: 13}
network: {kind: recurrent, cell: rnn, units: 64}
training: {epochs: 10, min_steps: 1000, batch_size: 64, learning_rate: 0.001}
