import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import corpus
from corpus.pipeline.batches import local_executor
from corpus.pipeline.run import planned
from corpus.release.reader import open_release
from schemas.errors import AswatError
from tests.support import copy_digits, notices, rows_of, write_recipe

ASWAT = Path(sys.executable).with_name("aswat")

# Loaded by every worker. It stands for a decoder that dies or spins on one file, and for a disk that blinks.
TRAPS = """
import os, sys, time

def trap(event, arguments):
    name = str(arguments[0]) if event == "open" else ""
    if name.endswith("_NO_crash.flac"):
        os.kill(os.getpid(), 9)
    if name.endswith("_NO_hang.flac"):
        time.sleep(600)
    if name.endswith("_NO_blink.flac") and not os.path.exists(name + ".failed"):
        os.mkdir(name + ".failed")
        raise OSError(5, "Input/output error")

sys.addaudithook(trap)
"""


@pytest.fixture
def folder(data, tmp_path):
    """A corpus with one version."""
    copy_digits(data, tmp_path / "clips")
    corpus.build(write_recipe(tmp_path, augment={"speed": [0.9]}), tmp_path / "out", workers=1)
    return tmp_path


def test_files_that_crash_or_hang_a_worker_are_isolated(data, tmp_path, monkeypatch):
    clips = copy_digits(data, tmp_path / "clips")
    for clip, take in zip(clips[3:], ("crash", "hang", "blink"), strict=False):
        clip.rename(clip.with_name(f"1_NO_{take}.flac"))
    (tmp_path / "sitecustomize.py").write_text(TRAPS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("corpus.pipeline.supervisor._START_UP_SECONDS", 15)
    summary = corpus.build(write_recipe(tmp_path, limits={"max_stall_seconds": 5}), tmp_path / "out", workers=1)
    assert notices(tmp_path / "out") == {"clips/one/1_NO_crash.flac": "crashed", "clips/one/1_NO_hang.flac": "hung"}
    assert summary.files_published == 8
    assert (tmp_path / "clips" / "six" / "1_NO_blink.flac.failed").exists()


def test_a_part_is_deleted_once_packed_and_a_build_stopped_there_renders_nothing_again(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    recipe, waiting = write_recipe(tmp_path, augment={"speed": [0.9]}), tmp_path / "out" / "private" / "cache" / "audio"
    parts, steps = [], set()

    def stop_after_packing(step, done, total):
        if step == "pack":
            parts.append(len(list(waiting.glob("part-*"))))
            if done:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corpus.build(recipe, tmp_path / "out", workers=1, progress=stop_after_packing)
    assert parts == [2, 0]
    corpus.build(recipe, tmp_path / "out", workers=1, progress=lambda step, *_: steps.add(step))
    assert not steps & {"render", "pack"}
    assert corpus.verify(tmp_path / "out") == {"v1": []}


def test_a_file_that_is_written_during_the_build_waits_for_the_next(data, tmp_path):
    clips = copy_digits(data, tmp_path / "clips")
    with planned(write_recipe(tmp_path), tmp_path / "out") as plan:
        shutil.copyfile(data / "speech-commands-digits" / "two" / clips[0].name, clips[0])
        assert plan.run(local_executor(1), 1).rejects == {"changed": 1}
    assert corpus.build(tmp_path / "recipe.yaml", tmp_path / "out", workers=1).files_published == 10


def test_two_builds_of_one_corpus_cannot_run_at_once(folder, aswat):
    with planned(folder / "recipe.yaml", folder / "out"):
        assert "at work" in aswat("build", folder / "recipe.yaml", "--out", folder / "out", status=1).stderr


def test_past_the_limits_nothing_is_published(folder, aswat):
    def refusal():
        return aswat("build", folder / "recipe.yaml", "--out", folder / "out", "--untracked", status=1).stderr

    for number in range(3):
        (folder / "clips" / "one" / f"9_NO_{number}.flac").write_bytes(b"x" * (number + 1))
    assert "3 of 13 files were rejected" in refusal()
    assert len(notices(folder / "out")) == 3
    for broken in (folder / "clips").glob("one/9_*"):
        broken.unlink()
    (folder / "clips" / "one").rename(folder / "one")
    assert "limits.max_shrink" in refusal()
    (folder / "clips" / "six").rename(folder / "six")
    assert "no recordings" in refusal()
    for label in ("one", "six"):
        (folder / label).rename(folder / "clips" / label)
    again = aswat("build", folder / "recipe.yaml", "--out", folder / "out", "--untracked")
    assert "Nothing changed: v1" in again.stdout
    assert "Finding speech" not in again.stderr


def test_a_full_disk_costs_no_release_and_no_finished_work(data, folder, aswat):
    before = rows_of(folder / "out")
    copy_digits(data, folder / "clips", range(6, 31))

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    command = ("build", folder / "recipe.yaml", "--out", folder / "out", "--untracked", "--workers", 1)
    assert "the disk is full" in aswat(*command, status=1, preexec_fn=small_disk).stderr
    assert rows_of(folder / "out") == before
    assert "Finding speech" not in aswat(*command).stderr
    assert corpus.verify(folder / "out") == {"v1": [], "v2": []}


@pytest.mark.usefixtures("warm_workers")
def test_killed_at_twenty_random_moments_it_resumes_to_the_same_release(data, folder):
    copy_digits(data, folder / "clips", range(6, 16))
    next((folder / "clips").glob("one/00000001*")).unlink()
    start, out, recipe = folder / "out", folder / "killed", folder / "recipe.yaml"
    command = [ASWAT, "build", recipe, "--out", out, "--untracked", "--workers", "1"]

    def launch():
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(start, out, symlinks=True)
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True)

    # A moment is a step and a delay into it, so that the short last steps are hit as often as the long first ones.
    with launch() as unbroken:
        lines = [time.monotonic() for _ in unbroken.stdout]
    steps = 4  # reading, finding speech, rendering, writing shards; the next line is the summary
    expected, old = open_release(out).manifest, rows_of(start)
    assert (unbroken.returncode, expected.version) == (0, 2)

    rng, kills = random.Random(0), 0
    while kills < 20:
        step = kills % steps
        with launch() as build:
            for _ in range(step + 1):
                build.stdout.readline()
            time.sleep(rng.uniform(0, lines[step + 1] - lines[step]))
            (os.killpg if kills % 3 else os.kill)(build.pid, signal.SIGKILL)
        kills += build.returncode == -signal.SIGKILL
        assert not any(corpus.verify(out).values())
        assert {path.name for path in out.iterdir()} <= {"v1", "v2", "latest", "private"}
        assert rows_of(out / "v1") == old
        corpus.build(recipe, out, workers=1)
        resumed = open_release(out).manifest
        assert (resumed.version, resumed.shards) == (2, expected.shards)


def test_a_step_that_fails_with_no_file_to_blame_is_retried_and_then_reported(data, tmp_path, monkeypatch):
    copy_digits(data, tmp_path / "clips", [1])
    (tmp_path / "sitecustomize.py").write_text("open(__file__ + '.starts', 'a').write('.'); __import__('os')._exit(3)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("corpus.pipeline.batches.RETRY_DELAYS_SECONDS", (0, 0))
    with pytest.raises(AswatError, match="a worker failed"):
        corpus.build(write_recipe(tmp_path), tmp_path / "out", workers=1)
    assert (tmp_path / "sitecustomize.py.starts").read_text() == "..."
