"""suspect_text: a recogniser hears something else than the transcript.

How far it strays from right transcripts depends on the model and the dialect. So the bar is set between two things
that the corpus gives: its distance from each clip's own text, and from other clips' texts.
"""

from collections.abc import Sequence

import numpy as np

from corpus.audio.samples import Samples
from corpus.audit.checks.reader import ClipReader
from corpus.audit.edition import Published
from corpus.pipeline.keys import code_version, key_of
from corpus.text.profiles import fold
from corpus.transcribe import models
from schemas.audit import Check, Claim, Finding
from schemas.errors import AswatError
from schemas.listening import Transcribe

KIND = "suspect_text"
_FEWEST_CLIPS = 10
_NEIGHBOURS = 5  # in length, whose texts stand in for a wrong one
_LOWEST_BAR = 0.5  # half the letters are right, so it is the same sentence
_MOST_FLAGGED = 0.25


def check_texts(reader: ClipReader, settings: Transcribe | None) -> Check:
    clips = [c for c in reader.edition.clips if c.text_normalized and c.text_source != "model" and not c.label]
    if not clips:
        return Check(KIND, "skipped", "no clip has a person's transcript other than its label's words")
    if settings is None:
        return Check(KIND, "skipped", "the recipe names no recogniser; add `transcribe` to it, or give --model")
    if len(clips) < _FEWEST_CLIPS:
        return Check(KIND, "too_weak", f"it takes {_FEWEST_CLIPS} transcripts to learn how well the recogniser hears")

    def listen(sounds: list[Samples]) -> list[str]:
        from corpus.transcribe.recognise import recognise

        return [heard.text for heard in recognise(sounds, settings)]

    try:
        models.ready(settings.model)
        version = key_of(code_version("pretrained", "transcribe"), models.identity(settings.model), settings.window)
        return judge_texts(clips, reader.remembered("texts", version, [(clip,) for clip in clips], listen, str))
    except AswatError as error:
        return Check(KIND, "skipped", str(error))


def judge_texts(clips: Sequence[Published], heard: Sequence[str]) -> Check:
    from rapidfuzz.distance.Levenshtein import normalized_distance

    written = [fold(clip.text_normalized or "", "lenient") for clip in clips]
    spoken = [fold(text, "lenient") for text in heard]
    own = np.array([normalized_distance(*pair) for pair in zip(written, spoken, strict=True)])
    texts = sorted(set(written), key=lambda text: (len(text), text))
    places = {text: place for place, text in enumerate(texts)}
    swapped = [
        normalized_distance(other, said)
        for text, said in zip(written, spoken, strict=True)
        for other in texts[max(places[text] - _NEIGHBOURS, 0) : places[text] + _NEIGHBOURS + 1]
        if other != text
    ]
    middle = float(np.median(own))
    outlying = middle + 6 * float(np.median(np.abs(own - middle)))
    bar = max(min(float(np.quantile(swapped or [1], 0.03)), outlying), _LOWEST_BAR)
    note = f"the recogniser gets {middle:.0%} of a usual clip's letters wrong"
    if (own >= bar).mean() > _MOST_FLAGGED:
        advice = "too many to tell wrong transcripts from right ones; try a larger model"
        return Check(KIND, "too_weak", f"{note}, and {(own >= bar).mean():.0%} of the clips look wrong: {advice}")
    findings = [
        Finding(
            KIND,
            0.5 + 0.45 * float(distance),
            f"{distance:.0%} of the letters differ from what the recogniser hears: {text or '(nothing)'}",
            (Claim(clip.id, text=clip.text),),
            suggested_text=text or None,
        )
        for clip, text, distance in zip(clips, heard, own, strict=True)
        if distance >= bar
    ]
    return Check(KIND, "done", f"{note}; clips from {bar:.0%} up are flagged", findings)
