import json
import shutil
import subprocess
import sys

import pytest

import corpus
from corpus.release.folder import CorpusFolder
from corpus.release.hub import retries
from corpus.release.reader import open_release
from corpus.speakers.register import load_register, save_register
from schemas.errors import AswatError
from tests.hub import Fault, Repo, assert_serves, without
from tests.support import rows_of

NAME = "lab/digits"


def assert_whole(repo, out, versions=("v1", "v2", "v3")):
    assert sorted(repo.tags) == list(versions)
    assert [commit.title[:2] for commit in repo.history() if commit.title.startswith("v")] == list(versions)
    for version in versions:
        assert_serves(repo, version, out / version)
    assert_serves(repo, "main", out / versions[-1])


def test_each_version_is_one_commit_and_one_tag_in_a_private_repository(hub, out):
    report = corpus.push(out, NAME)
    repo = hub.repos[NAME]
    assert (report.pushed, report.private, repo.private, report.notes) == ([1, 2, 3], True, True, [])
    assert_whole(repo, out)
    assert {path.partition("/")[0] for commit in repo.commits.values() for path in commit.files} == {
        *(".gitattributes", "README.md", "manifest.json", "data")
    }


def test_only_new_shards_are_sent_and_a_second_push_sends_nothing(hub, out):
    with without(out, "v2", "v3"):
        corpus.push(out, NAME)
    hub.requests.clear()
    report = corpus.push(out, NAME)
    old, *new = ({shard.sha256 for shard in open_release(out / f"v{v}").manifest.shards} for v in (1, 2, 3))
    assert old & new[1]
    assert sorted(r[-64:] for r in hub.requests if r.startswith("PUT")) == sorted((new[0] | new[1]) - old)
    assert report.shards == len((new[0] | new[1]) - old)

    hub.requests.clear()
    assert corpus.push(out, NAME).pushed == []
    assert {request.split()[0] for request in hub.requests} <= {"GET", "HEAD"}
    assert_whole(hub.repos[NAME], out)


LOAD = """
import json, sys, datasets
datasets.config.USE_PARQUET_EXPORT = False  # it would ask the Hub's viewer
def seen(*arguments, **options):
    loaded = datasets.load_dataset(*arguments, **options)
    raw = {name: rows.cast_column("audio", datasets.Audio(decode=False)) for name, rows in loaded.items()}
    return {row["id"]: [name, len(row["audio"]["bytes"]), rows.features["label"].int2str(row["label"])]
            for name, rows in raw.items() for row in rows}
found = {f"{v} {s}": seen("lab/digits", revision=v, streaming=s) for v in ("v1", "v2") for s in (False, True)}
found["main"], found["original"] = seen("lab/digits"), seen("lab/digits", "original")
from pathlib import Path
latest = Path(sys.argv[1], "latest")
for version in ("v1", "v2", "v3"):
    latest.unlink()
    latest.symlink_to(version)
    found[f"latest {version}"] = seen(str(latest))
print(json.dumps(found))
"""


