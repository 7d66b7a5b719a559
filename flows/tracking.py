"""A planned build as a flow run, on this machine's cores or on a Dask cluster."""

from contextlib import ExitStack

from corpus.pipeline.batches import all_cores
from corpus.pipeline.run import PlannedBuild
from corpus.pipeline.workers import warm_up
from flows.server import prefect_api
from schemas.errors import AswatError
from schemas.summary import Summary


def run_tracked(plan: PlannedBuild, target: str, workers: int | None, scheduler: str | None) -> Summary:
    if not scheduler:
        workers = workers or all_cores()
        warm_up(workers)
    with prefect_api(), ExitStack() as stack:
        from flows.build_flow import run_flow, thread_runner

        if not scheduler:
            assert workers
            return run_flow(plan, target, workers, thread_runner(workers))
        try:
            from flows.cluster import Cluster
        except ModuleNotFoundError as error:
            raise AswatError(f"--scheduler needs {error.name}: pip install 'aswat[dask]'") from error
        cluster = stack.enter_context(Cluster(scheduler))
        threads = cluster.check_workers(plan)
        return run_flow(plan, target, workers or threads, cluster.runner(), cluster.check_alive)
