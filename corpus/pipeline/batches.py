"""Cutting a step's items into batches, and handing them to whatever runs them."""

import json
import pickle
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from corpus.pipeline.supervisor import WorkerFault, faults_path, run_job
from corpus.pipeline.worker import Job, Watched, result_path
from schemas.errors import Unusable

Item = TypeVar("Item")
Result = TypeVar("Result")

# Given the paths of jobs and a stall limit, it calls run_job on each and yields each path once that has returned.
Executor = Callable[[Sequence[str], float], Generator[str, None, None]]
Progress = Callable[[str, float, float], None]  # the step, how much is done, and of how much

RETRY_DELAYS_SECONDS = (1.0, 5.0)


def local_executor(workers: int) -> Executor:
    def with_retries(job: str, stall_seconds: float) -> str:
        for delay in RETRY_DELAYS_SECONDS:
            try:
                run_job(job, stall_seconds)
            except WorkerFault:
                time.sleep(delay)
            else:
                return job
        run_job(job, stall_seconds)
        return job

    def execute(jobs: Sequence[str], stall_seconds: float) -> Generator[str, None, None]:
        threads = ThreadPoolExecutor(workers)
        try:
            for future in as_completed([threads.submit(with_retries, job, stall_seconds) for job in jobs]):
                yield future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    return execute


@dataclass(frozen=True)
class Batches:
    executor: Executor
    workers: int
    folder: Path  # which the workers can reach
    stall_seconds: float
    progress: Progress

    def run(
        self,
        step: str,
        work: Callable[[Watched[Item]], Result],
        items: Sequence[Item],
        costs: Sequence[float],
        least: float,
        most: float,
    ) -> Iterator[tuple[Result, list[tuple[Item, Unusable]]]]:
        """Each batch's result as it finishes, with the items that crashed or hung a worker.

        A batch costs from `least`, below which it isn't worth a worker's start, to `most`, the most that a
        killed build loses.
        """
        if not items:
            return
        total = sum(costs)
        jobs = {}
        for number, (first, end) in enumerate(_ranges(costs, self.workers, least, most)):
            path = self.folder / f"{step}-{number}.job"
            faults_path(path).unlink(missing_ok=True)  # it marks a job as done, and a step may run more than once
            path.write_bytes(pickle.dumps(Job(work, items[first:end])))
            jobs[str(path)] = (first, sum(costs[first:end]))
        done = 0.0
        self.progress(step, done, total)
        try:
            with closing(self.executor(list(jobs), self.stall_seconds)) as finished:
                for job in finished:
                    first, cost = jobs[job]
                    faults = json.loads(faults_path(Path(job)).read_bytes())
                    result = pickle.loads(result_path(Path(job)).read_bytes())
                    yield result, [(items[first + int(index)], Unusable(*fault)) for index, fault in faults.items()]
                    done += cost
                    self.progress(step, min(done, total), total)
        finally:
            for job in jobs:
                Path(job).unlink(missing_ok=True)  # which cancels those that have not finished


def _ranges(costs: Sequence[float], workers: int, least: float, most: float) -> Iterator[tuple[int, int]]:
    """Batches shrink towards the end of a step, so that the workers finish together."""
    first, spent, left = 0, 0.0, sum(costs)
    for index, cost in enumerate(costs, 1):
        spent += cost
        if spent >= min(max(left / (2 * workers), least), most) or index == len(costs):
            yield first, index
            first, spent, left = index, 0.0, left - spent
