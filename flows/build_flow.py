"""The flow `aswat-build` and its one task. Only paths and counts pass through Prefect."""

import flows.prefect_setup  # noqa: F401

# isort: split
from collections.abc import Callable, Generator, Sequence
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from corpus.pipeline.batches import RETRY_DELAYS_SECONDS
from corpus.pipeline.run import PlannedBuild
from corpus.pipeline.supervisor import WorkerFault, faults_path, run_job
from flows.summary import as_markdown
from schemas.errors import AswatError
from schemas.summary import Summary

_CHECK_SECONDS = 2
# By output folder. A plan is too large for a flow's parameter, and a flow that held it would be pickled for each task.
_steps: dict[str, Callable[[], Summary]] = {}


@task(
    cache_policy=NO_CACHE,
    persist_result=False,
    retries=len(RETRY_DELAYS_SECONDS),
    retry_delay_seconds=list(RETRY_DELAYS_SECONDS),
    retry_condition_fn=lambda task, run, state: isinstance(state.data, WorkerFault),
)
def batch(job: str, stall_seconds: float) -> int:
    return run_job(job, stall_seconds)


def thread_runner(workers: int) -> TaskRunner[Any]:
    """Threads will do: each only waits on a worker process."""
    return ThreadPoolTaskRunner(max_workers=workers)


def run_flow(
    plan: PlannedBuild,
    target: str,
    workers: int,
    runner: TaskRunner[Any],
    check: Callable[[], object] = lambda: None,
    on_start: Callable[[], object] = lambda: None,
) -> Summary:
    """`check` is called during every long wait, and raises if that wait would never end."""
    finished: list[Summary] = []

    def steps() -> Summary:
        on_start()
        plan.progress("prefect", 1, 1)
        finished.append(plan.run(lambda jobs, stall_seconds: _execute(jobs, stall_seconds, workers, check), workers))
        return finished[0]

    out = str(plan.folder.root)
    _steps[out] = steps
    try:
        flow(name="aswat-build", task_runner=runner, persist_result=False, retries=0)(_build)(target, out, workers)
    except Exception as error:
        if not finished:
            raise
        finished[0].notes.append(f"The build is complete, but Prefect could not record it: {error}")
    finally:
        del _steps[out]
    if not finished:
        raise AswatError("the run was cancelled in Prefect")
    return finished[0]


def _build(recipe: str, out: str, workers: int) -> None:
    """Build a new version of a corpus."""
    create_markdown_artifact(as_markdown(_steps[out]()), key="aswat-build-summary")


def _execute(
    jobs: Sequence[str], stall_seconds: float, workers: int, check: Callable[[], object]
) -> Generator[str, None, None]:
    """No more than `workers` tasks are out at once, so a build that stops leaves none queued."""
    waiting = iter(jobs)
    done: SimpleQueue[tuple[str, PrefectFuture[int]]] = SimpleQueue()

    def submit(job: str) -> None:
        named = batch.with_options(task_run_name=Path(job).stem)
        named.submit(job, stall_seconds).add_done_callback(lambda future: done.put((job, future)))

    def next_finished() -> str:
        while True:
            try:
                job, future = done.get(timeout=_CHECK_SECONDS)
            except Empty:
                check()
            else:
                future.result()
                if not faults_path(Path(job)).exists():
                    raise AswatError(f"a worker does not share {Path(job).parent} with this machine")
                return job

    try:
        for job in islice(waiting, workers):
            submit(job)
        for _ in jobs:
            finished = next_finished()
            for job in islice(waiting, 1):
                submit(job)
            yield finished
    except AswatError:
        raise
    except Exception as error:
        check()
        raise AswatError(f"a batch could not be run: {error!r}") from error
