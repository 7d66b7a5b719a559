"""Training as a Prefect flow."""

from collections.abc import Sequence

import flows.prefect_setup  # noqa: F401

# isort: split
from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from corpus import learn
from flows.console import messages


@task(name="train", cache_policy=NO_CACHE)
def _train(
    corpus: str,
    model: str,
    seed: int,
    run: str | None,
    target: str | None,
    protocol: str | None,
    changes: Sequence[str],
) -> str:
    experiment = learn.load_experiment(model, target=target, protocol=protocol, changes=changes, corpus=corpus)
    return str(learn.train(corpus, experiment, seed, run, say=messages.print))


@task(name="evaluate", cache_policy=NO_CACHE)
def _evaluate(run: str) -> None:
    create_markdown_artifact(f"```\n{learn.summary(learn.evaluate(run))}\n```", key="evaluation")


@flow(name="aswat-train")
def train_flow(
    corpus: str,
    model: str = "default",
    seed: int = 0,
    run: str | None = None,
    target: str | None = None,
    protocol: str | None = None,
    changes: tuple[str, ...] = (),
) -> str:
    """Train a model on a corpus's newest release and score it. Returns the run's folder."""
    folder = _train(corpus, model, seed, run, target, protocol, changes)
    _evaluate(folder)
    return folder
