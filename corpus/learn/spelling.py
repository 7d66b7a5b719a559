"""A second task in training: to spell each word's phonemes, so that a network attends to all of the word."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corpus.text.phonemes import split_phones


class Spelling(nn.Module):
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


def ctc_loss(logs: Tensor, wanted: list[list[int]]) -> Tensor:
    """Per token, from log probabilities as (clip, output, token). A clip too short for its tokens adds nothing."""
    joined = torch.tensor([token for tokens in wanted for token in tokens], dtype=torch.long)
    lengths = (logs.shape[1],) * len(wanted), tuple(map(len, wanted))
    # On the CPU, since not every accelerator has this loss.
    loss = functional.ctc_loss(logs.transpose(0, 1).cpu(), joined, *lengths, zero_infinity=True)  # type: ignore[arg-type]
    return loss.to(logs.device)
