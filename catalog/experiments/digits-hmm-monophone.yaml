extends: digits-hmm
description: The GMM-HMM without context, which the paper's triphones start from
paper: {accuracy: null}
hmm: {triphones: false}
