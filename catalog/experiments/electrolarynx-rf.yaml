extends: electrolarynx-ann
description: A random forest on the 40 mean MFCCs
paper: {accuracy: null}  # the paper gives it only in a chart
network: null
trees: {kind: random_forest, count: 73, depth: 90}
