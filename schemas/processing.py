"""The parts of a recipe that say what is done to the sound."""

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from schemas.base import Section


def _low_then_high(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] > bounds[1]:
        raise ValueError("give the lower bound first")
    return bounds


def _each_once(values: tuple[float, ...]) -> tuple[float, ...]:
    if len(set(values)) < len(values):
        raise ValueError("each value makes one copy, so give it once")
    return values


Rates = Annotated[tuple[Annotated[float, Field(ge=0.5, le=2)], ...], AfterValidator(_each_once)]
Semitones = Annotated[tuple[Annotated[float, Field(ge=-12, le=12)], ...], AfterValidator(_each_once)]
Amplitude = Annotated[float, Field(gt=0, le=1)]


class Audio(Section):
    sample_rate: int = Field(16000, ge=8000, le=96000)
    """Of the published clips, in Hz."""
    denoise: Literal["auto", "always", "never"] = "auto"
    """auto: only clips whose SNR is under clean_snr_db."""
    denoiser: Literal["wiener", "spectral_gate"] = "wiener"
    clean_snr_db: float = Field(20, ge=-20, le=100)
    """A clip with a lower SNR is in the noisy subset."""
    vad: Literal["silero", "webrtc", "none"] = "silero"
    """The voice activity detector; none takes all sound for speech."""
    loudness_lufs: float = Field(-23, ge=-60, le=-5)
    peak_dbfs: float = Field(-1, ge=-30, le=0)
    """No sample is louder; a clip is made quieter rather than clipped."""
    padding_seconds: float = Field(0.25, ge=0, le=2)
    """Kept before and after detected speech, for weak onsets and endings."""
    min_pause_seconds: float = Field(0.3, ge=0.05, le=10)
    """A shorter pause does not end a clip."""
    min_seconds: float = Field(0.1, ge=0, le=60)
    """Shorter speech is dropped when a recording is cut at pauses."""
    max_seconds: float = Field(30, ge=1, le=600)
    """No clip is longer, unless its source says segment: never."""

    @model_validator(mode="after")
    def _room_to_cut(self) -> Self:
        if self.min_seconds * 2 > self.max_seconds:
            raise ValueError("max_seconds must be at least twice min_seconds")
        return self


class RecordedNoise(Section):
    path: str
    """A noise recording, or a folder of them."""
    snr_db: Annotated[tuple[float, float], AfterValidator(_low_then_high)] = (5, 20)
    """The range that each copy's SNR is drawn from."""


class Augment(Section):
    """The copies made of each training clip. Only the transforms that are named are applied."""

    time_stretch: Rates = ()
    """A copy at each tempo, with the pitch kept."""
    pitch_shift: Semitones = ()
    """A copy at each shift in semitones, with the length kept."""
    stretcher: Literal["wsola", "phase_vocoder"] = "wsola"
    """The method of both; phase_vocoder is librosa's."""
    speed: Rates = ()
    """A copy at each playback speed: tempo and pitch change together."""
    noise_amplitude: Annotated[tuple[Amplitude, Amplitude], AfterValidator(_low_then_high)] | None = None
    """One copy with Gaussian noise, whose standard deviation is drawn from this range."""
    noise: RecordedNoise | None = None
    """One copy with recorded noise."""
    rooms: str | None = None
    """One copy in a room drawn from this impulse response, or folder of them."""
    telephone: bool = False
    """One copy in the band from 300 to 3,400 Hz."""
    electrolarynx: bool = False
    """One copy that imitates an electrolarynx: a buzz of constant pitch through the speaker's vocal tract."""

    @property
    def makes_copies(self) -> bool:
        return any(value for key, value in self if key != "stretcher")


SEVEN_COPIES = Augment(time_stretch=(0.81, 1.07), pitch_shift=(-2, -1, 1, 2), noise_amplitude=(0.005, 0.008))

Bank = tuple[tuple[str, str], ...]  # the id (of its content) and the path of each sound file, in order of id


class Augmentation(NamedTuple):
    """The recipe's `augment` section, with its files found."""

    settings: Augment
    noises: Bank = ()
    rooms: Bank = ()
    seed: int = 0

    def published(self) -> dict[str, Any]:
        """The transforms in use, with ids in place of paths."""
        shown = {key: value for key, value in self.settings.model_dump(mode="json").items() if value}
        if self.settings.noise:
            shown["noise"] = {"snr_db": shown["noise"]["snr_db"], "ids": [file_id for file_id, _ in self.noises]}
        if self.settings.rooms:
            shown["rooms"] = {"ids": [file_id for file_id, _ in self.rooms]}
        return shown
