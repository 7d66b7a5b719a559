extends: whisper
description: "A transcriber: the smallest Whisper, which a CPU can fine-tune"
acoustic: {model: openai/whisper-tiny}
training: {batch_size: 4, learning_rate: 0.00004}
