extends: ctc
description: "A transcriber: CTC over a bidirectional LSTM"
acoustic: {encoder: {kind: recurrent}}
