import os
import signal
import socket
import sqlite3
from contextlib import closing

from tests.processes import until
from tests.support import copy_digits, rows_of, write_recipe


def assert_only_ours(stderr, error=None):
    """A line for each step, and at most our own error."""
    steps, _, message = stderr.partition("Error: ")
    assert all(line.endswith("...") and len(line) < 30 for line in steps.splitlines()), stderr
    assert error in message and "Traceback" not in message if error else not message, stderr


def recorded(home, query, *values):
    with closing(sqlite3.connect(home / "prefect.db")) as database:
        return database.execute(query, values).fetchall()


def run_into(home, out):
    (run,) = recorded(home, "SELECT id, state_type FROM flow_run WHERE parameters ->> 'out' = ?", str(out))
    return run


def test_two_builds_at_once_each_start_a_temporary_server(processes, recipe, home, tmp_path):
    builds = {
        tmp_path / name: processes.start("aswat", "build", recipe, "--out", name, "--workers", 1) for name in "ab"
    }
    for out, build in builds.items():
        assert_only_ours(build.ends().stderr)
        assert len(rows_of(out)) == 10
        run, state = run_into(home, out)
        assert state == "COMPLETED"
        tasks = recorded(home, "SELECT name, state_type FROM task_run WHERE flow_run_id = ?", run)
        assert {("analyse-0", "COMPLETED"), ("render-0", "COMPLETED"), ("pack-0", "COMPLETED")} <= set(tasks)
        assert "10 published" in recorded(home, "SELECT data FROM artifact WHERE flow_run_id = ?", run)[0][0]
    assert not processes.alive()
    assert not recorded(home, "SELECT * FROM configuration WHERE key LIKE '%TELEMETRY%'")

    unchanged = processes.start("aswat", "build", recipe, "--out", "a").ends()
    assert "Nothing changed" in unchanged.stdout and "Prefect" not in unchanged.stderr


def test_ctrl_c_stops_a_build_even_with_a_stuck_worker(processes, recipe, home, tmp_path):
    build = processes.start("aswat", "build", recipe, "--out", "out", "--workers", 1)
    build.until(build.workers)[0].suspend()
    build.until(lambda: "Finding speech" in build.stderr)
    os.killpg(build.process.pid, signal.SIGINT)
    assert_only_ours(build.ends(130, seconds=40).stderr)
    assert not processes.alive()
    assert not (tmp_path / "out" / "v1").exists()
    assert run_into(home, tmp_path / "out")[1] in ("CRASHED", "CANCELLED")


def test_a_killed_build_takes_its_server_with_it(processes, recipe):
    build = processes.start("aswat", "build", recipe, "--out", "out", "--workers", 1)
    build.until(lambda: len(build.process.children()) == 2)
    build.process.kill()
    assert until(lambda: not processes.alive(), seconds=30)


def test_a_passing_fault_is_retried_on_the_configured_server(processes, recipe, api, tmp_path):
    build = processes.start("aswat", "build", recipe, "--out", "out", "--workers", 1, PREFECT_API_URL=api.url)
    build.until(build.workers)[0].kill()
    assert_only_ours(build.ends().stderr)
    assert len(rows_of(tmp_path / "out")) == 10
    (run,) = api.runs_into(tmp_path / "out")
    assert until(lambda: [t["name"] for t in api.of_run("task_runs", run) if t["run_count"] == 2]) == ["analyse-0"]
    assert "Published v1" in api.of_run("artifacts", run)[0]["data"]


def test_a_refused_build_fails_its_run_and_says_only_why(processes, data, api, tmp_path):
    for path in copy_digits(data, tmp_path / "clips")[:8]:
        path.write_text(f"not sound, but {path}")
    build = processes.start("aswat", "build", write_recipe(tmp_path), "--out", "out", PREFECT_API_URL=api.url)
    assert_only_ours(build.ends(1).stderr, "max_rejected_share")
    assert [run["state_type"] for run in api.runs_into(tmp_path / "out")] == ["FAILED"]


def test_a_server_or_scheduler_that_is_down_is_named(processes, recipe, api):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        server = processes.start("aswat", "build", recipe, "--out", "a", PREFECT_API_URL=f"http://{place}/api")
        dask = processes.start("aswat", "build", recipe, "--out", "b", "--scheduler", place, PREFECT_API_URL=api.url)
        assert_only_ours(server.ends(1).stderr, f"the Prefect server at http://{place}/api")
        assert_only_ours(dask.ends(1).stderr, f"no Dask scheduler at {place}")
    assert not processes.alive()
