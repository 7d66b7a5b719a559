import io
import json
import shutil
import subprocess

import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import corpus
from corpus.release.folder import CorpusFolder
from corpus.speakers.register import load_register, save_register
from schemas.errors import AswatError
from tests.hub import Fault, Large, Repo, assert_serves, without
from tests.support import copy_digits, rows_of, write_recipe

NAME = "lab/digits"
VERSIONS = ("v1", "v2", "v3")


def forget(out, speaker="00000004"):
    """Returns the pseudonym."""
    corpus.forget(out, speaker, confirm=True)
    return load_register(CorpusFolder(out)).forgotten[-1].pseudonym


def rows_in(content):
    return pq.read_table(io.BytesIO(content)).to_pylist() if content.startswith(b"PAR1") else []


def stored_speakers(repo):
    return {row["speaker_id"] for content in repo.store.values() for row in rows_in(content)}


def served_rows(repo, revision):
    shards = json.loads(repo.read("manifest.json", revision))["shards"]
    assert {path for path in repo.files(revision) if path.startswith("data/")} == {shard["path"] for shard in shards}
    return {row["id"]: row | {"split": s["split"]} for s in shards for row in rows_in(repo.read(s["path"], revision))}


def assert_purged(repo, out, pseudonym, versions=VERSIONS):
    assert pseudonym not in stored_speakers(repo)
    assert [commit.title[:2] for commit in repo.history()] == sorted(repo.tags) == list(versions)
    assert [repo.commits[repo.tags[version]] for version in versions] == repo.history()
    for version in versions:
        if (out / version).exists():
            assert_serves(repo, version, out / version)
    assert not list(out.glob("private/hubs/*/restored"))


def test_a_purge_is_owed_until_it_is_confirmed(hub, out, aswat):
    with without(out, "v3"):
        corpus.push(out, NAME)
    repo = hub.repos[NAME]
    repo.commit("theirs", {"paper.txt": b"draft", "extra/notes.parquet": repo.large(b"theirs")})
    pseudonym = forget(out)

    # New versions still go out, and that does not settle the debt; nor does a push to somewhere else.
    for name, pushed in ((NAME, [3]), (NAME, []), ("lab/other", [1, 2, 3])):
        report = corpus.push(out, name)
        assert (report.pushed, report.purged) == (pushed, False)
        assert report.notes[-1].startswith(f"A purge is owed: {hub.url}/datasets/{NAME} was pushed before {pseudonym}")
    assert pseudonym not in stored_speakers(hub.repos["lab/other"])
    done = aswat("push", out, "--repo", NAME, stdin=subprocess.DEVNULL)
    assert "A purge is owed" in done.stdout and "can't be undone" in done.stderr
    assert pseudonym in stored_speakers(repo)

    assert aswat("push", out, "--repo", NAME, "--yes").stdout.startswith("Purged, and pushed v1, v2, v3")
    assert_purged(repo, out, pseudonym)
    assert (repo.read("paper.txt"), repo.read("extra/notes.parquet")) == (b"draft", b"theirs")
    report = corpus.push(out, NAME, purge=True)
    assert (report.pushed, report.purged, report.notes) == ([], False, [])


def test_a_failed_push_still_says_that_a_purge_is_owed(hub, out):
    corpus.push(out, NAME)
    forget(out)
    hub.faults.append(Fault("GET", 403))
    with pytest.raises(AswatError, match="A purge is owed"):
        corpus.push(out, NAME)


def test_versions_that_are_pruned_here_are_put_back_without_the_speaker(hub, out):
    corpus.push(out, NAME)
    before = {version: rows_of(out / version) for version in VERSIONS}
    corpus.prune(out, 1, confirm=True)
    pseudonym, asked = forget(out), []
    corpus.push(out, NAME, purge=lambda purge: not asked.append(purge))
    assert [(purge.speakers, purge.versions, purge.pruned) for purge in asked] == [([pseudonym], [1, 2, 3], [1, 2])]
    assert_purged(hub.repos[NAME], out, pseudonym)
    for version, rows in before.items():
        kept = {id: row for id, row in rows.items() if row["speaker_id"] != pseudonym}
        assert served_rows(hub.repos[NAME], version) == kept


