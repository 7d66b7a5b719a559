extends: amsvt-rnn
description: The GRU baseline of AMSVT
paper: {accuracy: 0.84}
network: {cell: gru}
