import functools
import http.server
import io
import json
import os
import stat
import tarfile
import threading
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpus.ingest.sources.erasing import erase_copies
from schemas.errors import AswatError
from tests.corpus.ingest.collection import sound, stretches, workbook, write_files

FILES = {"top/dataset/zero/a.wav": sound("a"), "top/dataset/one/b.wav": sound("b"), "top/noise/n.wav": sound("n")}
DATASET = 'folder: dataset\npattern: "{label}/{speaker}.wav"'
PLANNED = [("one", "b"), ("zero", "a")]


def packed(files, kind="zip"):
    content = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    else:
        with tarfile.open(fileobj=content, mode="w:gz" if kind == "tar.gz" else "w") as archive:
            for name, data in files.items():
                info = tarfile.TarInfo(name)
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return content.getvalue()


def parquet(names):
    features = {"audio": {"_type": "Audio"}, "label": {"_type": "ClassLabel", "names": ["zero", "one"]}}
    rows = [
        {
            "audio": {"bytes": sound(name), "path": f"{name}.wav"},
            "label": n % 2,
            "speaker_id": name,
            "start": 40.0,
            "end": 41.0,
        }
        for n, name in enumerate(names)
    ]
    table = pa.Table.from_pylist(rows).replace_schema_metadata(
        {"huggingface": json.dumps({"info": {"features": features}})}
    )
    content = io.BytesIO()
    pq.write_table(table, content)
    return content.getvalue()


def held(tmp_path):
    return b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())


def mtimes(plan):
    return {Path(recording.path).name: Path(recording.path).stat().st_mtime_ns for recording in plan.recordings}


