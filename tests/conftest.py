import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from corpus.pipeline.supervisor import stop_idle_workers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public speech and text; docs/development.md says what it holds."""
    folder = os.environ.get("ASWAT_TEST_DATA")
    if not folder:
        pytest.skip("needs public data: set ASWAT_TEST_DATA")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def aswat():
    """Run the real command; its exit status must be `status`."""

    def run(*arguments, status=0, **options):
        command = [Path(sys.executable).with_name("aswat"), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def warm_workers(monkeypatch):
    """Keep worker processes from one build to the next, in tests that make many small ones."""
    monkeypatch.setattr("corpus.pipeline.run.stop_idle_workers", lambda: None)
    yield
    stop_idle_workers()
