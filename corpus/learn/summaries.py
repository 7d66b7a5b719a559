"""Results as plain text."""

from corpus.learn.comparison import Standing
from schemas.experiment_results import Evaluation


def summary(evaluation: Evaluation) -> str:
    e = evaluation
    lines = [
        f"{e.model} on {e.tested_on.name} v{e.tested_on.version}: {e.target} of {e.clips:,} {e.split} clips",
        f"Accuracy {e.accuracy:.2%} (95% interval over {e.interval_over}: {e.interval[0]:.1%} to {e.interval[1]:.1%})",
        f"F1 {e.f1:.2%}, precision {e.precision:.2%}, recall {e.recall:.2%}",
    ]
    if noisy := e.by.get("added_noise"):
        lines.append("In white noise: " + ", ".join(f"{score.accuracy:.1%} at {score.name}" for score in noisy))
    if e.leak:
        lines.append(f"This test leaks: {e.leak}.")
    if e.simulated:
        lines.append("The electrolarynx speech is simulated.")
    return "\n".join([*lines, f"Report: {e.report}"])


def ranking(standings: list[Standing]) -> str:
    rows = [
        ["Model", "Corpus", "Protocol", "Test", "Accuracy", "95% interval", "In noise", "Parameters", "Time", "Runs"]
    ]
    rows += [
        [
            s.model,
            s.corpus,
            s.protocol + " (leaks)" * bool(s.leak),
            s.test_set,
            f"{s.accuracy:.2%}",
            f"{s.interval[0]:.1%} to {s.interval[1]:.1%}",
            " ".join(f"{accuracy:.0%}" for accuracy in s.accuracy_in_noise.values()),
            f"{s.parameters:,}",
            f"{s.training_seconds:.0f} s",
            s.runs[0] + f" and {len(s.runs) - 1} more" * (len(s.runs) > 1),
        ]
        for s in standings
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if noises := standings[0].accuracy_in_noise:
        lines.append(f"In noise: with white noise added at {', '.join(noises)}.")
    if len({s.test_set for s in standings}) > 1:
        lines.append("Rows with different Test letters were scored on different clips; --on CORPUS scores all alike.")
    return "\n".join(lines)
