"""The flow `aswat-refresh`: build, then push, then train. Deployments run it, and Python may call it."""

import flows.prefect_setup

# isort: split
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from prefect import flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE

import flows.build
from corpus.release.reader import open_release
from corpus.release.shards import joint_fingerprint
from flows.console import messages, results
from schemas.summary import Summary


@flow(name="aswat-refresh", persist_result=False)
def refresh(
    recipe: str,
    out: str | None = None,
    repo: str | None = None,
    public: bool = False,
    model: str | None = None,
    runs: str = "runs",
    workers: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Build a corpus; then push it, given a repository; then train on it, given a model.

    Each step does only what is still to do, so a night on which nothing changed makes up for one that failed.

    Args:
        recipe: A recipe file, a folder, or the name of a recipe in the catalog.
        out: The corpus's folder; by default out/NAME.
        repo: ORG/NAME on the hub.
        public: Whether the repository may be public.
        model: The experiment to train on each new version.
        runs: The folder for the trained models.
        workers: How many batches run at once.
        scheduler: The address of a Dask scheduler.
    """
    with _errors_shown():
        summary = flows.build.build(recipe, out, workers=workers, scheduler=scheduler)
    done = "Published" if summary.changed else "Nothing changed since"
    _say(f"{done} v{summary.version} of {summary.name}: {summary.clips:,} clips", summary.notes)
    corpus = Path(summary.path).parent
    try:
        if repo:
            with _errors_shown():
                _push(str(corpus), repo, public)
    finally:  # a hub that is down is no reason to go without the model
        if model:
            with _errors_shown():
                _train(corpus / f"v{summary.version}", model, Path(runs))
    return summary


@contextmanager
def _errors_shown() -> Iterator[None]:
    """Prefect's own report of a failure does not reach the terminal."""
    try:
        yield
    except Exception as error:
        messages.print(f"Error: {error}", style="red")
        raise


@task(name="push", cache_policy=NO_CACHE, persist_result=False)
def _push(corpus: str, repo: str, public: bool) -> None:
    from flows.pushing import outcome, quiet_push

    report = quiet_push(corpus, repo, public=public)  # a purge is never confirmed with nobody watching
    _say(outcome(report), report.notes)


def _train(release: Path, model: str, runs: Path) -> None:
    from corpus import learn

    experiment = learn.load_experiment(model)  # which says what to install, if anything is missing
    from corpus.learn.runs import HISTORY, is_run, open_run
    from flows.train import train_flow

    manifest = open_release(release).manifest
    # The rows are in the name since `forget` changes them, and the model must then be trained without the speaker.
    name = f"v{manifest.version}-{experiment.name}-{joint_fingerprint(manifest.shards)[:8]}"
    run = runs.expanduser() / f"{release.parent.name}-{name}"
    if is_run(run) and all((fold / HISTORY).exists() for fold in open_run(run).folds):
        _say(f"{run} is trained on v{manifest.version} already")
    else:
        _say(f"Trained {train_flow(str(release), model, run=str(run))}")


def _say(line: str, notes: list[str] | None = None) -> None:
    """On the terminal of whatever runs the flow, and in the run's log."""
    results.print(line)
    get_run_logger().info(line)
    for note in notes or ():
        results.print(note, style="yellow")
        get_run_logger().warning(note)
