"""File names: what kind of file one stands for, and how to compare and show it."""

import re
import unicodedata

_SOUND = """wav wave flac mp3 mp2 mpga ogg oga opus spx m4a m4b aac amr awb wma webm weba aif aiff aifc au caf
sph w64 rf64 wv ape ac3 gsm mka 3ga"""
_VIDEO = "3gp 3gpp mp4 m4v mov mkv avi wmv mpg mpeg mts flv ogv"
AUDIO = frozenset(f".{ending}" for ending in f"{_SOUND} {_VIDEO}".split())
WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
RECORD_FILES = frozenset({".jsonl", ".ndjson", ".json"})
SHEETS = WORKBOOKS | RECORD_FILES | {".csv", ".tsv", ".tab", ".psv", ".parquet"}
SIDECARS = (".eaf", ".textgrid", ".vtt", ".srt", ".txt", ".lab", ".rttm")  # the richest first
ARCHIVES = frozenset({".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z", ".rar"})

_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c\ufeff]")
_SYSTEM_NAMES = {"__macosx", "$recycle.bin", "@eadir", "lost+found", "system volume information", "thumbs.db"}


def suffix_of(name: str) -> str:
    _, dot, ending = name.rpartition(".")
    return f".{ending.lower()}" if dot and "/" not in ending else ""


def without_audio_suffix(name: str) -> str:
    return name.rpartition(".")[0] if suffix_of(name) in AUDIO else name


def is_clutter(name: str) -> bool:
    """Whether a file or folder was left by a system or a program, not by a person."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_NAMES


def composed(text: str) -> str:
    """One Unicode form, without the direction marks that come along when Arabic is pasted."""
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", printable(text)))


def printable(name: str) -> str:
    """A name whose bytes are not UTF-8, in a form that can be written to a report."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()
