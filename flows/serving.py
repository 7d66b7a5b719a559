"""Deploying `aswat-refresh` on a timetable, and running it when it is due."""

import flows.prefect_setup  # noqa: F401

# isort: split
import errno
import hashlib
import re
from pathlib import Path
from typing import Any

from prefect import serve
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.deployments.runner import RunnerDeployment
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from flows.console import messages, results
from flows.schedule import refresh
from flows.server import LocalServer, configured_url, talking_to
from schemas.errors import AswatError

USUAL_PORT = 4200


def deployment_name(out: Path) -> str:
    """One for each output folder: the same command again changes its timetable, and no other corpus's."""
    digest = hashlib.sha256(bytes(out)).hexdigest()[:6]
    return "-".join([*re.findall(r"\w+", out.name), digest])


def serve_on_schedule(name: str, cron: str, timezone: str, parameters: dict[str, Any], port: int | None) -> None:
    """Until it is interrupted, which pauses the timetable."""
    deployment = RunnerDeployment.from_flow(
        refresh,
        name,
        schedule=Cron(cron, timezone=timezone),
        parameters=parameters,
        concurrency_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    if not (url := configured_url()):
        messages.print("Starting a local Prefect server...")
        server = _local_server(port)
        url = server.wait()
        results.print(f"Prefect's UI is at {server.address}")
    with talking_to(url):
        results.print(f"Scheduled {refresh.name}/{name}: {cron} ({timezone})", style="bold green")
        results.print("Keep this running; Ctrl-C pauses the schedule. To start a run now:")
        results.print(f"  PREFECT_API_URL={url} prefect deployment run {refresh.name}/{name}")
        try:
            serve(deployment, print_starting_message=False)
        except Exception as error:
            raise AswatError(f"the schedule stopped, since Prefect at {url} failed: {error!r}") from error


def _local_server(port: int | None) -> LocalServer:
    try:
        return LocalServer(temporary=False, port=USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return LocalServer(temporary=False)
        raise AswatError(f"Prefect's server can't listen on port {port}: {error.strerror}") from error
