import os
import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests.hub import Hub, assert_serves
from tests.processes import Api
from tests.support import rows_of

NAME = "lab/digits"


@pytest.fixture
def hub(processes, tmp_path):
    with Hub() as hub:
        processes.environment |= hub.environment(tmp_path / "hf")
        yield hub


def test_a_real_server_fires_the_build_and_the_push(processes, recipe, hub, home, tmp_path):
    options = ("--cron", "* * * * *", "--timezone", "Asia/Baghdad", "--repo", NAME, "--port", 0, "--workers", 1)
    command = processes.start("aswat", "schedule", recipe.name, "--out", "out", *options)
    api = Api(command.until(lambda: re.search(r"PREFECT_API_URL=(\S+)", command.stdout))[1])
    command.until(lambda: "Pushed v1" in command.stdout or "Error" in command.stderr)
    assert_serves(hub.repos[NAME], "v1", tmp_path / "out" / "v1")
    assert len(rows_of(tmp_path / "out")) == 10
    done = {"state": {"type": {"any_": ["COMPLETED"]}}, "deployment_id": {"is_null_": False}}
    run = command.until(lambda: [run for run in api.find("flow_runs", flow_runs=done) if run["auto_scheduled"]])[0]

    (deployment,) = api.find("deployments", deployments={"id": {"any_": [run["deployment_id"]]}})
    assert deployment["schedules"][0]["schedule"]["timezone"] == "Asia/Baghdad"
    assert deployment["global_concurrency_limit"]["limit"] == 1
    assert deployment["concurrency_options"]["collision_strategy"] == "CANCEL_NEW"

    os.killpg(command.process.pid, signal.SIGINT)
    assert command.ends().stderr == "Starting a local Prefect server...\n"
    assert not processes.alive()
    with closing(sqlite3.connect(home / "prefect.db")) as database:
        assert database.execute("SELECT paused FROM deployment WHERE id = ?", [deployment["id"]]).fetchall() == [(1,)]


NIGHTS = """
import os, sys
from flows.schedule import refresh

token = os.environ["HF_TOKEN"]
for night in ("hf_expired", token, token):
    os.environ["HF_TOKEN"] = night
    print(refresh(sys.argv[1], "out", repo="lab/digits", model=sys.argv[2], workers=1, return_state=True).type.value)
"""


def test_a_quiet_night_makes_up_for_a_failed_push_and_trains_nothing_twice(processes, recipe, hub, api, tmp_path):
    command = processes.start("python", "-c", NIGHTS, recipe, "digits-hmm-monophone", PREFECT_API_URL=api.url).ends()
    (run,) = (tmp_path / "runs").iterdir()
    trained = f"runs/{run.name} is trained on v1 already"
    lines = [line.partition(" to ")[0].partition(":")[0] for line in command.stdout.splitlines()]
    assert [line for line in lines if not line.startswith("The splits")] == [
        *("Published v1 of test", f"Trained runs/{run.name}", "FAILED"),
        *("Nothing changed since v1 of test", "Pushed v1", trained, "COMPLETED"),
        *("Nothing changed since v1 of test", "Nothing", trained, "COMPLETED"),
    ]
    assert "hf auth login" in command.stderr
    assert_serves(hub.repos[NAME], "v1", tmp_path / "out" / "v1")


def test_the_deployment_in_prefect_yaml_runs_on_a_work_pool(processes, recipe, api, tmp_path):
    project = yaml.safe_load((Path(__file__).parents[3] / "prefect.yaml").read_text())
    project["deployments"][0]["parameters"] = {"recipe": str(recipe), "out": str(tmp_path / "out"), "workers": 1}
    (tmp_path / "prefect.yaml").write_text(yaml.safe_dump(project))
    for arguments in (
        "work-pool create aswat --type process",
        "deploy --all",
        "deployment run aswat-refresh/nightly",
        "worker start --pool aswat --run-once",
    ):
        processes.start("prefect", *arguments.split(), PREFECT_API_URL=api.url).ends()
    assert len(rows_of(tmp_path / "out")) == 10


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--cron", "2 am"], 2, "five fields"),
        (["--cron", "0 25 * * *"], 2, "hour"),
        (["--cron", "0 2 30 2 *"], 2, "day"),
        (["--cron", "0 2 * * *", "--timezone", "baghdad"], 2, "did you mean Asia/Baghdad?"),
        (["--cron", "0 2 * * *", "--public"], 2, "--repo"),
        (["--cron", "0 2 * * *", "--repo", "digits"], 1, "ORG/NAME"),
        (["--cron", "0 2 * * *", "--train", "defualt"], 1, "default"),
    ],
)
def test_what_would_fail_at_night_fails_at_once(processes, recipe, options, status, message):
    assert message in processes.start("aswat", "schedule", recipe, "--port", 0, *options).ends(status).stderr
