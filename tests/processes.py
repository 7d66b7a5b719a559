"""Real commands and servers in the background, and the means to wait for them and to find what they left running."""

import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil

MARK = "ASWAT_TEST_PROCESS"  # inherited, so it finds orphans too
PATIENCE_SECONDS = 400


def until(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


class Command:
    def __init__(self, arguments, environment, folder):
        self._logs = [folder / f"{uuid.uuid4().hex[:6]}.{stream}" for stream in ("out", "err")]
        with self._logs[0].open("w") as out, self._logs[1].open("w") as err:
            self.process = psutil.Popen(
                [Path(sys.executable).with_name(arguments[0]), *map(str, arguments[1:])],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                env=environment,
                cwd=folder,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's `&` ignores it
            )

    @property
    def stdout(self):
        return self._logs[0].read_text()

    @property
    def stderr(self):
        return self._logs[1].read_text()

    def until(self, condition):
        """It must not end first."""
        result = until(lambda: condition() or self.process.poll() is not None)
        assert self.process.poll() is None, self.stdout + self.stderr
        return result

    def ends(self, status=0, seconds=PATIENCE_SECONDS):
        assert self.process.wait(seconds) == status, self.stdout + self.stderr
        return self

    def workers(self):
        found = []
        for child in self.process.children(recursive=True):
            with suppress(psutil.Error):
                found += [child] * ("pipeline.worker" in " ".join(child.cmdline()))
        return found


class Processes:
    def __init__(self, environment, folder):
        self.environment, self._folder = environment, folder

    def start(self, *arguments, **environment):
        return Command(arguments, self.environment | environment, self._folder)

    def alive(self):
        """Those that this test started, and all that they started."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                found += [process] * (process.environ().get(MARK) == self.environment[MARK])
        return found


class Api:
    def __init__(self, url):
        self.url = url

    def find(self, kind, **filters):
        return httpx2.post(f"{self.url}/{kind}/filter", json=filters, timeout=60).raise_for_status().json()

    def runs_into(self, out):
        return [
            run for run in self.find("flow_runs", sort="START_TIME_ASC") if run["parameters"].get("out") == str(out)
        ]

    def of_run(self, kind, run):
        return self.find(kind, flow_runs={"id": {"any_": [run["id"]]}})
