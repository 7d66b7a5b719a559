"""A Dask cluster as the place where a build's batches run."""

import flows.prefect_setup  # noqa: F401

# isort: split
import logging
import os
import time
import uuid
from pathlib import Path
from typing import Self

from distributed import Client
from prefect_dask import DaskTaskRunner

from corpus.pipeline.keys import ALL_CODE, analysis_version, code_version
from corpus.pipeline.run import PlannedBuild
from flows.server import configured_url, talking_to
from schemas.errors import AswatError

CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 300  # a cluster that scales on demand needs a while
_MOST_SOURCES_CHECKED = 200


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        self._staffed = time.monotonic()

    def __enter__(self) -> Self:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise AswatError(
                f"there is no Dask scheduler at {self._address} ({error}); give the address that `dask scheduler`"
                " prints, such as tcp://HOST:8786"
            ) from error
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def runner(self) -> DaskTaskRunner:
        return DaskTaskRunner(address=self._address)

    def check_alive(self) -> int:
        """The workers' threads. Dask would wait for ever on a cluster that has lost them all."""
        try:
            if self._client.status != "running":
                raise ConnectionError(self._client.status)
            threads = sum(self._client.nthreads().values())
        except OSError as error:
            raise AswatError(f"the Dask scheduler at {self._address} has gone; finished batches are kept") from error
        if threads:
            self._staffed = time.monotonic()
        elif time.monotonic() - self._staffed > NO_WORKERS_SECONDS:
            raise AswatError(
                f"the Dask scheduler at {self._address} has had no worker for {NO_WORKERS_SECONDS} s;"
                " start one with `dask worker`, and build again"
            )
        return threads

    def check_workers(self, plan: PlannedBuild) -> int:
        """A worker that can't see the recordings would reject them as unreadable, so none may take part."""
        while not (threads := self.check_alive()):
            plan.progress("cluster", 0, 0)
            time.sleep(1)
        marker = plan.folder.work / uuid.uuid4().hex
        marker.touch()
        sources = [recording.path for recording, _ in plan.survey.recordings]
        paths = [str(marker), *sources[:: len(sources) // _MOST_SOURCES_CHECKED + 1], *sources[-1:]]
        if plan.survey.augmentation:
            paths += [path for _, path in (*plan.survey.augmentation.noises[:1], *plan.survey.augmentation.rooms[:1])]
        answers = self._client.run(_inspect, paths, _installation(), configured_url(), on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, str):
                raise AswatError(f"the Dask worker {worker} {answer}")
            if answer and not isinstance(answer, OSError):  # one that has just died is Dask's to replace
                raise AswatError(f"the Dask worker {worker} can't run Aswat ({answer!r}); install the same there")
        return threads


def _installation() -> str:
    """Work is cached under the version of the code here, so the workers' must be the same."""
    return f"{analysis_version()}{code_version(ALL_CODE)}"


def _inspect(paths: list[str], installation: str, api_url: str) -> str | None:
    """Run on each worker: what is wrong there, if anything."""
    if not os.access(Path(paths[0]).parent, os.W_OK) or not Path(paths[0]).exists():
        return f"can't write to {Path(paths[0]).parent}; --out must be on storage that it shares, under the same path"
    for path in paths[1:]:
        if not os.access(path, os.R_OK):
            return f"can't read {path}; the recordings must be on storage that it shares, under the same path"
    if _installation() != installation:
        return "has another version of Aswat or of its audio libraries; install the same there"
    try:
        with talking_to(api_url):
            return None
    except AswatError:
        return f"can't reach Prefect at {api_url}; set PREFECT_API_URL to a server that every worker can reach"
