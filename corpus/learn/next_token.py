"""Batches and the loss of networks that predict each token from those before it."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

PADDING = -100  # what torch's losses ignore


def shifted(sequences: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """What the network is shown, and what it should answer."""
    padded = pad_sequence([torch.tensor(tokens) for tokens in sequences], True, PADDING).to(device)
    return padded[:, :-1].clamp(min=0), padded[:, 1:]


def next_token_scores(logits: Tensor, wanted: Tensor, smoothing: float = 0) -> tuple[Tensor, float]:
    """The loss per token, and the share of tokens that are right."""
    logits, wanted = logits[wanted != PADDING], wanted[wanted != PADDING]
    loss = functional.cross_entropy(logits, wanted, label_smoothing=smoothing)
    return loss, (logits.argmax(1) == wanted).float().mean().item()