def test_an_original_id_is_recognised_in_a_recording_that_only_the_hub_still_has(hub, data, tmp_path, warm_workers):
    clips, out = copy_digits(data, tmp_path / "clips", speakers=(1, 2, 3)), tmp_path / "out"
    recipe = write_recipe(tmp_path, privacy={"original_ids": True}, limits={"max_shrink": 0.5})
    corpus.build(recipe, out, workers=1)
    clips[0].unlink()
    corpus.build(recipe, out, workers=1)
    corpus.push(out, NAME)
    corpus.prune(out, 1, confirm=True)
    forget(out, "00000001")
    corpus.push(out, NAME, purge=True)
    assert stored_speakers(hub.repos[NAME]) == {"00000002", "00000003"}
    assert len(served_rows(hub.repos[NAME], "v1")) == 4


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(stop=st.integers(0, 22), keep=st.integers(1, 3), lost=st.booleans())
def test_a_purge_that_breaks_off_anywhere_is_finished_by_the_next_push(hub, three_versions, tmp_path, stop, keep, lost):
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    out = shutil.copytree(three_versions, tmp_path / "out", symlinks=True)
    hub.repos.clear()
    corpus.push(out, NAME)
    corpus.prune(out, keep, confirm=True)
    pseudonym = forget(out)
    writes = "(POST|DELETE) .*/(commit|tag|super-squash|lfs-files)/|GET .*/(refs|lfs-files)"
    hub.faults += [Fault(writes, "lose", after=stop, times=lost), Fault(writes, 403, after=stop, times=float("inf"))]
    try:
        corpus.push(out, NAME, purge=True)
    except AswatError as error:
        assert ("A purge is owed" in str(error)) or pseudonym not in stored_speakers(hub.repos[NAME])
    hub.faults.clear()
    assert corpus.push(out, NAME, purge=True).notes == []
    assert_purged(hub.repos[NAME], out, pseudonym)
    for version in VERSIONS:
        kept = {id: row for id, row in rows_of(three_versions / version).items() if row["speaker_id"] != pseudonym}
        assert served_rows(hub.repos[NAME], version) == kept


def test_shards_of_a_push_that_never_committed_are_purged_too(hub, out):
    hub.faults.append(Fault("POST .*/commit/", 403))
    with pytest.raises(AswatError):
        corpus.push(out, NAME, since=2)
    pseudonym = forget(out)
    assert pseudonym in stored_speakers(hub.repos[NAME])
    corpus.push(out, NAME, since=2, purge=True)
    assert_purged(hub.repos[NAME], out, pseudonym, ["v2", "v3"])


def test_the_debt_is_known_without_our_own_record(hub, out):
    with without(out, "v3"):
        corpus.push(out, NAME)
    pseudonym = forget(out)
    corpus.push(out, NAME)
    shutil.rmtree(out / "private" / "hubs")
    assert "A purge is owed" in corpus.push(out, NAME).notes[0]
    corpus.push(out, NAME, purge=True)
    assert_purged(hub.repos[NAME], out, pseudonym)


def test_the_viewers_copies_go_and_other_branches_are_named(hub, out):
    corpus.push(out, NAME)
    repo = hub.repos[NAME]
    repo.commit("viewer", {"default/train/0000.parquet": repo.large(b"a copy")}, "refs/convert/parquet")
    repo.branches["draft"] = repo.resolve("main")
    repo.commit("theirs", {"model.bin": repo.large(b"theirs")}, "draft")
    pseudonym = forget(out)
    assert "refs/heads/draft" in corpus.push(out, NAME, purge=True).notes[0]
    assert_purged(repo, out, pseudonym)
    assert b"a copy" not in repo.store.values()
    assert repo.read("model.bin", "draft") == b"theirs"


def test_nothing_is_taken_down_that_could_not_be_put_back_or_is_somebody_elses(hub, out):
    corpus.push(out, NAME)
    repo, pseudonym = hub.repos[NAME], forget(out)
    shards = [file for file in repo.files().values() if isinstance(file, Large)]
    copied = next(f for f in shards if pseudonym in {row["speaker_id"] for row in rows_in(repo.store[f.sha256])})
    repo.commit("theirs", {"backup.parquet": copied})
    with pytest.raises(AswatError, match=r"backup\.parquet"):
        corpus.push(out, NAME, purge=True)
    head = repo.commit("theirs", {"backup.parquet": None})
    next((out / "v3" / "data").iterdir()).unlink()
    with pytest.raises(AswatError, match="missing or damaged"):
        corpus.push(out, NAME, purge=True)
    assert (repo.resolve("main"), sorted(repo.tags)) == (head, list(VERSIONS))


def test_a_version_that_is_left_empty_keeps_its_tag(hub, out):
    corpus.push(out, NAME)
    pseudonyms = [forget(out, f"{speaker:08d}") for speaker in (1, 2, 3)]
    corpus.push(out, NAME, purge=True)
    assert_purged(hub.repos[NAME], out, pseudonyms[0])
    assert served_rows(hub.repos[NAME], "v1") == {}
    assert len(stored_speakers(hub.repos[NAME])) == 2


def test_deleting_the_repository_settles_the_debt(hub, out):
    corpus.push(out, NAME)
    forget(out)
    del hub.repos[NAME]
    assert corpus.push(out, NAME).notes == []


def test_a_forgotten_speaker_is_never_uploaded(hub, out, three_versions):
    hub.repos[NAME] = Repo()
    forget(out)
    folder = CorpusFolder(out)
    register = load_register(folder)
    register.forgotten[0].erased = False
    save_register(folder, register)
    with pytest.raises(AswatError, match="was interrupted"):
        corpus.push(out, NAME, purge=True)

    register.forgotten[0].erased = True
    save_register(folder, register)
    shutil.rmtree(out / "v2")
    shutil.copytree(three_versions / "v2", out / "v2")
    with pytest.raises(AswatError, match="may hold a forgotten speaker"):
        corpus.push(out, NAME, purge=True)
    assert not hub.repos[NAME].store