def test_datasets_loads_each_version_by_its_tag_and_latest_is_never_stale(hub, out):
    def expected(version):
        labels = open_release(out / version).manifest.labels
        rows = rows_of(out / version).items()
        return {id: [row["split"], len(row["audio"]["bytes"]), labels[row["label"]]] for id, row in rows}

    corpus.push(out, NAME)
    done = subprocess.run([sys.executable, "-c", LOAD, out], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert len({len(expected(version)) for version in ("v1", "v2", "v3")}) == 3
    assert json.loads(done.stdout) == {
        **{f"{version} {streaming}": expected(version) for version in ("v1", "v2") for streaming in (False, True)},
        **{f"latest {version}": expected(version) for version in ("v1", "v2", "v3")},
        "main": expected("v3"),
        "original": {id: row for id, row in expected("v3").items() if "stretch" not in id},
    }


def test_a_public_repository_needs_asking_for(hub, out):
    repo = hub.repos[NAME] = Repo(private=False)
    with pytest.raises(AswatError, match="--public"):
        corpus.push(out, NAME)
    assert not repo.store
    assert not corpus.push(out, NAME, public=True).private
    assert not corpus.push(out, "lab/new", public=True).private
    hub.repos["lab/kept"] = Repo()
    assert "stays so" in corpus.push(out, "lab/kept", public=True).notes[0]


def test_other_peoples_files_stay_also_when_they_commit_during_the_push(hub, out):
    repo = hub.repos[NAME] = Repo()
    repo.commit("theirs", {"data/notes.parquet": repo.large(b"theirs"), "README.md": b"---\nlicense: mit\n---\n"})
    hub.faults.append(Fault("POST .*/commit/", lambda: repo.commit("meanwhile", {"paper.txt": b"draft"}), after=1))
    corpus.push(out, NAME)
    assert (repo.read("data/notes.parquet"), repo.read("paper.txt")) == (b"theirs", b"draft")
    assert_whole(repo, out)


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("README.md", b"# Our dataset", "of its own"),
        ("README.md", b"---\nextra_gated_prompt: Sign first\n---\n", "of its own"),
        ("manifest.json", b"{}", "not Aswat's"),
        ("data/train-original-mine.parquet", b"rows", "would be loaded"),
    ],
)
def test_a_file_that_is_in_the_way_is_not_touched(hub, out, path, content, message):
    repo = hub.repos[NAME] = Repo()
    head = repo.commit("theirs", {path: content})
    with pytest.raises(AswatError, match=message):
        corpus.push(out, NAME)
    assert repo.resolve("main") == head


def test_somebody_elses_tag_is_not_taken_for_a_version(hub, out):
    repo = hub.repos[NAME] = Repo()
    repo.tags["v2"] = repo.resolve("main")
    with pytest.raises(AswatError, match="tag v2"):
        corpus.push(out, NAME)


def test_another_corpus_or_an_older_copy_does_not_overwrite(hub, out, tmp_path):
    older = shutil.copytree(out, tmp_path / "older", symlinks=True)
    corpus.push(out, NAME)
    with without(older, "v3"), pytest.raises(AswatError, match="did not come from"):
        corpus.push(older, NAME)
    manifest = older / "v3" / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"name": "test"', '"name": "other"'))
    with pytest.raises(AswatError, match="did not come from"):
        corpus.push(older, NAME)
    assert_whole(hub.repos[NAME], out)


def test_a_push_goes_on_after_the_hubs_version_was_pruned_here(hub, out):
    with without(out, "v2", "v3"):
        corpus.push(out, NAME)
    corpus.prune(out, 1, confirm=True)
    assert corpus.push(out, NAME).pushed == [3]
    assert_serves(hub.repos[NAME], "main", out / "v3")


STEPS = ["POST /api/repos/create", "GET .*/tree/", "GET .*/refs", "POST .*/commit/", "POST .*/tag/", "GET .*/revision"]


@pytest.mark.parametrize("kind", [503, 429, "drop", "lose"])
def test_passing_faults_are_waited_out(hub, out, kind):
    hub.faults += [Fault(step, kind) for step in STEPS]
    corpus.push(out, NAME)
    assert not any(fault.times for fault in hub.faults)
    assert_whole(hub.repos[NAME], out)


def test_a_broken_upload_and_a_silent_hub_are_tried_again(hub, out, monkeypatch):
    monkeypatch.setattr(retries, "TIMEOUT_SECONDS", 1)
    hub.faults += [Fault("PUT", "drop"), Fault("POST .*/commit/", "stall")]
    corpus.push(out, NAME)
    assert_whole(hub.repos[NAME], out)


