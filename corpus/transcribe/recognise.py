"""From clips to draft transcripts."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from corpus.audio import vad
from corpus.audio.samples import Samples
from corpus.pretrained.mel import RATE
from corpus.transcribe.inventions import has_loop, is_invented, without_loops
from corpus.transcribe.likeness import letters_of
from corpus.transcribe.whisper import FULL_SECONDS, Decoded, Whisper, load_whisper
from schemas.heard import Heard, Word
from schemas.listening import Transcribe

_BATCH_SECONDS, _GPU_BATCH_SECONDS = 80, 480
_MOST_TRIED = 10
# Whisper needs some silence after the speech to know that it is over. The window depends on the clip alone, so a
# draft is the same whatever shares its batch.
_STEP_SECONDS, _SILENCE_SECONDS, _SHORTEST_WINDOW = 2, 3, 10
_SPEECH_CHANCE, _SPEECH_FRAMES, _SURELY_SPEECH = 0.5, 3, 0.8
_NO_SPEECH, _UNSURE = 0.6, -1.0


class _Piece(NamedTuple):
    owner: int
    offset_ms: int
    samples: Samples
    candidates: Sequence[str]
    may_be_noise: bool


def recognise(
    clips: Sequence[Samples],
    settings: Transcribe,
    *,
    timed: bool = False,
    candidates: Sequence[Sequence[str]] = (),
    on_batch: Callable[[], None] = lambda: None,
) -> list[Heard]:
    """What is said in each 16 kHz clip; if `timed`, when; and how well each of its `candidates` fits it."""
    whisper = load_whisper(settings.model, settings.device)
    fitted = settings.window == "fitted" or (settings.window == "auto" and whisper.is_small)
    alike = defaultdict(list)
    for owner, clip in enumerate(clips):
        for start, samples in _pieces(clip):
            speech, own = _speech_chances(samples), candidates[owner] if candidates else ()
            if (speech > _SPEECH_CHANCE).sum() >= _SPEECH_FRAMES:
                piece = _Piece(owner, start * 1000 // RATE, samples, own, speech.max() < _SURELY_SPEECH)
                alike[math.ceil(len(samples) / RATE / _STEP_SECONDS) * _STEP_SECONDS].append(piece)
    parts: list[dict[int, Heard]] = [{} for _ in clips]
    for seconds, pieces in alike.items():
        window = min(max(seconds + _SILENCE_SECONDS, _SHORTEST_WINDOW), FULL_SECONDS) if fitted else FULL_SECONDS
        size = (_GPU_BATCH_SECONDS if whisper.on_gpu else _BATCH_SECONDS) // window
        for batch in (pieces[first : first + size] for first in range(0, len(pieces), size)):
            for piece, heard in zip(batch, _hear(whisper, batch, seconds, window, timed), strict=True):
                parts[piece.owner][piece.offset_ms] = heard
            on_batch()
    return [_joined(sorted(of_clip.items())) for of_clip in parts]


def _hear(whisper: Whisper, batch: list[_Piece], seconds: int, window: int, timed: bool) -> Iterator[Heard]:
    encoded = whisper.encode([piece.samples for piece in batch], window)
    decoded = whisper.decode(encoded, seconds)
    for index, one in enumerate(decoded):
        # People repeat themselves too, so repeats are forbidden only where Whisper has fallen into a loop.
        if has_loop(whisper.text(one.tokens)):
            (decoded[index],) = whisper.decode(whisper.encode([batch[index].samples], window), seconds, repeating=False)
    texts = [whisper.text(one.tokens) for one in decoded]
    lengths = [len(piece.samples) for piece in batch]
    words = whisper.words(encoded, [one.tokens for one in decoded], lengths) if timed else [()] * len(batch)
    fits: list[dict[str, float]] = [{} for _ in batch]
    for asked in zip_longest(*map(_nearest, texts, (piece.candidates for piece in batch)), fillvalue=""):
        for found, text, fit in zip(fits, asked, whisper.fits(encoded, asked), strict=True):
            found[text] = fit
    for index, piece in enumerate(batch):
        one, own = decoded[index], tuple(map(fits[index].get, piece.candidates))
        # Neither the detector nor Whisper can be trusted alone to know noise.
        imagined = one.log_probability < _UNSURE and (piece.may_be_noise or one.no_speech > _NO_SPEECH)
        yield Heard(fits=own) if imagined else _draft(texts[index], one, words[index], own)


def _nearest(heard: str, candidates: Sequence[str]) -> list[str]:
    """Each candidate costs a pass of the decoder, so of a long list only the likely ones are tried."""
    letters = letters_of(heard)
    return sorted(candidates, key=lambda text: Indel.normalized_distance(letters, letters_of(text)))[:_MOST_TRIED]


def _draft(written: str, decoded: Decoded, words: tuple[Word, ...], fits: tuple[float | None, ...]) -> Heard:
    text = without_loops(written)
    if is_invented(text):
        return Heard(fits=fits)
    # Whisper is never surer than in a loop, so only the share of the text that is kept counts.
    return Heard(text, round(math.exp(decoded.log_probability) * len(text) / len(written), 3), words, fits)


def _speech_chances(clip: Samples) -> Samples:
    frames = np.pad(clip - clip.mean(), (0, -len(clip) % vad.FRAME)).reshape(-1, vad.FRAME)
    return vad.Silero()(frames)


def _pieces(clip: Samples) -> Iterator[tuple[int, Samples]]:
    """A clip that is longer than Whisper's window is cut at its quietest tenth of a second."""
    start, longest, step = 0, FULL_SECONDS * RATE, RATE // 10
    while len(clip) - start > longest:
        levels = clip[start + longest // 2 : start + longest].reshape(-1, step).var(axis=1)
        end = start + longest // 2 + int(levels.argmin()) * step + step // 2
        yield start, clip[start:end]
        start = end
    if len(clip):
        yield start, clip[start:]


def _joined(parts: list[tuple[int, Heard]]) -> Heard:
    spoken = [(offset, part) for offset, part in parts if part.text]
    weights = [len(part.text) for _, part in spoken]
    return Heard(
        " ".join(part.text for _, part in spoken),
        round(float(np.average([part.confidence for _, part in spoken], weights=weights)), 3) if spoken else 0.0,
        tuple(Word(w.text, offset + w.start, offset + w.end) for offset, part in spoken for w in part.words),
        parts[0][1].fits if len(parts) == 1 else (),
    )
