"""An untimed transcript as its sentences, each exactly as it was typed."""

from collections import Counter
from collections.abc import Sequence

import regex

# A full stop ends a sentence unless it follows a lone letter, as in د. أحمد. Closing quotes stay with what they close.
_END = regex.compile(r"""(?<=(?:[!?؟…۔]|(?<!(?:^|\s)\p{L}\p{M}*)\.)["'»”)\]]*)\s+(?=\S*\w|\S+\s+\w)""")
_SPEAKER = regex.compile(r"^((?:[^\s:]+ ){0,2}[^\s:]+) ?:\s+(?=\S)")
_SHORT_LINE = 50  # characters; it makes a better clip than its parts would
_WRAPPED_FROM = 60  # characters; no editor wraps narrower


def sentences_of(lines: Sequence[str]) -> list[str]:
    """A line ends a sentence, unless the lines were only wrapped. A short line stays whole."""
    lines = _without_speakers([" ".join(line.split()) for line in lines if line.strip()])
    paragraphs = [" ".join(lines)] if _are_wrapped(lines) else lines
    return [part for text in paragraphs for part in (_END.split(text) if len(text) > _SHORT_LINE else [text])]


def _without_speakers(lines: list[str]) -> list[str]:
    """In an interview's transcript a name and a colon open each turn. Nobody said them, and names are private."""
    names = Counter(found[1] for line in lines if (found := _SPEAKER.match(line)))
    recurring = [count for count in names.values() if count > 1]
    if not recurring or sum(recurring) < len(lines) / (5 if len(recurring) > 1 else 2):
        return lines
    return [_SPEAKER.sub("", line) for line in lines]


def _are_wrapped(lines: list[str]) -> bool:
    """Most lines are about as long as the longest, and most sentences end within one."""
    longest = max(map(len, lines), default=0)
    full = sum(len(line) > 0.8 * longest for line in lines)
    within = sum(len(_END.findall(line)) for line in lines)
    return longest >= _WRAPPED_FROM and 2 * full >= len(lines) and 2 * within > len(_END.findall(" ".join(lines)))
