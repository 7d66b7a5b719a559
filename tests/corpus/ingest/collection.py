"""Making small collections, and reading plans."""

import io
import zipfile
import zlib

import numpy as np
import soundfile


def sound(name, seconds=0.02, channels=1):
    """A WAV file that differs from name to name."""
    rng = np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
    file = io.BytesIO()
    soundfile.write(file, rng.uniform(-0.3, 0.3, (int(8000 * seconds), channels)), 8000, format="WAV")
    return file.getvalue()


def write_files(folder, recordings=(), others=None):
    for name, content in ({name: sound(name) for name in recordings} | (others or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def workbook(**tabs):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.merge_cells(row) if isinstance(row, str) else tab.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def opendocument(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="clips">{body}</table:table>')
    return file.getvalue()


def _value(utterance, field):
    if field == "speaker":
        return utterance.speaker and utterance.speaker.name
    return getattr(utterance.traits if hasattr(utterance.traits, field) else utterance, field)


def said(plan, *fields):
    """These fields of each file's only utterance."""
    found = {}
    for recording in plan.recordings:
        (utterance,) = recording.utterances
        values = tuple(_value(utterance, field) for field in fields)
        found[recording.source.removeprefix("in/")] = values if len(fields) > 1 else values[0]
    return found


def stretches(plan, *fields):
    """These fields of every utterance, in order."""
    return [tuple(_value(u, field) for field in fields) for recording in plan.recordings for u in recording.utterances]


def kinds(notices):
    return [(notice.source.removeprefix("in/"), notice.kind) for notice in notices]


def elan(path, tiers, media=None):
    """`tiers` maps (name, participant, parent) to (start, end, text) rows."""
    from pympi.Elan import Eaf

    document = Eaf()
    document.add_linguistic_type("dependent", "Symbolic_Association", timealignable=False)
    if media:
        document.add_linked_file(f"file:///C:/Users/field/{media}", f"./{media}", "audio/x-wav")
    for (name, participant, parent), rows in tiers.items():
        document.add_tier(name, "dependent" if parent else "default-lt", parent, part=participant)
        for start, end, text in rows:
            if parent:
                document.add_ref_annotation(name, parent, start + 1, text)
            else:
                document.add_annotation(name, start, end, text)
    path.unlink(missing_ok=True)
    document.to_file(str(path))