@pytest.fixture
def web(tmp_path, monkeypatch):
    """Serves tmp_path/web on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(http.server.SimpleHTTPRequestHandler):
        def copyfile(self, source, target):
            server.downloads += 1
            target.write(source.read(server.cut_after))

        def log_message(self, *_):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path / "web"))
    server.url, server.downloads, server.cut_after = f"http://127.0.0.1:{server.server_port}", 0, None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("kind", ["zip", "tar", "tar.gz"])
def test_an_archive_is_unpacked_once_and_kept_in_step(plan, tmp_path, kind):
    write_files(tmp_path, others={f"a.{kind}": packed(FILES, kind)})
    first = plan(DATASET, path=f"a.{kind}")
    assert stretches(first, "label", "speaker") == PLANNED
    assert first.recordings[0].source == f"a.{kind}/dataset/one/b.wav"
    before = mtimes(first)
    changed = {"top/dataset/zero/a.wav": sound("a"), "top/dataset/two/c.wav": sound("c")}
    write_files(tmp_path, others={f"a.{kind}": packed(changed, kind)})
    after = mtimes(plan(DATASET, path=f"a.{kind}"))
    assert (after.keys(), after["a.wav"]) == ({"a.wav", "c.wav"}, before["a.wav"])
    assert sound("b") not in held(tmp_path)
    plan(path=write_files(tmp_path / "in", ["x.wav"]))
    assert sound("a") not in held(tmp_path)


def test_a_deleted_copy_comes_back(plan, tmp_path):
    write_files(tmp_path, others={"a.zip": packed(FILES)})
    Path(plan(path="a.zip").recordings[0].path).unlink()
    assert len(plan(path="a.zip").recordings) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "cp720"])
def test_arabic_names_in_a_zip_that_does_not_say_their_encoding(plan, tmp_path, encoding):
    name = "صفر".encode(encoding)
    content = packed({"#" * len(name) + ".wav": sound("a")}).replace(b"#" * len(name), name)
    write_files(tmp_path, others={"a.zip": content})
    assert stretches(plan('pattern: "{label}"', path="a.zip"), "label") == [("صفر",)]


@pytest.mark.parametrize("kind", ["zip", "tar"])
@pytest.mark.parametrize("name", ["../../../../../escaped.wav", "a/..\\..\\escaped.wav"])
def test_an_archive_cannot_write_outside_its_folder(plan, tmp_path, kind, name):
    write_files(tmp_path, others={"a.bin": packed({name: sound("a")}, kind)})
    with pytest.raises(AswatError, match="would land outside"):
        plan(path="a.bin")
    assert not list(tmp_path.rglob("*escaped*"))


def test_links_and_absolute_names_in_an_archive_reach_nothing(plan, tmp_path):
    outside = write_files(tmp_path / "outside", ["mine.wav"])
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
        archive.addfile(link)
        sheet = f"path,text\n{outside}/mine.wav,x".encode()
        for name, data in {"link/a.wav": sound("a"), f"{outside}/b.wav": sound("b"), "s.csv": sheet}.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        link = zipfile.ZipInfo("link.wav")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, str(outside / "mine.wav"))
    result = plan(recipe="  - a.zip", path="a.tar")
    assert [Path(recording.path).resolve().is_relative_to(tmp_path / "out") for recording in result.recordings] == [
        True
    ] * 2
    assert [path.name for path in outside.iterdir()] == ["mine.wav"]


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_an_oversized_archive_is_refused_before_it_is_unpacked(plan, tmp_path, kind):
    write_files(tmp_path, others={"a.bin": packed({"a.wav": bytes(2_000_000)}, kind)})
    with pytest.raises(AswatError, match=r"more than 0\.001 GB.*limits\.max_unpacked_gb"):
        plan(recipe="limits: {max_unpacked_gb: 0.001}", path="a.bin")
    assert len(held(tmp_path)) < 1000


@pytest.mark.parametrize(("kind", "length"), [("zip", 900), ("tar.gz", 900), ("tar", 700), ("tar", 1024)])
def test_a_cut_off_archive_is_an_error(plan, tmp_path, kind, length):
    write_files(tmp_path, others={"a.bin": packed(FILES, kind)[:length]})
    for _ in range(2):
        with pytest.raises(AswatError, match="could not be unpacked"):
            plan(path="a.bin")


@pytest.mark.parametrize("path", ["in", "in/data/train.parquet", "a.zip"])
def test_audio_embedded_in_parquet(put, plan, tmp_path, path):
    put(others={"data/train.parquet": parquet("ab"), "../a.zip": packed({"data/train.parquet": parquet("ab")})})
    result = plan(path=path)
    assert stretches(result, "speaker", "label", "span_ms") == [("a", "zero", None), ("b", "one", None)]
    assert Path(result.recordings[1].path).read_bytes() == sound("b")
    assert mtimes(plan(path=path)) == mtimes(result)


def test_a_url_is_fetched_once_and_its_changes_are_noticed(plan, tmp_path, web):
    archive = write_files(tmp_path / "web", others={"commit": packed(FILES)}) / "commit"
    url = f"{web.url}/commit?token=secret"
    first = plan(DATASET, path=url)
    assert stretches(first, "label", "speaker") == PLANNED
    before, downloads = mtimes(first), web.downloads
    assert (plan(DATASET, path=url), mtimes(first), web.downloads) == (first, before, downloads)
    assert "secret" not in repr(first)
    archive.write_bytes(packed(FILES | {"top/dataset/two/c.wav": sound("c")}))
    assert len(plan(DATASET + "\npinned: true", path=url).recordings) == 3
    archive.unlink()
    assert len(plan(DATASET + "\npinned: true", path=url).recordings) == 3
    with pytest.raises(AswatError, match="commit could not be fetched: the server answered 404"):
        plan(DATASET, path=url)


@pytest.mark.parametrize("name", ["a.wav", "a.zip"])
def test_an_interrupted_fetch_is_not_taken_for_whole(plan, tmp_path, web, name):
    write_files(tmp_path / "web", ["a.wav"], {"a.zip": packed({"a.wav": sound("a.wav")})})
    web.cut_after = 100
    with pytest.raises(AswatError, match="could not be fetched"):
        plan("pinned: true", path=f"{web.url}/{name}")
    web.cut_after = None
    (recording,) = plan("pinned: true", path=f"{web.url}/{name}").recordings
    assert Path(recording.path).read_bytes() == sound("a.wav")


def test_a_folder_and_a_sheet_on_the_web(plan, tmp_path, web):
    write_files(tmp_path / "web", ["d/صفر/a b.wav"], {"s.xlsx": workbook(s=[["file", "text"], ["a b", "نعم"]])})
    result = plan(f'pattern: "{{label}}/*"\nmetadata: {web.url}/s.xlsx', path=f"{web.url}/d/")
    assert stretches(result, "label", "text") == [("صفر", "نعم")]


def test_s3(plan, tmp_path, monkeypatch):
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    settings = {
        "ACCESS_KEY_ID": "test",
        "SECRET_ACCESS_KEY": "test",
        "DEFAULT_REGION": "us-east-1",
        "ENDPOINT_URL": endpoint,
    }
    settings |= {"EC2_METADATA_DISABLED": "true", "CONFIG_FILE": os.devnull, "SHARED_CREDENTIALS_FILE": os.devnull}
    for name, value in settings.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    source = f"{DATASET}\nstorage_options: {{endpoint_url: '{endpoint}', key: test, secret: test}}"
    try:
        s3 = boto3.client("s3", endpoint_url=endpoint)
        s3.create_bucket(Bucket="field")
        for name, content in (FILES | {"a.zip": packed(FILES)}).items():
            s3.put_object(Bucket="field", Key=name, Body=content)
        assert stretches(plan(source, path="s3://field/a.zip"), "label", "speaker") == PLANNED
        before = mtimes(plan(source, path="s3://field/top"))
        s3.put_object(Bucket="field", Key="top/dataset/one/b.wav", Body=sound("again"))
        s3.delete_object(Bucket="field", Key="top/noise/n.wav")
        result = plan(source, path="s3://field/top")
        assert mtimes(result)["a.wav"] == before["a.wav"]
        assert Path(result.recordings[0].path).read_bytes() == sound("again")
        assert sound("n") not in held(tmp_path)
        with pytest.raises(AswatError, match="nothing is there"):
            plan(source, path="s3://field/missing")
    finally:
        server.stop()


@pytest.mark.parametrize("name", ["a.zip", "a.parquet"])
def test_an_erased_recording_stays_out_of_every_copy(plan, tmp_path, web, name):
    def publish(speakers):
        files = {f"{s}.wav": sound(s) for s in speakers} | {f"{s}.txt": f"words of {s}" for s in speakers}
        write_files(tmp_path / "web", others={name: packed(files) if name == "a.zip" else parquet(speakers)})

    mine = write_files(tmp_path / "in", ["mine.wav"]) / "mine.wav"
    publish(["Ali", "Huda"])
    first = plan(path=f"{web.url}/{name}")
    assert erase_copies(tmp_path / "out", [first.recordings[0].path, str(mine)]) == 1
    assert mine.exists()
    downloads = web.downloads
    assert plan(path=f"{web.url}/{name}").recordings == first.recordings[1:]
    assert web.downloads == downloads
    publish(["Zaid", "Huda", "Ali"])
    assert len(plan(path=f"{web.url}/{name}").recordings) == 2
    assert not any(trace in held(tmp_path) for trace in (sound("Ali"), b"words of Ali", b'"Ali"', b"Ali.wav"))
