import json

import corpus
from tests.processes import until
from tests.support import copy_digits, notices, rows_of, write_recipe

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(processes, data, api, tmp_path):
    copy_digits(data, tmp_path / "clips", takes=(1, 2, 3))
    recipe = write_recipe(tmp_path, augment={"time_stretch": [1.07], "pitch_shift": [2]})
    file = tmp_path / "scheduler.json"
    scheduler = processes.start("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file)
    scheduler.until(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    workers = [processes.start("dask", "worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny") for _ in range(2)]
    until(lambda: all("Registered to" in worker.stderr for worker in workers))

    build = processes.start("aswat", "build", recipe, "--out", "far", "--scheduler", address, PREFECT_API_URL=api.url)
    busy = build.until(lambda: next((worker for worker in workers if worker.workers()), None))
    assert not list((tmp_path / "far" / "private" / "work").glob("*.result"))  # its batch is still in hand
    (orphan,) = busy.workers()
    busy.process.kill()
    assert not build.workers()
    build.ends()
    assert all(line.endswith("...") for line in build.stderr.splitlines()), build.stderr
    assert until(lambda: orphan not in processes.alive())

    corpus.build(recipe, tmp_path / "near", workers=1)
    assert rows_of(tmp_path / "far") == rows_of(tmp_path / "near") != {}
    assert notices(tmp_path / "far") == {}

    # The scheduler dies while the one worker that is left is stuck.
    (survivor,) = (worker for worker in workers if worker is not busy)
    survivor.workers()[0].suspend()
    build = processes.start("aswat", "build", recipe, "--out", "lost", "--scheduler", address, PREFECT_API_URL=api.url)
    build.until(lambda: "Finding speech" in build.stderr)
    scheduler.process.kill()
    assert f"Error: the Dask scheduler at {address} has gone" in build.ends(1).stderr
    assert "Traceback" not in build.stderr
