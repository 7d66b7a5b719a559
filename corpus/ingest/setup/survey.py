"""What a folder holds, as a build would read it."""

import re
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from msgspec.structs import astuple

from corpus.audio.decode import probe
from corpus.ingest.names import suffix_of
from corpus.ingest.people.casting import Cast
from corpus.ingest.plan import plan_from, read_sources
from corpus.ingest.recipes.loading import default_recipe
from corpus.ingest.setup.proposal import Proposal, propose
from schemas.errors import AswatError, Unusable
from schemas.records import Plan, Traits
from schemas.sources import Source

_PROBED_FILES = 2000
# Buckwalter writes letters with these signs and with capitals inside words; English, French and Arabizi don't.
_BUCKWALTER = re.compile(r"[a-zA-Z][A$*~{}|&]|(?:^| )[<>{|$*][a-zA-Z]|[a-z][HSDTZEY]")


@dataclass
class Survey:
    folder: Path
    cast: Cast
    plan: Plan
    proposal: Proposal | None
    utterances: pd.DataFrame  # a column for the file, speaker, text, label, consent and each trait
    formats: Counter[str]
    hours: float
    estimated: bool  # from the headers of a sample
    unreadable: int
    two_channels: int
    buckwalter: bool

    @property
    def speakers(self) -> list[str]:
        return sorted(self.utterances["speaker"].dropna().unique())

    @property
    def labels(self) -> list[str]:
        return sorted(self.utterances["label"].dropna().unique())

    @property
    def dialects(self) -> list[str]:
        return sorted(self.utterances["dialect"].dropna().unique())


def survey(folder: Path) -> Survey:
    if not folder.is_dir():
        raise AswatError(f"{folder} is not a folder")
    folder = folder.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        cast, plan = _read(folder, None, Path(scratch))
        listing = cast.reading.listing
        if not listing.audio:
            archives = [notice.source for notice in plan.flagged if notice.kind == "unopened_archive"]
            hint = f"; to read an archive, run `aswat build {folder / archives[0]}`" if archives else ""
            raise AswatError(f"{folder} holds no recordings{hint}")
        known = _utterances(plan).notna().mean()
        listed = {name for roster in cast.rosters for name in roster.names()}
        inside = [name for name, path in listing.audio.items() if path == str(folder / name)]
        proposal = propose(inside, set(known[known > 0.5].index), listed)
        if proposal and proposal.fits_all:
            cast, plan = _read(folder, proposal.pattern, Path(scratch))
        paths = sorted(listing.audio.values())
        sample = paths[:: -(-len(paths) // _PROBED_FILES)]
        headers = []
        for path in sample:
            with suppress(Unusable):
                headers.append(probe(path))
    utterances = _utterances(plan)
    texts = utterances["text"].dropna()
    return Survey(
        folder,
        cast,
        plan,
        proposal,
        utterances,
        formats=Counter(suffix_of(name)[1:] or "no extension" for name in listing.audio),
        hours=sum(header.seconds for header in headers) * len(paths) / len(sample) / 3600,
        estimated=len(sample) < len(paths),
        unreadable=len(sample) - len(headers),
        two_channels=sum(header.channels == 2 for header in headers),
        buckwalter=sum(text.isascii() and bool(_BUCKWALTER.search(text)) for text in texts) > 0.6 * len(texts),
    )


def _read(folder: Path, pattern: str | None, scratch: Path) -> tuple[Cast, Plan]:
    recipe = default_recipe(folder).model_copy(update={"sources": (Source(path=".", pattern=pattern),)})
    casts = read_sources(recipe, folder, scratch)
    return casts[0], plan_from(casts, recipe)


def _utterances(plan: Plan) -> pd.DataFrame:
    rows = [
        (
            recording.source,
            said.speaker and said.speaker.name,
            said.text,
            said.label,
            said.consent,
            *astuple(said.traits),
        )
        for recording in plan.recordings
        for said in recording.utterances
    ]
    return pd.DataFrame(
        rows, columns=["file", "speaker", "text", "label", "consent", *Traits.__struct_fields__], dtype=object
    )
