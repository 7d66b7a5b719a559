import os
import uuid
from contextlib import suppress

import psutil
import pytest

from flows.server import LocalServer
from tests.processes import MARK, Api, Processes
from tests.support import copy_digits, write_recipe


def own_prefect(home):
    """An environment in which Prefect knows nothing of the user's settings."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    return environment | {"PREFECT_HOME": str(home), "PREFECT_SERVER_UI_ENABLED": "false", "DO_NOT_TRACK": "1"}


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Shared, since making Prefect's database is slow."""
    return tmp_path_factory.mktemp("prefect")


@pytest.fixture(scope="module")
def api(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", own_prefect(home) | {"PREFECT_SERVER_ANALYTICS_ENABLED": "false"})
        server = LocalServer(temporary=True)
    yield Api(server.wait())
    server.stop()


@pytest.fixture
def processes(home, tmp_path):
    started = Processes(own_prefect(home) | {MARK: uuid.uuid4().hex}, tmp_path)
    yield started
    for process in started.alive():
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def recipe(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    return write_recipe(tmp_path, labels={"one": "واحد", "six": "ستة"})
