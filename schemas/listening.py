"""The parts of a recipe that let models listen: to write down what is said, and to tell who says it."""

from typing import Literal, Self

from pydantic import Field, model_validator

from schemas.base import Section

GE2E = "ge2e"


class Transcribe(Section):
    """Draft transcripts, the alignment of untimed texts, and prompted sessions."""

    model: str = Field("openai/whisper-large-v3-turbo", min_length=1)
    """A Whisper model: OWNER/NAME or OWNER/NAME@REVISION on the Hugging Face Hub, or a folder."""
    drafts: bool = True
    """Write a draft for each clip that has no text or label. false: only align and match prompts."""
    min_confidence: float = Field(0.25, ge=0, le=1)
    """A clip whose draft is less sure is published without a text."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """auto: a GPU if there is one."""
    workers: int | None = Field(None, ge=1)
    """The most that hold the model at once. By default 2 on a GPU, or as many as fit in this machine's memory."""
    window: Literal["auto", "fitted", "full"] = "auto"
    """full pads every clip to Whisper's 30 s; fitted is several times faster. auto: fitted up to whisper-small."""


class Voices(Section):
    """Telling apart the speakers of recordings that name none."""

    model: str = Field(GE2E, min_length=1)
    """The speaker encoder: ge2e, or your own ONNX file."""
    min_speakers: int = Field(1, ge=1, le=20)
    """In each recording."""
    max_speakers: int = Field(8, ge=1, le=20)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min_speakers > self.max_speakers:
            raise ValueError("min_speakers is more than max_speakers")
        return self
