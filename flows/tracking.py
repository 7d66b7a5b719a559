"""The build flow and its one task. Only paths and counts pass through Prefect."""

import flows.prefect_setup  # noqa: F401

# isort: split
from collections.abc import Generator, Sequence
from typing import Any

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.futures import as_completed
from prefect.task_runners import ThreadPoolTaskRunner

from corpus.pipeline.batches import RETRY_DELAYS_SECONDS, all_cores
from corpus.pipeline.run import PlannedBuild
from corpus.pipeline.workers import WorkerFault, run_job, warm_up
from flows.summary import as_markdown
from schemas.errors import AswatError
from schemas.summary import Summary


@task(
    cache_policy=NO_CACHE,
    persist_result=False,
    retries=len(RETRY_DELAYS_SECONDS),
    retry_delay_seconds=list(RETRY_DELAYS_SECONDS),
    retry_condition_fn=lambda task, run, state: isinstance(state.data, WorkerFault),
)
def batch(job: str, stall_seconds: float) -> int:
    return run_job(job, stall_seconds)


def _execute(jobs: Sequence[str], stall_seconds: float) -> Generator[str, None, None]:
    futures: dict[Any, str] = {batch.submit(job, stall_seconds): job for job in jobs}
    for future in as_completed(list(futures)):
        future.result()
        yield futures[future]


def run_tracked(plan: PlannedBuild, target: str, workers: int | None, scheduler: str | None) -> Summary:
    runner: Any
    if scheduler:
        from flows.cluster import dask_runner

        runner, threads = dask_runner(scheduler)
        workers = workers or threads
    else:
        workers = workers or all_cores()
        runner = ThreadPoolTaskRunner(max_workers=workers)
        warm_up(workers)

    # The parameters are for the run's page; the plan itself is too large for Prefect to carry.
    @flow(name="aswat-build", task_runner=runner, persist_result=False)
    def build_flow(recipe: str, out: str, workers: int) -> Summary:
        plan.progress("prefect", 1, 1)
        summary = plan.run(_execute, workers)
        create_markdown_artifact(as_markdown(summary), key="aswat-build-summary")
        return summary

    try:
        return build_flow(target, str(plan.folder.root), workers)
    except RuntimeError as error:
        if "Failed to reach API" not in str(error) and "ephemeral" not in str(error):
            raise
        raise AswatError(f"Prefect: {error}\nCheck PREFECT_API_URL, or build with --untracked") from error
