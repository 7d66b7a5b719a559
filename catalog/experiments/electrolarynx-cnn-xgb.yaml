extends: electrolarynx-ann
description: XGBoost on what two trained convolutions make of the 40 mean MFCCs
paper: {accuracy: null}  # the paper gives it only in a chart
network: {input_dropout: 0, filters: [32, 64], dense: [], dropout: 0.6}
training: {epochs: 60, batch_size: 64}
trees: {kind: xgboost, count: 40, depth: 40, learning_rate: 0.8}
