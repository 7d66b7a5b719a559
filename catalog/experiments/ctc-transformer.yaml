extends: ctc
description: "A transcriber: CTC over a Transformer"
acoustic: {encoder: {kind: transformer}}
