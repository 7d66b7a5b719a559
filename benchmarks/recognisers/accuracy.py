"""The default model, the papers' models, and what the papers' protocols add to a score."""

from statistics import fmean

from benchmarks.recognisers.bench import Bench
from benchmarks.recognisers.workbench import (
    cpu_seconds,
    header,
    row,
)
from corpus import learn

SEEDS = (0, 1, 2)
IRAQI = [f"iraqi-{name}-small" for name in ("base-cnn", "cnn-lstm", "base-cnn-lstm", "deep-cnn-lstm")]
AMSVT = [f"amsvt-{name}" for name in ("small", "rnn", "lstm", "gru", "bilstm")]
ELECTROLARYNX = ("ann", "cnn", "rnn", "lstm", "rf", "xgb", "cnn-lstm", "cnn-rf", "cnn-xgb")
# The Iraqi paper's protocol draws on the training speakers alone here: only they have augmented copies.
ON_TRAIN = "protocol.pool=train"

PAPER_ROWS = [
    *(("digits", model, "paper", ON_TRAIN) for model in IRAQI),
    *(("digits", model, "paper") for model in AMSVT),
    *(
        ("digits", model, *protocol)
        for model in ("digits-ann", "digits-hmm")
        for protocol in (("paper",), ("multi_speaker", "protocol.copies=false"), ("release",))
    ),
    ("digits", "digits-hmm-monophone", "release"),
    *(
        (letters, f"electrolarynx-{name}", "paper", *["training.epochs=300"] * (name == "ann"))
        for name in ELECTROLARYNX
        for letters in ("letters", "letters-simulated-electrolarynx")
    ),
    ("letters", "default", "random", "protocol.validation=0", "protocol.test=0.3"),
]
MULTI_SPEAKER = {"digits-ann": 0.995, "digits-hmm": 0.981}


def default(bench: Bench) -> None:
    header("Data", "Protocol", "Accuracy", "By seed", "95% interval", "Parameters", "Longest run")
    for name, protocol in (("digits", "release"), ("digits", "few_speakers"), ("words", "release")):
        runs = [bench.run(name, "default", protocol, seed) for seed in SEEDS]
        scores = [bench.score(run) for run in runs]
        row(
            name,
            protocol,
            f"{fmean(score.accuracy for score in scores):.2%}",
            ", ".join(f"{score.accuracy:.2%}" for score in scores),
            " to ".join(f"{fmean(score.interval[end] for score in scores):.1%}" for end in (0, 1)),
            f"{scores[0].parameters:,}",
            f"{max(map(cpu_seconds, runs)):.0f} s",
        )


def papers(bench: Bench) -> None:
    header("Model", "Parameters", "Data", "Protocol", "Accuracy", "PER", "Paper", "Time")
    for name, model, protocol, *changes in PAPER_ROWS:
        score = bench.score(bench.run(name, model, protocol, 0, *changes))
        paper = learn.load_experiment(model).paper
        reported = paper.accuracy if paper and protocol == "paper" else None
        reported = MULTI_SPEAKER[model] if protocol == "multi_speaker" else reported
        row(
            f"`{model}`",
            f"{score.parameters:,}",
            name.replace("-simulated-electrolarynx", ", simulated"),
            score.protocol + " (leaks)" * bool(score.leak),
            f"{score.accuracy:.1%}",
            f"{score.phoneme_error_rate:.1%}" if name.startswith("letters") else "",
            f"{reported:.1%}" if reported else "",
            f"{score.training_cpu_seconds:.0f} s",
        )


def leakage(bench: Bench) -> None:
    """One set of weights, scored twice: on its own random split, and on speakers whom it never heard."""
    header("Model", "Split after augmentation", "Unseen speakers", "Inflation")
    for model, protocol, *changes in [
        *(entry[1:] for entry in PAPER_ROWS if ON_TRAIN in entry),
        ("default", "random_after_augmentation", ON_TRAIN, "protocol.validation=0.079", "protocol.test=0.05"),
    ]:
        run = bench.run("digits", model, protocol, 0, *changes)
        leaking, honest = bench.score(run).accuracy, bench.score(run, on=bench.corpus("digits")).accuracy
        row(f"`{model}`", f"{leaking:.1%}", f"{honest:.1%}", f"{100 * (leaking - honest):+.1f} points")
