"""Pairing recordings with the transcript and annotation files that are about them."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from corpus.ingest.annotations.columns import is_audacity, read_audacity, read_rttm
from corpus.ingest.annotations.cues import Cue, with_speakers
from corpus.ingest.annotations.subtitles import read_srt, read_vtt
from corpus.ingest.annotations.tiers import read_elan, read_textgrid, speech_cues
from corpus.ingest.decoding import read_lines
from corpus.ingest.names import SIDECARS, composed, suffix_of, without_audio_suffix
from corpus.ingest.sources.listing import Listing
from corpus.ingest.sources.matching import FileIndex
from corpus.speakers.spelling import fold
from corpus.speakers.vocabulary import terms
from schemas.records import Notice

_FORMATS = {".eaf": "ELAN", ".textgrid": "Praat TextGrid", ".vtt": "VTT", ".srt": "SRT", ".rttm": "RTTM"}
_MAX_BYTES = 200_000_000
_HTK_LABEL = re.compile(r"\d+\s+\d+\s+[!-~]+")


@dataclass(slots=True)
class Annotation:
    """All that the files beside one recording say."""

    text: str | None = None
    cues: list[Cue] = field(default_factory=list)
    fault: str | None = None


class Sidecars:
    def __init__(self, listing: Listing, index: FileIndex, tiers: Collection[str]) -> None:
        self.of: dict[str, Annotation] = {}
        self.formats: Counter[str] = Counter()
        self._listing, self._index, self._tiers = listing, index, tiers
        names = [name for name in listing.others if suffix_of(name) in SIDECARS]
        self._by_stem: dict[str, list[str]] = {}
        for name in listing.audio if names else ():
            stem = _stem(name)
            for key in (f"/{stem}", stem.rpartition("/")[2]):
                self._by_stem.setdefault(key, []).append(name)
        self._namesakes = Counter((_stem(name).rpartition("/")[2], suffix_of(name)) for name in names)
        for name in sorted(names, key=lambda name: (SIDECARS.index(suffix_of(name)), len(name), name)):
            self._read(name)

    def _recordings_of(self, name: str) -> list[str]:
        stem = _stem(name)
        last = stem.rpartition("/")[2]
        if beside := self._by_stem.get(f"/{stem}"):
            return beside
        if suffix_of(name) in (".srt", ".vtt") and (
            beside := self._by_stem.get("/" + re.sub(r"\.ar[\w-]*$", "", stem))
        ):
            return beside  # talk.ar.srt
        # notes/a.txt is not a transcript of a.wav, and must not be published as one.
        if suffix_of(name) == ".txt" and not _is_for_transcripts(stem.rpartition("/")[0]):
            return []
        # wav/a.wav and txt/a.txt; or, where many are called a, wav/ahmed/a.wav and txt/ahmed/a.txt.
        elsewhere = self._by_stem.get(last, [])
        if len(elsewhere) == 1 and self._namesakes[last, suffix_of(name)] == 1:
            return elsewhere
        tail = stem.partition("/")[2]
        twins = self._index.find(tail, self._listing.root) if "/" in tail and elsewhere else []
        return twins if len(twins) == 1 and twins[0].count("/") == stem.count("/") else []

    def _read(self, name: str) -> None:
        recordings, suffix = self._recordings_of(name), suffix_of(name)
        if not recordings and suffix not in (".eaf", ".rttm"):  # those two name their recordings themselves
            if suffix != ".txt" or (self.formats["text files"] and "readme" not in name.lower()):
                self._notice(name, "annotation_without_file", "no recording has its name")
            return
        try:
            self._parse(name, Path(self._listing.others[name]), recordings)
        except Exception as error:  # the parsers raise anything on a damaged file, a bare Exception included
            fault = f"{name} could not be read: {error or type(error).__name__}"
            for recording in recordings:
                self._annotation(recording).fault = fault
            if not recordings:
                self._notice(name, "bad_annotation", fault)

    def _parse(self, name: str, path: Path, recordings: list[str]) -> None:
        suffix = suffix_of(name)
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"it is over {_MAX_BYTES // 10**6} MB")
        if suffix == ".eaf":
            tiers, links = read_elan(path)
            linked = (self._index.find(unquote(link).removeprefix("file://"), path.parent) for link in links)
            recordings = recordings or next((found for found in linked if len(found) == 1), [])
            self._add(name, recordings, speech_cues(tiers, self._tiers))
            return
        lines = read_lines(path)
        if suffix == ".rttm":
            files = read_rttm(lines)
            for file, turns in files.items():
                found = recordings if recordings and len(files) == 1 else self._index.find(file, path.parent)
                self._add(name, found if len({*map(_stem, found)}) == 1 else [], turns)
        elif suffix == ".textgrid":
            self._add(name, recordings, speech_cues(read_textgrid(lines), self._tiers))
        elif suffix in (".srt", ".vtt"):
            self._add(name, recordings, read_srt(lines) if suffix == ".srt" else read_vtt(lines))
        elif suffix == ".lab" and _HTK_LABEL.fullmatch(lines[0].strip()):
            self._notice(name, "unused_annotation", "it holds phone timings, not a transcript")
        elif is_audacity(lines):
            self._add(name, recordings, read_audacity(lines))
        else:
            self.formats["text files"] += 1
            for annotation in map(self._annotation, recordings):
                annotation.text = annotation.text or "\n".join(lines).strip() or None

    def _add(self, name: str, recordings: list[str], cues: list[Cue]) -> None:
        usable = [cue for cue in cues if 0 <= cue.span[0] < cue.span[1]]
        if not recordings:
            self._notice(name, "annotation_without_file", "no one recording has its name, or a name that it gives")
        elif not usable:
            self._notice(name, "unused_annotation", "it marks no stretch of speech")
        elif len(usable) < len(cues):
            self._notice(
                name, "bad_times", f"{len(cues) - len(usable)} of its stretches end where or before they start"
            )
        self.formats[_FORMATS.get(suffix_of(name), "Audacity labels")] += bool(recordings and usable)
        for annotation in map(self._annotation, recordings if usable else ()):
            if not annotation.cues:
                annotation.cues = usable
            elif suffix_of(name) == ".rttm":
                annotation.cues = with_speakers(annotation.cues, usable)
            else:
                self._notice(name, "unused_annotation", "its recording has another timed annotation, which is used")

    def _annotation(self, recording: str) -> Annotation:
        return self.of.setdefault(recording, Annotation())

    def _notice(self, name: str, kind: str, detail: str) -> None:
        self._listing.notices.append(Notice(name, kind, detail))


@lru_cache(maxsize=1024)
def _is_for_transcripts(folder: str) -> bool:
    roles = {terms("tier").get(word) for word in fold(folder).split()}
    return "plain" in roles and "aside" not in roles


def _stem(name: str) -> str:
    """Of a.wav, a.txt and a.wav.txt alike."""
    name = composed(name).casefold()
    return without_audio_suffix(name.rpartition(".")[0] if suffix_of(name) in SIDECARS else name)
