"""A recipe: all that decides what a corpus holds."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from schemas.base import OFF, ON, Section
from schemas.listening import Transcribe, Voices
from schemas.processing import SEVEN_COPIES, Audio, Augment
from schemas.quality import Quality
from schemas.sources import Limits, Privacy, Source

SPLITS = ("train", "validation", "test")
ShareOrSpeakers = Annotated[float, Field(ge=0, le=1)] | tuple[str, ...]


class Splits(Section):
    """Each split is a share of the speech or a list of speakers. One that is left out is empty."""

    train: ShareOrSpeakers = 0.0
    validation: ShareOrSpeakers = 0.0
    test: ShareOrSpeakers = 0.0

    @property
    def shares(self) -> dict[str, float]:
        return {split: value for split, value in self if isinstance(value, float) and value > 0}

    @property
    def listed(self) -> dict[str, str]:
        """The split of each speaker who is named."""
        return {name: split for split, value in self if isinstance(value, tuple) for name in value}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = [name for _, value in self if isinstance(value, tuple) for name in set(value)]
        if len(names) > len(self.listed):
            twice = next(name for name in names if names.count(name) > 1)
            raise ValueError(f"speaker {twice} is listed in two splits")
        total = sum(self.shares.values())
        if total > 1.011 or (not names and total < 0.989):
            raise ValueError(f"the shares add up to {total:g}, not 1")
        return self


class Recipe(Section):
    name: str = Field(min_length=1, max_length=96, pattern=r"^\w[^/\\\n]*$")
    description: str | None = None
    """For the dataset card."""
    license: str | None = None
    """A Hugging Face licence id, such as cc-by-4.0."""
    credits: str | None = None
    """Whom the dataset card credits."""
    sources: tuple[Source, ...] = Field(min_length=1)
    speakers: str | None = None
    """A sheet with a row per speaker."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The words that each label stands for."""
    lexicon: str | None = None
    """Your own vowelled words, trusted above ours and the model's."""
    audio: Audio = Audio()
    transcribe: Transcribe | None = None
    """Absent: no speech recogniser is run or downloaded."""
    voices: Voices | None = None
    """Absent: recordings that name no speaker are published without one."""
    quality: Quality = Quality()
    augment: Augment | Literal[False] = SEVEN_COPIES
    splits: Splits = Splits(train=0.8, validation=0.1, test=0.1)
    seed: int = Field(0, ge=0)
    """Of the splits and of every augmentation."""
    privacy: Privacy = Privacy()
    limits: Limits = Limits()

    @field_validator("transcribe", "voices", mode="before")
    @classmethod
    def _switched(cls, value: Any) -> Any:
        answer = str(value).lower()
        return {} if answer in ON else None if answer in OFF else value

    @field_validator("augment", mode="before")
    @classmethod
    def _on_or_off(cls, value: Any) -> Any:
        if isinstance(value, bool | str):
            answer = str(value).lower()
            if answer in ON:
                return SEVEN_COPIES
            if answer in OFF:
                return False
        return value
