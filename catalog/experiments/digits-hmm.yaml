description: A GMM-HMM of tied triphones, from the release's phonemes
paper:
  citation: Alotaibi, on ANN against HMM
  accuracy: 0.948  # and 98.1% under multi_speaker
  protocol: {name: few_speakers, speakers: 4, copies: false}
features:
  kind: mfcc
  sample_rate: 10000
  window: hamming
  preemphasis: 0.95
  bands: 26
  low_hz: 100
  high_hz: 4800
  coefficients: 13
  lifter: 22
  deltas: 2
training: {normalise: clip}
hmm: {triphones: true, passes: 3, gaussians: 4}
