"""Putting together what a file's rows, annotations and path say about it."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from msgspec import Struct

from corpus.ingest.annotations.cues import Cue
from corpus.ingest.annotations.sidecars import Annotation
from corpus.ingest.names import composed
from corpus.ingest.sheets.rows import Cells, Row
from corpus.ingest.times import TIMES, Span, span_of
from corpus.speakers.spelling import fold, name_key, plain_digits
from corpus.speakers.vocabulary import TRAITS, consent_in, is_blank, standard_value
from schemas.errors import Unusable
from schemas.records import Notice
from schemas.sources import Source

_PERSONAL = ("speaker", "gender", "age", "dialect", "condition", "text")  # not true of a second voice in the file
_STAND_IN = re.compile(
    r"(speaker|locuteur|متحدث|متكلم|tier|layer) ?\w{0,2}|[a-z]|\d|participant|informant|interviewee|guest|ضيف"
)
_SIDES = {"left": 0, "l": 0, "a": 0, "يسار": 0, "right": 1, "r": 1, "b": 1, "يمين": 1}


class Draft(Struct, gc=False):
    """An utterance whose speaker has not been looked up yet."""

    cells: Cells
    from_path: Cells  # weaker than any sheet
    span: Span | None = None
    channel: int | None = None

    @property
    def owner(self) -> str | None:
        return _speaker_named(self.cells.get("speaker", "")) or _speaker_named(self.from_path.get("speaker", ""))


class Drafter:
    def __init__(self, source: Source, notices: list[Notice], first_channel: int, listed: Container[str]) -> None:
        """`listed` holds the name keys of those who are in a speaker sheet."""
        self._source, self._notices, self._first_channel, self._listed = source, notices, first_channel, listed

    def drafts(
        self, name: str, path: str, rows: list[Row], annotation: Annotation | None, fields: Cells
    ) -> list[Draft]:
        if annotation and annotation.fault:
            raise Unusable("bad_annotation", annotation.fault)
        groups: dict[tuple[Span | None, int | None], list[Row]] = {}
        for row in rows:
            try:
                groups.setdefault((self._span(row, path), self._channel(row)), []).append(row)
            except ValueError as error:
                if len(rows) == 1:
                    raise Unusable("bad_row", f"{row.place}: {error}") from error
                self._notices.append(Notice(name, "bad_row", f"{row.place}: {error}"))
        if rows and not groups:
            raise Unusable("bad_row", f"none of its rows can be used, such as {rows[0].place}")
        merged = {key: self._merge(name, group) for key, group in groups.items()}
        whole = Draft(merged.pop((None, None), {}), fields)
        if annotation and annotation.text:
            text = whole.cells.setdefault("text", annotation.text)
            if text.split() != annotation.text.split():
                self._notices.append(
                    Notice(name, "conflicting_text", "its sheet and its text file differ; the sheet's is used")
                )
        if timed := [_part(whole, cells, *key) for key, cells in merged.items() if key[0]]:
            return sorted(timed, key=lambda draft: (draft.span, draft.channel or 0))
        if annotation and annotation.cues:
            return list(self._of_cues(name, whole, annotation.cues))
        if self._source.channels == "speakers":
            return list(self._of_channels(name, path, whole, {key[1]: cells for key, cells in merged.items()}))
        return [whole]

    def _of_cues(self, name: str, whole: Draft, cues: list[Cue]) -> Iterator[Draft]:
        voices = {cue.speaker for cue in cues}
        speakers = {voice: self._speaker_of(voice, name, whole, len(voices) == 1) for voice in voices if voice}
        for cue in sorted(set(cues), key=lambda cue: (cue.span, cue.speaker or "", cue.text or "")):
            cells = {"text": cue.text, "speaker": speakers.get(cue.speaker or "")}
            given = {field: value for field, value in cells.items() if value}
            yield _part(whole, given, cue.span, None, alone=len(voices) == 1)

    def _speaker_of(self, voice: str, name: str, whole: Draft, alone: bool) -> str | None:
        """Who a name in an annotation is; None for the speaker of the whole file."""
        setting, listed = self._source.annotated_speakers, name_key(voice) in self._listed
        # A lone tier's name may be whatever the program offered; the sheet or the path knows better.
        if alone and whole.owner and not listed:
            return None
        stands_in = not listed and _STAND_IN.fullmatch(fold(voice))
        return f"{name}#{voice}" if setting == "per_file" or (setting == "auto" and stands_in) else voice

    def _of_channels(self, name: str, path: str, whole: Draft, own: dict[int | None, Cells]) -> Iterator[Draft]:
        from corpus.audio.decode import probe

        count = probe(path).channels
        if missing := [channel for channel in own if channel is not None and channel >= count]:
            raise Unusable("bad_row", f"a row is about channel {missing[0] + self._first_channel}, but it has {count}")
        if count == 1:
            yield Draft(whole.cells | own.get(0, {}), whole.from_path)
            return
        for channel in range(count):
            key, cells = f"speaker_{channel + 1}", own.get(channel, {})
            speaker = whole.cells.get(key) or whole.from_path.get(key) or f"{name}#channel {channel + 1}"
            yield _part(whole, {"speaker": speaker} | cells, None, channel, alone=False)

    def _merge(self, name: str, rows: list[Row]) -> Cells:
        cells = dict(rows[0].cells)
        for row in rows[1:]:
            for field, value in row.cells.items():
                if field in ("path", *TIMES) or _agree(field, cells.setdefault(field, value), value):
                    continue
                first = next(other for other in rows if field in other.cells)
                detail = f"{first.place} and {row.place} disagree on its {field}: {first.cells[field]!r} and {value!r}"
                if field in ("speaker", "text", "label"):
                    raise Unusable("conflicting_rows", detail)
                self._notices.append(Notice(name, "conflicting_rows", detail))
                cells[field] = ""  # neither; as a consent, a no
        return cells

    def _span(self, row: Row, path: str) -> Span | None:
        start, end = row.cells.get("start") or row.cells.get("offset", ""), row.cells.get("end", "")
        duration = row.cells.get("duration", "")
        if not (start or end):
            return None
        if end.startswith("-1") or not (end or duration):  # to the end of the file
            from corpus.audio.decode import probe

            end = f"{probe(path).seconds:.3f}"
        if span := span_of(start, end, duration):
            return span
        raise ValueError(f"{start!r} to {end or duration!r} is not a stretch of time; write seconds, or 1:02.5")

    def _channel(self, row: Row) -> int | None:
        if self._source.channels == "mix" or "channel" not in row.cells:
            return None
        value = plain_digits(row.cells["channel"]).removesuffix(".0")
        if value.isdecimal():
            return int(value) - self._first_channel
        if fold(value) in _SIDES:
            return _SIDES[fold(value)]
        raise ValueError(f"{value} is not a channel; write a number, left or right")


@lru_cache(maxsize=65536)
def _speaker_named(cell: str) -> str | None:
    name = " ".join(composed(cell).split())
    could_be_an_id = name.lower() in ("na", "null", "nan")
    return name if could_be_an_id or not is_blank(name) else None


def _part(whole: Draft, cells: Cells, span: Span | None, channel: int | None, alone: bool = True) -> Draft:
    """A stretch or a channel takes from its file what is true of it too."""
    owner = whole.owner
    same_voice = name_key(cells.get("speaker", owner)) == name_key(owner) if owner else alone
    personal = {"text"} if same_voice else set(_PERSONAL)
    # One person's yes is not another's, but a no for the file is a no for all of it.
    if owner and not same_voice and consent_in(whole.cells.get("consent", "")):
        personal.add("consent")

    def shared(given: Cells) -> Cells:
        return {field: value for field, value in given.items() if field not in personal}

    return Draft(shared(whole.cells) | cells, shared(whole.from_path), span, channel)


def _agree(field: str, one: str, other: str) -> bool:
    if field == "consent":
        return consent_in(one) == consent_in(other)
    if field in TRAITS:
        return (standard_value(field, one) or one) == (standard_value(field, other) or other)
    return name_key(one) == name_key(other) if field == "speaker" else composed(one).split() == composed(other).split()
