"""The losses of networks that write tokens: each from those before it, or all at once by CTC."""

from collections.abc import Sequence

import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from corpus.learn.units import collapsed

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


def ctc_loss(logs: Tensor, wanted: list[list[int]]) -> Tensor:
    """Per token, from log probabilities as (clip, output, token). A clip too short for its tokens adds nothing."""
    joined = torch.tensor([token for tokens in wanted for token in tokens], dtype=torch.long)
    lengths = (logs.shape[1],) * len(wanted), tuple(map(len, wanted))
    # On the CPU, since not every accelerator has this loss.
    loss = functional.ctc_loss(logs.transpose(0, 1).cpu(), joined, *lengths, zero_infinity=True)  # type: ignore[arg-type]
    return loss.to(logs.device)


def ctc_scores(logs: Tensor, wanted: list[list[int]]) -> tuple[Tensor, float]:
    """The loss, and one less the share of tokens that the best path gets wrong."""
    errors = sum(map(Levenshtein.distance, map(collapsed, logs.argmax(2).tolist()), wanted))
    return ctc_loss(logs, wanted), max(0, 1 - errors / max(1, sum(map(len, wanted))))
