extends: electrolarynx-ann
description: A plain recurrent layer along the 40 mean MFCCs
paper: {accuracy: null}  # the paper gives it only in a chart
network: {input_dropout: 0.2, cell: rnn, units: 256, dense: [], dropout: 0.6}
training: {epochs: 20}
