"""Turning what the user says of a recording, and what a scan found in it, into clips to cut."""

from corpus.audio import noise, quality, segment
from corpus.audio.samples import Span
from corpus.audio.scan import Scan
from schemas.cuts import Cut, Outcome, Target
from schemas.errors import Unusable
from schemas.processing import Audio

_HISS_BELOW_DBFS = -50
_OVERSHOOT_SECONDS = 0.5  # subtitles often run a little past the end of the sound


def find_cuts(scan: Scan, targets: tuple[Target, ...], settings: Audio) -> tuple[Outcome, ...]:
    speech = segment.speech_spans(scan)
    outcomes = []
    for target in targets:
        try:
            cuts = _timed(scan, target, settings) if target.span_ms else _untimed(scan, speech, target, settings)
            outcomes.append(Outcome(tuple(cuts)))
        except Unusable as refusal:
            outcomes.append(Outcome(reason=refusal.reason, detail=refusal.detail))
    return tuple(outcomes)


def _untimed(scan: Scan, speech: list[Span], target: Target, settings: Audio) -> list[Cut]:
    whole = (0, scan.length)
    _refuse_silence(scan, whole)
    if target.segment == "always" or (target.segment == "auto" and not target.described):
        spans = segment.cut_at_pauses(scan, speech, settings)
        if not spans:
            raise Unusable("no_speech", f"no speech of {settings.min_seconds:g} s or more was heard")
        return [_cut(scan, span, piece=True) for span in spans]
    if not speech and not target.described:
        raise Unusable("no_speech", "no speech was heard")
    if target.segment == "never":
        return [_cut(scan, whole) if speech else _unheard(scan, whole)]
    span = segment.trimmed(scan, speech, settings) if speech else whole
    _refuse_too_long(scan, span, settings)
    return [_cut(scan, span) if speech else _unheard(scan, span)]


def _timed(scan: Scan, target: Target, settings: Audio) -> list[Cut]:
    start, end = (round(ms * scan.sample_rate / 1000) for ms in target.span_ms or ())
    if not 0 <= start < min(end, scan.length) or end > scan.length + _OVERSHOOT_SECONDS * scan.sample_rate:
        seconds = scan.length / scan.sample_rate
        raise Unusable("bad_times", f"the annotation does not lie within the recording's {seconds:.2f} s")
    span = (start, min(end, scan.length))
    _refuse_silence(scan, span)
    if target.segment == "never":
        return [_cut(scan, span)]
    if target.described:
        _refuse_too_long(scan, span, settings)
    pieces = list(segment.under_maximum(scan, span, settings))
    return [_cut(scan, piece, piece=len(pieces) > 1) for piece in pieces if not noise.is_silent(scan, piece)]


def _cut(scan: Scan, span: Span, piece: bool = False) -> Cut:
    snr_db, pauses = noise.measure_noise(scan, span)
    return Cut(*span, snr_db, pauses, piece=piece, measures=quality.measure(scan, span, snr_db))


def _unheard(scan: Scan, span: Span) -> Cut:
    """A person says that there is speech here, so it may be a whisper, a lone consonant or an electrolarynx."""
    steady = noise.is_steady(scan, span)
    if steady and noise.level_dbfs(scan, span) < _HISS_BELOW_DBFS:
        raise Unusable("no_speech", "the file holds only faint, steady noise")
    return Cut(*span, None, (), unheard=True, amplify=not steady, measures=quality.measure(scan, span, None))


def _refuse_silence(scan: Scan, span: Span) -> None:
    if noise.is_silent(scan, span):
        raise Unusable("silent", "there is only digital silence")


def _refuse_too_long(scan: Scan, span: Span, settings: Audio) -> None:
    seconds = (span[1] - span[0]) / scan.sample_rate
    if seconds > settings.max_seconds:
        raise Unusable(
            "too_long",
            f"{seconds:.1f} s of speech have one text or label, which can't be shared out among pieces; add"
            " `transcribe` to the recipe to align an untimed text, give timed annotations, raise audio.max_seconds,"
            " or set segment to never (one clip) or always (many takes)",
        )
