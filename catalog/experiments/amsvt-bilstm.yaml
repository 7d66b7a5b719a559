extends: amsvt-rnn
description: The BiLSTM baseline of AMSVT
paper: {accuracy: 0.77}
network: {cell: lstm, bidirectional: true}
