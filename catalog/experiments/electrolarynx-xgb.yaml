extends: electrolarynx-ann
description: XGBoost on the 40 mean MFCCs
paper: {accuracy: null}  # the paper gives it only in a chart
network: null
trees: {kind: xgboost, count: 102, depth: 5, learning_rate: 0.7}
