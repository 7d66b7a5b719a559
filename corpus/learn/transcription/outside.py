"""Scoring a system that was not trained here: a model from a hub, as it is, or a file of any system's hypotheses."""

import re
import time
from pathlib import Path

from corpus.learn.clips import Clips
from corpus.learn.held_out import HeldOut, training_clips
from corpus.learn.progress import Say, quiet
from corpus.learn.report import publish
from corpus.learn.runs import is_run, open_run
from corpus.learn.transcription import scoring
from corpus.learn.transcription.hypotheses import read_hypotheses
from corpus.learn.units import sentence_codes
from corpus.pretrained.files import require
from corpus.release.reader import open_release
from corpus.text.profiles import fold
from schemas.errors import AswatError
from schemas.transcription import Transcription


def score(
    corpus: str | Path,
    *,
    model: str | None = None,
    hypotheses: str | Path | None = None,
    split: str | None = None,
    profile: str | None = None,
    to: str | Path | None = None,
    say: Say = quiet,
) -> Transcription:
    """On a corpus's test split; or, if `corpus` is a transcriber's run, on the clips that it held out."""
    if bool(model) == bool(hypotheses):
        raise AswatError("give either --model or --hypotheses")
    profile = profile or scoring.DEFAULT_PROFILE
    fold("", profile)  # refuses an unknown one before the work
    held = _held_out(corpus, split)
    name = model or Path(hypotheses or "").name
    note = held.clips.note
    folder = Path(to or Path("runs", re.sub(r"[^\w.-]+", "-", f"{note.name}-v{note.version}-scored-{name}")))
    page = folder / f"{held.split}.html"
    if is_run(folder) or (hypotheses and Path(hypotheses).resolve() == page.with_suffix(".tsv").resolve()):
        raise AswatError(f"the report would overwrite files in {folder}; choose another folder with --to")
    cautions, speed = [], None
    if model:
        require("scoring a model", "transformers")
        from corpus.learn.transcription.hub_models import hub_transcriber

        transcribe = hub_transcriber(model)
        say(f"Transcribing {len(held.rows):,} clips with {model}")
        started, rate = time.process_time(), held.clips.release.manifest.sample_rate
        texts = {row: transcribe(samples, rate) for row, samples in held.clips.audio(held.rows)}
        speed = (time.process_time() - started) / held.clips.seconds[held.rows].sum()
    else:
        texts = read_hypotheses(Path(hypotheses or ""), held.clips.column("id").to_pylist())
        if not texts.keys() & set(held.rows.tolist()):
            raise AswatError(f"{hypotheses} has none of the {held.split} clips; is it of another --split?")
        if missing := len(set(held.rows.tolist()) - texts.keys()):
            cautions.append(f"{missing:,} of the clips have no hypothesis, so all their words count as dropped.")
    fields = scoring.scored(held, [texts.get(row, "") for row in held.rows.tolist()], profile, page)
    fields["cautions"] += cautions
    evaluation = Transcription(**fields, **held.described(page, None), model=name, real_time_factor=speed)
    publish(evaluation, None)
    return evaluation


def _held_out(path: str | Path, split: str | None) -> HeldOut:
    run = open_run(path) if is_run(path) else None
    if run and not run.record.experiment.acoustic:
        raise AswatError(f"{path} is a classifier; name a corpus, or a transcriber's run")
    clips = training_clips(run, "name a corpus instead") if run else Clips(open_release(path))
    return HeldOut.of(run, clips, sentence_codes(clips), split, foreign=False)
