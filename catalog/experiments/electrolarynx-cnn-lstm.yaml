extends: electrolarynx-ann
description: Two convolutions along the 40 mean MFCCs, then an LSTM
paper: {accuracy: null}  # the paper gives it only in a chart
network: {input_dropout: 0, filters: [32, 64], cell: lstm, units: 256, dense: [], dropout: 0.6}
training: {epochs: 30}
