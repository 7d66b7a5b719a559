"""Results as plain text."""

from collections.abc import Iterator, Sequence

from corpus.learn.comparison import ClassifierStanding, TranscriberStanding
from schemas.experiment_results import Evaluation, Scored
from schemas.transcription import Transcription


def summary(evaluation: Evaluation | Transcription) -> str:
    e = evaluation
    lines = [
        f"{e.model} on {e.tested_on.name} v{e.tested_on.version}: {e.target or 'text'} of {e.clips:,} {e.split} clips"
    ]
    lines += _of_classes(e) if isinstance(e, Evaluation) else _of_words(e)
    if e.leak:
        lines.append(f"This test leaks: {e.leak}.")
    if e.simulated:
        lines.append("The electrolarynx speech is simulated.")
    return "\n".join([*lines, f"Report: {e.report}"])


def ranking(standings: Sequence[ClassifierStanding | TranscriberStanding]) -> str:
    records = list(map(_cells, standings))
    rows = [list(records[0]), *(list(record.values()) for record in records)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if isinstance(standings[0], TranscriberStanding):
        lines.append("Speed: CPU seconds for a second of speech.")
    elif noises := standings[0].accuracy_in_noise:
        lines.append(f"In noise: with white noise added at {', '.join(noises)}.")
    if len({s.test_set for s in standings}) > 1:
        lines.append("Rows with different Test letters were scored on different clips; --on CORPUS scores all alike.")
    return "\n".join(lines)


def _of_classes(e: Evaluation) -> Iterator[str]:
    yield f"Accuracy {e.accuracy:.2%} ({_interval(e)})"
    yield f"F1 {e.f1:.2%}, precision {e.precision:.2%}, recall {e.recall:.2%}"
    if noisy := e.by.get("added_noise"):
        yield "In white noise: " + ", ".join(f"{score.accuracy:.1%} at {score.name}" for score in noisy)


def _of_words(e: Transcription) -> Iterator[str]:
    yield f"WER {e.wer:.2%} ({_interval(e)}), CER {e.cer:.2%}, SER {e.ser:.2%}; profile {e.profile}"
    others = ((name, rates) for name, rates in e.profiles.items() if name != e.profile)
    yield "WER under other profiles: " + ", ".join(f"{name} {rates.wer:.2%}" for name, rates in others)
    if e.phoneme_error_rate is not None:
        yield f"Phoneme errors {e.phoneme_error_rate:.2%}"
    if noisy := e.by.get("added_noise"):
        yield "WER in white noise: " + ", ".join(f"{rates.wer:.1%} at {rates.name}" for rates in noisy)
    if e.decoder:
        yield ", ".join([f"Decoder {e.decoder}", *(f"{name} {value:g}" for name, value in e.weights.items())])
    if language := e.language:
        neural = f" (the network's {language.neural_perplexity:.1f})" if language.neural_perplexity else ""
        yield f"Perplexity {language.perplexity:.1f}{neural}, out of vocabulary {language.oov_rate:.1%}"
    yield from e.cautions


def _interval(e: Scored) -> str:
    return f"95% interval over {e.interval_over}: {e.interval[0]:.1%} to {e.interval[1]:.1%}"


def _cells(s: ClassifierStanding | TranscriberStanding) -> dict[str, str]:
    interval = {"95% interval": f"{s.interval[0]:.1%} to {s.interval[1]:.1%}"}
    if isinstance(s, ClassifierStanding):
        noise = " ".join(f"{accuracy:.0%}" for accuracy in s.accuracy_in_noise.values())
        figures = {"Accuracy": f"{s.accuracy:.2%}", **interval, "In noise": noise}
    else:
        speed = "" if s.real_time_factor is None else f"{s.real_time_factor:.4f}"
        figures = {"Decoder": s.decoder or "", "WER": f"{s.wer:.2%}", **interval, "CER": f"{s.cer:.2%}", "Speed": speed}
    return {
        "Model": s.model,
        "Corpus": s.corpus,
        "Protocol": (s.protocol or "") + " (leaks)" * bool(s.leak),
        "Test": s.test_set,
        **figures,
        "Parameters": f"{s.parameters:,}" if s.parameters else "",
        "Time": f"{s.training_seconds:.0f} s" if s.training_seconds else "",
        "Runs": s.runs[0] + f" and {len(s.runs) - 1} more" * (len(s.runs) > 1),
    }
