"""From clips to draft transcripts."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from corpus.audio import vad
from corpus.audio.samples import Samples
from corpus.pretrained.mel import RATE
from corpus.transcribe.inventions import is_invented, without_loops
from corpus.transcribe.whisper import FULL_SECONDS, Decoded, Whisper, load_whisper
from schemas.hearing import Heard, Word
from schemas.listening import Transcribe

_BATCH = 8
# Whisper needs some silence after the speech to know that it is over. The window depends on the clip alone, so a
# draft is the same whatever shares its batch.
_STEP_SECONDS, _SILENCE_SECONDS, _SHORTEST_WINDOW = 2, 3, 10
_SPEECH_CHANCE, _SPEECH_FRAMES = 0.5, 3
_NO_SPEECH, _UNSURE = 0.6, -1.0


def recognise(
    clips: Sequence[Samples],
    settings: Transcribe,
    *,
    timed: bool = False,
    candidates: Sequence[str] = (),
    on_batch: Callable[[], None] = lambda: None,
) -> list[Heard]:
    """What is said in each 16 kHz clip; if `timed`, when; and how well each of the `candidates` fits it."""
    whisper = load_whisper(settings.model, settings.device)
    pieces = [(owner, start, piece) for owner, clip in enumerate(clips) for start, piece in _pieces(clip)]
    alike = defaultdict(list)
    for index, (_, _, piece) in enumerate(pieces):
        if _has_speech(piece):
            alike[math.ceil(len(piece) / RATE / _STEP_SECONDS) * _STEP_SECONDS].append(index)
    heard = {}
    for seconds, indexes in alike.items():
        for first in range(0, len(indexes), _BATCH):
            batch = indexes[first : first + _BATCH]
            found = _hear(whisper, [pieces[index][2] for index in batch], seconds, settings, timed, candidates)
            heard.update(zip(batch, found, strict=True))
            on_batch()
    parts: list[list[tuple[int, Heard]]] = [[] for _ in clips]
    for index, found in sorted(heard.items()):
        parts[pieces[index][0]].append((pieces[index][1] * 1000 // RATE, found))
    return [_joined(of_clip) for of_clip in parts]


def _hear(
    whisper: Whisper, clips: list[Samples], seconds: int, settings: Transcribe, timed: bool, candidates: Sequence[str]
) -> Iterator[Heard]:
    fitted = min(max(seconds + _SILENCE_SECONDS, _SHORTEST_WINDOW), FULL_SECONDS)
    encoded = whisper.encode(clips, FULL_SECONDS if settings.window == "full" else fitted)
    decoded = whisper.decode(encoded, seconds)
    lengths = [len(clip) for clip in clips]
    words = whisper.words(encoded, [one.tokens for one in decoded], lengths) if timed else [()] * len(clips)
    fits = [whisper.log_probabilities(encoded, text) for text in candidates]
    for index, one in enumerate(decoded):
        yield _draft(whisper.text(one.tokens), one, words[index], tuple(round(fit[index], 2) for fit in fits))


def _draft(written: str, decoded: Decoded, words: tuple[Word, ...], fits: tuple[float, ...]) -> Heard:
    text = without_loops(written)
    if is_invented(text) or (decoded.no_speech > _NO_SPEECH and decoded.log_probability < _UNSURE):
        return Heard(fits=fits)
    # Whisper is never surer than in a loop, so only the share of the text that is kept counts.
    return Heard(text, round(math.exp(decoded.log_probability) * len(text) / len(written), 3), words, fits)


def _has_speech(clip: Samples) -> bool:
    frames = np.pad(clip - clip.mean(), (0, -len(clip) % vad.FRAME)).reshape(-1, vad.FRAME)
    return int((vad.Silero()(frames) > _SPEECH_CHANCE).sum()) >= _SPEECH_FRAMES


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
