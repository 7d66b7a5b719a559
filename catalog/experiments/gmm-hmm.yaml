description: "A transcriber: a GMM-HMM of tied triphones, decoded by a WFST"
target: phonemes
features: {kind: mfcc, window: hamming, preemphasis: 0.97, bands: 26, coefficients: 13, lifter: 22, deltas: 2}
training: {normalise: clip}
acoustic: {kind: hmm, monophone_passes: 10, passes: 2, gaussians: 8}
