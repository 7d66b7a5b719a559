"""The Prefect server that a command talks to: the configured one, or one of our own on this machine."""

import flows.prefect_setup  # noqa: F401

# isort: split
import atexit
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection

from schemas.errors import AswatError

HOST = "127.0.0.1"
_START_SECONDS = 300  # the first start makes Prefect's database
_STOP_SECONDS = 10
_TEMPORARY = {
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
    "PREFECT_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",  # which would import every plugin to see if it has changed
    # Nobody watches it live, and a write for each event would take CPU from the workers. It writes all at its end.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
}
# Held in memory, the slot of a run that was killed with its server would never be freed, and no run would start again.
_LASTING = {"PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem"}


class LocalServer:
    """It starts while the caller goes on. A temporary one keeps records, but has no UI and fires no schedule."""

    def __init__(self, temporary: bool, port: int = 0) -> None:
        with socket.create_server((HOST, port)) as listener:
            self.port = listener.getsockname()[1]
            self.address = f"http://{HOST}:{self.port}"
            defaults = (_TEMPORARY if temporary else _LASTING) | {
                "PREFECT_SERVER_UI_API_URL": "/api",
                # Prefect's default lets any page in the user's browser call the API, and so run code.
                "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": self.address,
            }
            kind = "temporary" if temporary else "lasting"
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by stop)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "flows.server_process", str(listener.fileno()), kind],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[listener.fileno()],
                env=defaults | os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                start_new_session=True,  # Ctrl-C is for us: the server must still record how the run ended
            )
        atexit.register(self.stop)

    def wait(self) -> str:
        """The API's URL. The socket is open already, so one request waits until the server takes it or dies."""
        connection = HTTPConnection(HOST, self.port, timeout=_START_SECONDS)
        try:
            connection.request("GET", "/api/health")
            connection.getresponse().read()
        except OSError as error:
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().splitlines()[-3:]
            self.stop()
            lines = [f"Prefect's local server did not start ({error}):", *last_words]
            raise AswatError("\n".join([*lines, "Its database is in PREFECT_HOME, by default ~/.prefect"])) from error
        finally:
            connection.close()
        return f"{self.address}/api"

    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        atexit.unregister(self.stop)
        assert self._process.stdin
        self._process.stdin.close()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._log.close()


_lock = threading.Lock()
_temporary: LocalServer | None = None  # it serves every later flow of this process too


@contextmanager
def prefect_api() -> Iterator[None]:
    """Flows run inside report to the configured server, or else to a temporary one.

    Enter this before Prefect is imported: the server then starts during the import.
    """
    global _temporary
    with _lock:
        if "prefect" not in sys.modules and not os.environ.get("PREFECT_API_URL"):
            _temporary = LocalServer(temporary=True)
        import prefect.flow_engine  # noqa: F401
        from prefect.context import SyncClientContext

        outer = SyncClientContext.get()  # of a flow that this one is part of
        if not (url := str(outer.client.api_url) if outer else configured_url()):
            if not (_temporary and _temporary.is_running()):
                _temporary = LocalServer(temporary=True)
            url = _temporary.wait()
    with talking_to(url):
        yield


def configured_url() -> str | None:
    """From the environment, the active profile, prefect.toml or .env."""
    from prefect.settings import get_current_settings

    return get_current_settings().api.url


@contextmanager
def talking_to(url: str) -> Iterator[None]:
    from prefect import get_client
    from prefect.settings import PREFECT_API_URL, temporary_settings

    with temporary_settings({PREFECT_API_URL: url}):
        try:
            with get_client(sync_client=True) as client:
                if error := client.api_healthcheck():
                    raise error
                client.raise_for_api_version_mismatch()
        except Exception as error:
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise AswatError(
                f"the Prefect server at {url} can't be used: {reason}\n"
                "Start it, or unset PREFECT_API_URL (also in the active profile) to use a local one"
            ) from error
        yield
