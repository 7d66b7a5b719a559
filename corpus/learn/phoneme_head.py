"""A second task in training: to spell each word's phonemes, so that a network attends to all of the word."""

import numpy as np
from torch import Tensor, nn

from corpus.learn.losses import ctc_loss
from corpus.text.phonemes import split_phones


class PhonemeHead(nn.Module):
    """A CTC head. It is trained beside the network and then thrown away."""

    def __init__(self, channels: int, lexicon: dict[int, str]) -> None:
        super().__init__()
        phones = {target: [p for word in ipa.split() for p in split_phones(word)] for target, ipa in lexicon.items()}
        inventory = ["", *sorted({phone for word in phones.values() for phone in word})]
        self._spellings = {target: [inventory.index(phone) for phone in word] for target, word in phones.items()}
        self.output = nn.Linear(channels, 2 * len(inventory))  # two phones a step, since quick speech needs them

    def forward(self, steps: Tensor, targets: np.ndarray) -> Tensor:
        logs = self.output(steps).reshape(len(steps), 2 * steps.shape[1], -1).log_softmax(2)
        return ctc_loss(logs, [self._spellings[target] for target in targets.tolist()])
