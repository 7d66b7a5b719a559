"""Collections taken through a real build, and what then stands in the release."""

import csv
import io
import itertools
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
import soundfile
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import corpus
from corpus.files import sha256_of
from corpus.ingest.plan import make_plan
from corpus.ingest.recipes.loading import load_recipe
from tests.corpus.ingest.collection import elan, workbook, write_files

QUICK = "augment: false\nlimits: {max_rejected_share: 1}\n"


@pytest.fixture(scope="module")
def word(data):
    """The samples of a spoken digit, a different one at each call."""
    takes = itertools.cycle(sorted(data.glob("speech-commands-digits/seven/*.flac")))
    return lambda: soundfile.read(next(takes), dtype="float32")[0]


def encoded(samples, kind="WAV", **tags):
    content = io.BytesIO()
    with soundfile.SoundFile(content, "w", 16000, samples.ndim, format=kind) as file:
        for name, value in tags.items():
            setattr(file, name, value)
        file.write(samples)
    return content.getvalue()


def report(out, name):
    with (out / "private" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def rows(out, *columns):
    return [tuple(row[column] for column in columns) for row in corpus.stream(out, augmented=False)]


def test_a_field_collection_is_published_without_a_trace_of_its_people(tmp_path, word, aswat):
    folder = tmp_path / "Kareem Jabbar fieldwork"
    people = {"Zainab Alwan": "07701234567", "حيدر الساعدي": "07809876543", "Mustafa Kadhim": "07512223344"}
    files = {
        f"{name}/{phone}_{take}.{kind.lower()}": encoded(word(), kind, artist=name, comment=phone)
        for name, phone in people.items()
        for take, kind in enumerate(["WAV", "FLAC", "MP3", "OGG"])
    }
    clips = [["اسم الملف", "النص", "الجهاز", "البيئة", "Visited"]]
    clips += [[name, "سبعة", "iPhone of Zainab Alwan", "بيت أبو رقية", "Karrada 903"] for name in files]
    speakers = [
        ["الاسم", "الجنس", "العمر", "اللهجة", "Mobile", "الموافقة"],
        ["Zainab Alwan", "أنثى", "٢٥", "بغداد", "07701234567", "نعم"],
        ["حيدر الساعدي", "M", 47, "Southern", "07809876543", "yes"],
        ["Mustafa Kadhim", "M", 33, "Mosuli", "07512223344", None],
    ]
    pause = np.zeros(16000, "float32")
    talk = encoded(np.concatenate([pause, word(), pause, word(), pause]))
    write_files(
        folder,
        others=files
        | {"Zainab Alwan/with Mustafa.wav": talk, "Alwan survey.xlsx": workbook(clips=clips, people=speakers)},
    )
    tiers = {
        ("A", "Zainab Alwan", None): [(1000, 2000, "سبعة أيام")],
        ("B", "Mustafa Kadhim", None): [(3000, 4000, "سبعة")],
    }
    elan(folder / "Zainab Alwan/with Mustafa.eaf", tiers)

    aswat("init", folder)
    out = tmp_path / "Jabbar output"
    aswat("build", folder, "--out", out, "--untracked", "--workers", 1)

    zainab, haidar = ("female", "twenties", "baghdadi"), ("male", "forties", "southern_iraqi")
    assert sorted(rows(out, "gender", "age_group", "dialect", "text", "device"), key=str) == [
        (*zainab, "سبعة أيام", None), *[(*zainab, "سبعة", "phone")] * 4, *[(*haidar, "سبعة", "phone")] * 4,
    ]  # fmt: skip
    assert [row["reason"] for row in report(out, "rejected.csv")] == ["no_consent"] * 5
    everything = bytearray()
    for path in (out / "v1").rglob("*"):
        everything += str(path.relative_to(out)).encode() + (path.read_bytes() if path.is_file() else b"")
        if path.suffix == ".parquet":  # its pages are compressed
            table = pq.read_table(path)
            everything += str(table.drop_columns("audio").to_pylist()).encode()
            everything += b"".join(clip["bytes"] + (clip["path"] or "").encode() for clip in table["audio"].to_pylist())
    assert "سبعة أيام".encode() in everything
    secrets = [
        *" ".join(people).split(),
        *people.values(),
        "Kareem",
        "Jabbar",
        "رقية",
        "Karrada",
        "Visited",
        tmp_path.name,
    ]
    found = [s for s in secrets for code in ("utf-8", "utf-16-le") if s.encode(code).lower() in everything.lower()]
    assert found == []


def test_a_recipe_can_opt_in_to_ids_and_columns_and_text_stays_text(tmp_path, word):
    sheet = "path,speaker,text,label,topic,phone\na.wav,007,=cmd() سبعة,null,sport,0770\nb.wav,1e3,سبعة,<script>,,0780"
    write_files(
        tmp_path, others={"a.wav": encoded(word()), "b.wav": encoded(word()), "=cmd().wav": "x", "s.csv": sheet}
    )
    (tmp_path / "r.yaml").write_text(
        f"name: t\nsources: [.]\nprivacy: {{original_ids: true, columns: [topic]}}\n{QUICK}"
    )
    corpus.build(tmp_path / "r.yaml", out=tmp_path / "out", workers=1)
    out = tmp_path / "out"
    assert sorted(rows(out, "speaker_id", "text", "topic")) == [("007", "=cmd() سبعة", "sport"), ("1e3", "سبعة", None)]
    assert "phone" not in next(corpus.stream(out))
    assert [row["source"] for row in report(out, "rejected.csv")] == ["'=cmd().wav"]
    card = (out / "v1/README.md").read_text(encoding="utf-8")
    assert "<script>" not in card.split("\n---\n", 1)[1]


def test_a_sheet_saved_another_way_makes_no_new_version(tmp_path, word):
    table = [["path", "speaker", "text", "age"], ["a.wav", "007", "سبعة", "25"], ["b.wav", "NA", "سبعة, نعم", "41"]]
    folder = write_files(tmp_path / "in", others={"a.wav": encoded(word()), "b.wav": encoded(word())})
    (folder / "recipe.yaml").write_text(f"name: t\nsources: [.]\n{QUICK}")
    french = "Liste\r\n\r\nFICHIER;Locuteur;Texte;âge\r\n.\\a;007 ;سبعة;25,0\r\nB.WAV;NA;سبعة, نعم;41 ans\r\n"
    saved = {
        "s.xlsx": workbook(s=table),
        "s.csv": french.encode("cp1256"),
        "s.txt": "\n".join(map("\t".join, table)).encode("utf-16"),
    }
    for name, content in saved.items():
        (folder / name).write_bytes(content)
        assert corpus.build(folder, out=tmp_path / "out", workers=1).version == 1
        (folder / name).unlink()
    assert sorted(rows(tmp_path / "out", "text", "age_group")) == [("سبعة", "twenties"), ("سبعة, نعم", "forties")]


def test_each_side_of_a_call_is_a_speaker(tmp_path, word):
    pause = np.zeros(24000, "float32")
    call = np.stack([np.concatenate([word(), pause]), np.concatenate([pause, word()])], axis=1)
    write_files(
        tmp_path,
        others={
            "call.wav": encoded(call),
            "recipe.yaml": f"name: t\nsources: [{{path: ., channels: speakers}}]\n{QUICK}",
        },
    )
    corpus.build(tmp_path, out=tmp_path / "out", workers=1)
    (first, one), (second, other) = sorted(rows(tmp_path / "out", "start", "speaker_id"))
    assert first < 1 < second
    assert one != other


SOUNDS = ["speech", "speech", "copy", "empty", "garbage", "cut off", "silence", "broken link"]
ROWS = ["good", "good", "none", "conflict", "refused", "bad times", "ambiguous", "broken subtitles"]
MIXES = st.lists(st.tuples(st.sampled_from(SOUNDS), st.sampled_from(ROWS)), max_size=12)


def write_mix(folder, mix, speech):
    """The names of the recordings written. The first is sound, so that there is something to publish."""
    copied = speech()
    files, sheet = (
        {"anchor.wav": speech()},
        ["path,speaker,text,start,end,consent", "anchor,a,سبعة,,,yes", "gone,a,لا,,,yes"],
    )
    for n, (sound, row) in enumerate(mix):
        content = {
            "speech": speech(),
            "copy": copied,
            "garbage": b"x" * 500,
            "cut off": speech()[:60],
            "silence": encoded(np.zeros(8000)),
        }
        files[f"{n}.wav"] = content.get(sound, b"")
        if row == "ambiguous":
            files[f"{n}.mp3"] = speech()
        if row == "broken subtitles":
            files[f"{n}.vtt"] = "no header"
        if row != "none":
            sheet.append(
                f"{n},s{n % 3},سبعة,{'5,2' if row == 'bad times' else ','},{'no' if row == 'refused' else 'yes'}"
            )
        if row == "conflict":
            sheet.append(f"{n},s{n % 3},لا,,,yes")
    write_files(
        folder,
        others=files | {"s.csv": "\n".join(sheet), "._0.wav": "x", "recipe.yaml": f"name: t\nsources: [.]\n{QUICK}"},
    )
    for n in (n for n, (sound, _) in enumerate(mix) if sound == "broken link"):
        (folder / f"{n}.wav").unlink()
        (folder / f"{n}.wav").symlink_to("nowhere")
    return sorted(name for name in files if not name.endswith(".vtt"))


@settings(max_examples=100)
@given(MIXES)
def test_every_file_found_is_planned_or_rejected(mix):
    with tempfile.TemporaryDirectory() as scratch:
        names = write_mix(Path(scratch), mix, lambda: encoded(np.ones(80) / 2))
        plan = make_plan(*load_recipe(scratch), Path(scratch, "out"))
    assert sorted(item.source for item in [*plan.recordings, *plan.rejected]) == names


@settings(max_examples=6, phases=[Phase.generate])  # to shrink a failure would take minutes of builds
@given(mix=MIXES.filter(lambda mix: len(mix) > 5))
def test_every_file_found_is_published_or_rejected(word, mix):
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = Path(scratch), Path(scratch, "out")
        names = write_mix(folder, mix, lambda: encoded(word()))
        summary = corpus.build(folder, out=out, workers=1)
        rejected = [row["source"] for row in report(out, "rejected.csv") if row["source"] in names]
        kept = [sha256_of(folder / name)[:16] for name in names if name not in rejected]
        assert sorted(kept) == sorted({recording for (recording,) in rows(out, "recording_id")})
    assert (summary.files_found, summary.files_published, summary.files_rejected) == (
        len(names),
        len(kept),
        len(rejected),
    )
