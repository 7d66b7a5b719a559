"""Finding speech while an orchestrator starts. The build proper then finds that much in the cache."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Event

from corpus.pipeline.analyse import analyse_ahead
from corpus.pipeline.batches import Batches
from corpus.pipeline.consent import Withheld
from corpus.pipeline.ledger import Ledger
from corpus.pipeline.run import PlannedBuild
from corpus.pipeline.supervisor import run_job
from corpus.pipeline.takes import select_takes
from schemas.errors import AswatError

_MOST_TAKES_PER_WORKER = 5000  # more than any start-up leaves time for


@contextmanager
def head_start(plan: PlannedBuild, workers: int) -> Iterator[None]:
    """Workers analyse while the block runs. Leaving it waits for the batches in hand, or cancels them on an error."""
    over = Event()

    def execute(jobs: Sequence[str], stall_seconds: float) -> Generator[str, None, None]:
        def run(job: str) -> str | None:
            if over.is_set():
                return None
            run_job(job, stall_seconds)
            return job

        # The last batches are left, or waiting for them would idle the workers that have none.
        with ThreadPoolExecutor(workers) as threads:
            yield from filter(None, threads.map(run, jobs[:-workers]))

    def work() -> None:
        recordings, ledger = plan.survey.recordings, Ledger(plan.survey.ledger.plan)
        takes = select_takes(recordings, Withheld(recordings, plan.register), ledger)
        batches = Batches(execute, workers, plan.folder.work, plan.recipe.limits.max_stall_seconds, lambda *_: None)
        with suppress(AswatError, OSError):  # the build proper will meet the fault again, and retry or report it
            analyse_ahead(takes[-workers * _MOST_TAKES_PER_WORKER :], plan.recipe, plan.store, batches, ledger)

    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        try:
            yield
            import_module("corpus.pipeline.steps")  # while the workers still have something to do
            over.set()
            working.result()
        finally:
            over.set()
            for job in plan.folder.work.glob("analyse-*.job"):
                job.unlink(missing_ok=True)
