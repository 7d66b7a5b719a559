extends: ctc
description: "A transcriber: an attention encoder-decoder, trained together with CTC"
acoustic: {kind: attention}
training: {label_smoothing: 0.05}
decoding: {beam: 8}
