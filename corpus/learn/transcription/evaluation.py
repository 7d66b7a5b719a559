"""Scoring a transcriber's run, with its own language model and decoder or with others."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from corpus.learn.acoustic import acoustic_model_for
from corpus.learn.clips import Examples
from corpus.learn.held_out import HeldOut, in_noise
from corpus.learn.progress import Say
from corpus.learn.report import publish, saved
from corpus.learn.runs import Run
from corpus.learn.transcription import scoring
from corpus.learn.transcription.assembly import Assembly, assemblies, short_digest
from corpus.learn.transcription.errors import token_error_rate
from corpus.learn.transcription.transcriber import Transcriber
from corpus.learn.transcription.tuning import weights_in_use
from corpus.learn.units import sentences, spellings
from corpus.text.phonemes import split_phones
from corpus.text.profiles import fold
from schemas.transcription import Transcription

NOTABLE_SHARE, HOPELESS_WER = 0.01, 0.6


@dataclass
class _Written:
    texts: list[str] = field(default_factory=list)
    phonemes: list[str | None] = field(default_factory=list)
    hearing_seconds: float = 0
    search_seconds: float = 0

    def add(self, transcriber: Transcriber, clips: Iterable[np.ndarray]) -> None:
        for frames in clips:
            started = time.process_time()
            heard = transcriber.acoustic.hear(frames)
            self.hearing_seconds += (searching := time.process_time()) - started
            self.texts.append(" ".join(transcriber.decode(heard).words))
            self.search_seconds += time.process_time() - searching
            self.phonemes.append(transcriber.phonemes(heard))


def evaluate_transcriber(
    run: Run, held: HeldOut, profile: str, changes: Sequence[str], noise_snrs_db: Sequence[float], say: Say
) -> Transcription:
    fold("", profile)  # refuses an unknown one before the work
    parts = assemblies(run, changes, say, held.clips if held.foreign else None)[: len(held.parts)]
    experiment, page = parts[0].experiment, _page(run, held, parts[0], profile)
    if earlier := saved(page, Transcription, run, noise_snrs_db):
        return earlier
    transcribers = [part.transcriber(model) for part, model in zip(parts, run.loaded(acoustic_model_for), strict=False)]
    tests = list(zip(transcribers, held.examples(experiment.features), strict=True))
    written = _written(tests, None)
    fields = scoring.scored(held, written.texts, profile, page)
    for snr_db in noise_snrs_db:
        rates = scoring.errors_of(held, _written(tests, snr_db).texts, profile).rates()
        fields["by"].setdefault("added_noise", []).append(scoring.named(f"{snr_db:g} dB", len(held.rows), rates))
    first, seconds = transcribers[0], held.clips.seconds[held.rows].sum()
    language = first.knowledge.score(sentences(held.clips, held.parts[0], experiment.target))
    if language.seen_sentences >= NOTABLE_SHARE:
        fields["cautions"].append(f"{language.seen_sentences:.0%} of the sentences are in the language model's text.")
    if fields["wer"] > HOPELESS_WER and experiment.acoustic and not experiment.acoustic.abilities.pretrained:
        fields["cautions"].append("Learning from nothing takes much speech; --model whisper fine-tunes on little.")
    evaluation = Transcription(
        **fields,
        **held.described(page, run),
        decoder=experiment.decoder,
        weights={name: getattr(first.weights, name) for name in weights_in_use(experiment)},
        phoneme_error_rate=_phoneme_error_rate(held, written.phonemes),
        language=language,
        real_time_factor=(written.hearing_seconds + written.search_seconds) / seconds,
        search_real_time_factor=written.search_seconds / seconds,
    )
    publish(evaluation, run.record.model_copy(update={"experiment": experiment}))
    return evaluation


def _page(run: Run, held: HeldOut, assembly: Assembly, profile: str) -> Path:
    name = held.name
    if assembly.experiment != run.record.experiment:
        name += f"-{assembly.experiment.decoder}-{short_digest(assembly.folder.name, assembly.weights_file.name)}"
    return run.folder / (f"{name}.html" if profile == scoring.DEFAULT_PROFILE else f"{name}-{profile}.html")


def _written(tests: list[tuple[Transcriber, Examples]], snr_db: float | None) -> _Written:
    written = _Written()
    for transcriber, examples in tests:
        transcriber.decode(transcriber.acoustic.hear(next(iter(examples))))  # so that no graph's making is timed
        written.add(transcriber, examples if snr_db is None else in_noise(examples, snr_db))
    return written


def _phoneme_error_rate(held: HeldOut, heard: list[str | None]) -> float | None:
    said = spellings(held.clips, held.rows, "phonemes")
    pairs = [
        [_phones(ipa) for ipa in pair] for pair in zip(said, heard, strict=True) if pair[0] and pair[1] is not None
    ]
    return token_error_rate(*zip(*pairs, strict=True)) if pairs else None


def _phones(ipa: str | None) -> list[str]:
    return [phone for word in (ipa or "").split() for phone in split_phones(word)]
