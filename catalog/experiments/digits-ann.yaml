description: The 143-40-15-10 perceptron, on 11 cepstra of 13 frames spread over the word
paper:
  citation: Alotaibi, on ANN against HMM
  accuracy: 0.945  # and 99.5% under multi_speaker
  protocol: {name: few_speakers, speakers: 4, copies: false}
features:
  kind: mfcc
  sample_rate: 10000
  window: hamming
  window_ms: 25.6
  hop_ms: 6.4
  preemphasis: 0.95
  lpc_order: 10
  bands: 20
  low_hz: 100
  high_hz: 4800
  coefficients: 11
  over_time: 13
network: {kind: vector, dense: [40, 15], activation: logistic}
training: {epochs: 60, min_steps: 2000, learning_rate: 0.01, schedule: triangle, weight_decay: 0.0001, normalise: clip}