@pytest.mark.parametrize("step", ["PUT", "POST .*/commit/", "POST .*/tag/"])
def test_a_push_that_failed_resumes_and_sends_no_shard_twice(hub, out, step):
    hub.faults.append(Fault(step, 403, times=float("inf"), after=1))
    with pytest.raises(AswatError, match="403"):
        corpus.push(out, NAME)
    stored = set(hub.repos[NAME].store)
    hub.faults.clear()
    hub.requests.clear()
    corpus.push(out, NAME)
    assert stored and not stored & {request[-64:] for request in hub.requests if request.startswith("PUT")}
    assert_whole(hub.repos[NAME], out)


def test_the_waits_grow_and_then_it_gives_up(hub, out, monkeypatch):
    waits = []
    monkeypatch.setattr(retries, "DELAYS_SECONDS", (1, 2, 4))
    monkeypatch.setattr(retries.time, "sleep", waits.append)
    hub.faults.append(Fault("POST .*/commit/", 502, times=float("inf")))
    with pytest.raises(AswatError, match=r"could not commit v1.*502.*Push again"):
        corpus.push(out, NAME)
    assert waits == [1, 2, 4]


def test_a_commit_that_lost_files_is_not_tagged_and_the_next_push_mends_it(hub, out):
    repo = hub.repos[NAME] = Repo()
    repo.commit("theirs", {".gitignore": b"data\n"})
    with pytest.raises(AswatError, match="differs from v1"):
        corpus.push(out, NAME)
    assert not repo.tags
    repo.commit("theirs", {".gitignore": None})
    corpus.push(out, NAME)
    for version in ("v1", "v2", "v3"):
        assert_serves(repo, version, out / version)


def test_damage_is_not_published(hub, out):
    shard = out / "v1" / open_release(out / "v1").manifest.shards[0].path
    shard.chmod(0o644)
    shard.write_bytes(shard.read_bytes()[::-1])
    with pytest.raises(AswatError, match="damaged"):
        corpus.push(out, NAME)
    assert not hub.repos[NAME].store


def test_a_manifest_cannot_name_a_private_file(hub, out):
    manifest = out / "v1" / "manifest.json"
    shard = open_release(out / "v1").manifest.shards[0].path
    manifest.write_text(manifest.read_text().replace(shard, "../private/register.json"))
    with pytest.raises(AswatError, match="is not a shard"):
        corpus.push(out, NAME)
    assert not hub.requests


def test_versions_with_a_speaker_who_withdrew_stay_here(hub, out):
    folder = CorpusFolder(out)
    register = load_register(folder)
    next(person for person in register.people if person.name == "00000004").withdrawn = True
    save_register(folder, register)
    for _ in range(2):
        notes = corpus.push(out, NAME).notes
        assert [note[:17] for note in notes] == ["v2 was not pushed", "v3 was not pushed", "A purge is owed: "]
    assert_whole(hub.repos[NAME], out, ["v1"])


def test_a_push_and_another_command_do_not_run_at_once(hub, out):
    with CorpusFolder(out).locked(), pytest.raises(AswatError, match="another aswat command"):
        corpus.push(out, NAME)


def test_a_bad_name_or_token_is_explained(hub, out, monkeypatch):
    for name, message in (("digits", "ORG/NAME"), ("a/b/c", "not a repository's name")):
        with pytest.raises(AswatError, match=message):
            corpus.push(out, name)
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    with pytest.raises(AswatError, match=r"401.*hf auth login"):
        corpus.push(out, NAME)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(AswatError, match="needs a token"):
        corpus.push(out, NAME)


def test_the_command_shows_our_messages_only(hub, out, aswat):
    hub.faults.append(Fault("PUT", 503))
    done = aswat("push", out, "--repo", NAME, "--since", "v2")
    assert done.stdout.startswith(f"Pushed v2, v3 to {hub.url}/datasets/{NAME} (private)")
    assert len(done.stderr.splitlines()) == 1
    assert_whole(hub.repos[NAME], out, ["v2", "v3"])
    assert json.loads(aswat("push", out, "--repo", NAME, "--json").stdout)["pushed"] == []
