extends: amsvt-rnn
description: The LSTM baseline of AMSVT
paper: {accuracy: 0.82}
network: {cell: lstm}
