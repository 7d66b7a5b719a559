"""From any system's hypotheses for some held-out clips to their scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from corpus.files import write_whole
from corpus.learn.held_out import HeldOut
from corpus.learn.metrics import groups
from corpus.learn.transcription.errors import Errors
from corpus.text.letters import strip_marks
from corpus.text.profiles import PROFILES, fold
from schemas.transcription import Alignment, GroupRates, Rates

DEFAULT_PROFILE = "plain"
# The leaderboard keeps digits, so it is given the text as it was supplied.
REFERENCE_COLUMNS = {"vowelled": "text_diacritized", "leaderboard": "text"}
ALIGNED_CLIPS, CONFUSIONS = 100, 20


def errors_of(held: HeldOut, hypotheses: Sequence[str], profile: str) -> Errors:
    references = held.values(REFERENCE_COLUMNS.get(profile, "text_normalized"))
    return Errors([fold(text or "", profile) for text in references], [fold(text, profile) for text in hypotheses])


def scored(held: HeldOut, hypotheses: Sequence[str], profile: str, page: Path) -> dict[str, Any]:
    """The fields of a Transcription that its text decides. The hypotheses are saved beside the page."""
    has_marks = any(text != strip_marks(text) for text in hypotheses)
    names = [name for name in PROFILES if name != "vowelled" or has_marks]
    by_profile = {name: errors_of(held, hypotheses, name) for name in dict.fromkeys([profile, *names])}
    errors, ids, speakers = by_profile[profile], held.values("id"), held.values("speaker_id")
    lines = (f"{clip}\t{' '.join(text.split())}\n" for clip, text in zip(ids, hypotheses, strict=True))
    write_whole(page.with_suffix(".tsv"), "".join(lines).encode())
    worst = [at for at in np.argsort(-errors.wrong_words, kind="stable")[:ALIGNED_CLIPS] if errors.wrong_words[at]]
    confusions = Counter(pair for pairs in errors.alignments for pair in pairs if pair[0] != pair[1])
    return errors.rates().model_dump() | {
        "profile": profile,
        "profiles": {name: found.rates() for name, found in by_profile.items()},
        "interval": errors.interval(held.independent),
        "by": {
            grouping: [named(name, len(chosen), errors.rates(chosen)) for name, chosen in groups(values, codes)]
            for grouping, values, codes in held.groupings()
        },
        "confusions": [(*pair, count) for pair, count in confusions.most_common(CONFUSIONS)],
        "alignments": [Alignment(id=ids[at], speaker=speakers[at], pairs=errors.alignments[at]) for at in worst],
        "cautions": list(_cautions(held, "vowelled" in by_profile)),
        "hypotheses": str(page.with_suffix(".tsv")),
    }


def named(name: str, clips: int, rates: Rates) -> GroupRates:
    return GroupRates(name=name, clips=clips, **rates.model_dump())


def _cautions(held: HeldOut, with_marks: bool) -> Iterator[str]:
    """A guessed reference measures agreement with the guesser."""
    for column, what in (("text_source", "words"), ("diacritics_source", "diacritics"))[: 1 + with_marks]:
        if guessed := sum(source in ("model", "mixed") for source in held.values(column)):
            yield f"A model supplied {what} in {guessed:,} of the {len(held.rows):,} references."
