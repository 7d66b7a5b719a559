extends: electrolarynx-ann
description: One convolution along the 40 mean MFCCs, and two dense layers
paper: {accuracy: null}  # the paper gives it only in a chart
network: {input_dropout: 0, filters: [32], dense: [256, 256], dropout: 0.6}
training: {epochs: 60, batch_size: 64}
