"""What a recogniser is shown of a clip."""

from typing import Literal, Self

from pydantic import Field, model_validator

from schemas.base import Section


class Features(Section):
    kind: Literal["log_mel", "mfcc", "plp", "gfcc", "waveform"] = "log_mel"
    """waveform: the samples, one a row, for pretrained models. Of the rest, only sample_rate applies to it."""
    sample_rate: int = Field(16000, ge=8000, le=96000)
    """Clips are resampled to this rate first."""
    window_ms: float = Field(25, ge=4, le=200)
    hop_ms: float = Field(10, ge=1, le=100)
    window: Literal["hann", "hamming"] = "hann"
    fft_size: int | None = Field(None, le=32768)
    """By default, the least power of two that holds the window."""
    preemphasis: float = Field(0, ge=0, lt=1)
    bands: int = Field(40, ge=8, le=256)
    low_hz: float = Field(20, ge=0)
    high_hz: float | None = None
    """By default, half the sample rate."""
    coefficients: int = Field(13, ge=2)
    """Cepstral coefficients, the zeroth included."""
    lpc_order: int | None = Field(None, ge=2, le=48)
    """mfcc: take the spectrum from an all-pole model of this order. plp: its order, 12 by default."""
    lifter: int = Field(0, ge=0)
    extras: tuple[Literal["pitch", "formants"], ...] = ()
    """pitch adds two columns, and formants three."""
    deltas: int = Field(0, ge=0, le=2)
    """1 adds slopes, and 2 the slopes of those."""
    over_time: Literal["keep", "mean"] | int = "keep"
    """mean: one frame, the clip's mean. A number: that many frames, spread evenly over the word."""

    @property
    def window_samples(self) -> int:
        return round(self.window_ms * self.sample_rate / 1000)

    @property
    def hop_samples(self) -> int:
        return round(self.hop_ms * self.sample_rate / 1000)

    @property
    def fft_samples(self) -> int:
        return self.fft_size or 1 << (self.window_samples - 1).bit_length()

    @property
    def top_hz(self) -> float:
        return self.high_hz or self.sample_rate / 2

    @property
    def width(self) -> int:
        """The columns of a frame."""
        if self.kind == "waveform":
            return 1
        spectral = self.bands if self.kind == "log_mel" else self.coefficients
        return (spectral + 2 * ("pitch" in self.extras) + 3 * ("formants" in self.extras)) * (1 + self.deltas)

    @property
    def is_plain_log_mel(self) -> bool:
        return self.kind == "log_mel" and self.width == self.bands

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.fft_samples < self.window_samples:
            raise ValueError(f"fft_size must hold the window's {self.window_samples} samples")
        if not self.low_hz < self.top_hz <= self.sample_rate / 2:
            raise ValueError("high_hz must lie between low_hz and half the sample rate")
        if self.kind != "log_mel" and self.coefficients > self.bands:
            raise ValueError("there can't be more coefficients than bands")
        if self.kind == "plp" and (self.lpc_order or 12) >= self.bands:
            raise ValueError("plp needs more bands than lpc_order")
        if isinstance(self.over_time, int) and not 1 <= self.over_time <= 1000:
            raise ValueError("over_time must be keep, mean, or 1 to 1000 frames")
        return self
