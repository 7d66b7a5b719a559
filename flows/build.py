"""A build under Prefect. Planning comes first, so a night on which nothing changed never starts it."""

from pathlib import Path

from corpus.pipeline.batches import Progress
from corpus.pipeline.run import planned
from corpus.threads import all_cores
from schemas.summary import Summary


def build(
    target: str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    resplit: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Like `corpus.build`, as a flow run with a task for each batch; on Dask, given a scheduler's address."""
    with planned(target, out, resplit, progress, 0 if scheduler else workers or all_cores()) as plan:
        if summary := plan.unchanged():
            return summary
        plan.progress("prefect", 0, 0)
        from flows.tracking import run_tracked

        return run_tracked(plan, str(target), workers, scheduler)
