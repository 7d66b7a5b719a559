"""The records that pass from step to step of a build."""

from msgspec import Struct

from corpus.pipeline.contents import Content
from corpus.pipeline.ledger import part_name
from schemas.cuts import Cut
from schemas.records import Recording, Utterance
from schemas.register import Stretch


class Take(Struct, frozen=True, gc=False, cache_hash=True):
    """One channel of a recording, or their mix, with the utterances on it that may be published."""

    recording: Recording
    content: Content
    channel: int | None
    utterances: tuple[Utterance, ...]

    @property
    def lines(self) -> tuple[str, ...]:
        """Of its untimed text."""
        return self.utterances[0].lines or (self.utterances[0].text or "",)


class Clip(Struct, frozen=True, gc=False):
    id: str
    take: Take
    utterance: Utterance
    cut: Cut
    sample_rate: int  # the recording's, which the cut counts in
    mix: tuple[float, ...]
    split: str = ""  # these two are set by the assign step
    pseudonym: str | None = None

    @property
    def source(self) -> str:
        return self.take.recording.source

    @property
    def recording_id(self) -> str:
        return self.take.content.recording_id

    @property
    def start(self) -> float:
        return self.cut.start / self.sample_rate

    @property
    def end(self) -> float:
        return self.cut.end / self.sample_rate

    @property
    def seconds(self) -> float:
        return (self.cut.end - self.cut.start) / self.sample_rate

    @property
    def span_ms(self) -> tuple[int, int]:
        return self.cut.start * 1000 // self.sample_rate, self.cut.end * 1000 // self.sample_rate

    @property
    def stretch(self) -> Stretch:
        return Stretch(self.recording_id, self.take.channel, self.start, self.end)

    @property
    def part(self) -> str:
        whole = not self.cut.piece and self.utterance.span_ms is None
        return part_name(self.take.channel, None if whole else (self.start, self.end))


def is_prompted(take: Take) -> bool:
    """A file that has a label or timed annotations needs no model to say which prompts it holds."""
    return take.recording.segment == "prompts" and not any(u.label or u.span_ms for u in take.utterances)


def span_seconds(utterance: Utterance) -> tuple[float, float] | None:
    return (utterance.span_ms[0] / 1000, utterance.span_ms[1] / 1000) if utterance.span_ms else None


def clip_id(take: Take, utterance: Utterance, cut: Cut, sample_rate: int) -> str:
    """Made of what the user gave wherever that is enough, so that it outlasts a change of settings."""
    parts = [take.content.recording_id]
    if take.channel is not None:
        parts.append(f"c{take.channel + 1}")
    span_ms = (cut.start * 1000 // sample_rate, cut.end * 1000 // sample_rate) if cut.piece else utterance.span_ms
    parts += [f"{ms:08d}" for ms in span_ms or ()]
    return "-".join(parts)
