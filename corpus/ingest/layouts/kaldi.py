"""A Kaldi data directory, read as a sheet. A command in wav.scp is never run."""

import re
from pathlib import Path

from corpus.ingest.decoding import read_lines
from corpus.ingest.names import AUDIO, suffix_of
from corpus.ingest.sheets.rows import Row, Sheet
from schemas.errors import AswatError
from schemas.records import Notice

# Commands that only convert a file to WAV, so that reading the file itself gives the same sound.
_CONVERSIONS = {
    "cat": "",
    "flac": r"(-[cdsf]+ |--(decode|stdout|silent) )*",
    "sph2pipe": r"(-f (wav|rif) |-p )*",
    "sox": r"(-t \w+ |-r \w+ |-b \d+ |-c 1 |-e [\w-]+ |- |rate \w+ |channels 1 )*",
    "ffmpeg": r"(-i |-ar \d+ |-ac 1 |-f wav |-(acodec|c:a) \w+ |-(v|loglevel) \w+ |-nostdin |-y |- |pipe:1? )*",
}


def read_kaldi(folder: Path, name: str, notices: list[Notice]) -> Sheet:
    recordings, texts, speakers, genders, segments = (
        _keyed(folder / file, name + file) for file in ("wav.scp", "text", "utt2spk", "spk2gender", "segments")
    )
    paths = {}
    for recording, (line, entry) in recordings.items():
        if path := _file_in(entry):
            paths[recording] = path
        else:
            detail = f"{recording} is the output of a command, which is never run; save it as a file and name that"
            notices.append(Notice(f"{name}wav.scp, line {line}", "command_not_run", detail))
    sheet = Sheet(name + ("segments" if segments else "wav.scp"), folder, [], {"path": "wav.scp"}, "Kaldi")
    for utterance, (line, entry) in (segments or recordings).items():
        recording, *times = entry.split() if segments and entry else [utterance]
        if segments and (len(times) < 2 or recording not in recordings):
            detail = "expected an utterance, a recording of wav.scp, a start and an end"
            notices.append(Notice(f"{sheet.name}, line {line}", "row_without_file", detail))
        elif recording in paths:
            speaker = speakers.get(utterance, (0, ""))[1]
            cells = {
                "path": paths[recording],
                "text": texts.get(utterance, (0, ""))[1],
                "speaker": "" if speaker == utterance else speaker,  # Kaldi's way to say that it is unknown
                "gender": genders.get(speaker, (0, ""))[1],
                **dict(zip(("start", "end"), times, strict=False)),
            }
            sheet.rows.append(Row(sheet.name, line, {key: value for key, value in cells.items() if value}))
    for utterance, (line, _) in texts.items():
        if utterance not in (segments or recordings):
            notices.append(Notice(f"{name}text, line {line}", "row_without_file", f"{utterance} has no recording"))
    return sheet


def _keyed(path: Path, name: str) -> dict[str, tuple[int, str]]:
    """Each key's line number and the rest of its line."""
    entries: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(read_lines(path) if path.is_file() else (), 1):
        if line.strip():
            key, *rest = line.strip().split(maxsplit=1)
            first_line, value = entries.setdefault(key, (number, "".join(rest)))
            if value != "".join(rest):
                raise AswatError(f"{name}, lines {first_line} and {number}: two entries for {key} that disagree")
    return entries


def _file_in(entry: str) -> str | None:
    if not entry.endswith("|"):
        return entry.strip("\"'")
    program, *words = [word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", entry[:-1])] or [""]
    files = [word for word in words if suffix_of(word) in AUDIO]
    options = "".join(f"{word} " for word in words if word not in files)
    allowed = _CONVERSIONS.get(program.rpartition("/")[2])
    return files[0] if len(files) == 1 and allowed is not None and re.fullmatch(allowed, options) else None
