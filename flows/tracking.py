"""A planned build as a flow run, on this machine's cores or on a Dask cluster."""

from contextlib import ExitStack

from corpus.pipeline.head_start import head_start
from corpus.pipeline.run import PlannedBuild
from corpus.threads import all_cores
from flows.server import prefect_api
from schemas.errors import AswatError
from schemas.summary import Summary


def run_tracked(plan: PlannedBuild, target: str, workers: int | None, scheduler: str | None) -> Summary:
    if scheduler:
        return _on_cluster(plan, target, workers, scheduler)
    workers = workers or all_cores()
    with ExitStack() as starting:
        starting.enter_context(head_start(plan, workers))
        with prefect_api():
            from flows.build_flow import run_flow, thread_runner

            return run_flow(plan, target, workers, thread_runner(workers), on_start=starting.close)


def _on_cluster(plan: PlannedBuild, target: str, workers: int | None, scheduler: str) -> Summary:
    with prefect_api():
        from flows.build_flow import run_flow

        try:
            from flows.cluster import Cluster
        except ModuleNotFoundError as error:
            raise AswatError(f"--scheduler needs {error.name}: pip install 'aswat[dask]'") from error
        with Cluster(scheduler) as cluster:
            threads = cluster.check_workers(plan)
            return run_flow(plan, target, workers or threads, cluster.runner(), cluster.check_alive)
