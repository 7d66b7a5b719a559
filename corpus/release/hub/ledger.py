"""private/hubs/: what this corpus has sent to each repository, which a purge must be able to find again."""

import hashlib
from pathlib import Path

import msgspec

from corpus.files import write_whole
from corpus.release.folder import CorpusFolder
from corpus.speakers.register import purge_notes
from schemas.errors import AswatError
from schemas.register import Register

_FILE = "pushed.json"


class Pushed(msgspec.Struct):
    url: str
    repo: str
    erasures: int  # nobody who was forgotten before this many erasures is in the repository
    versions: dict[int, str] = {}  # when each was made, by which it is known after it is pruned here
    shards: set[str] = set()  # checksums, entered before the upload: one that broke off leaves bytes too
    scopes: set[str] = set()  # without which a forgotten speaker's original id can't be recognised
    purging: bool = False  # a purge was confirmed, and has not finished
    pending: list[int] = []  # versions that a purge took down, and must put back


def hub_folder(folder: CorpusFolder, url: str) -> Path:
    return folder.private / "hubs" / hashlib.sha256(url.lower().encode()).hexdigest()[:16]


def load_pushed(folder: CorpusFolder, url: str) -> Pushed | None:
    path = hub_folder(folder, url) / _FILE
    return _read(path) if path.exists() else None


def save_pushed(folder: CorpusFolder, pushed: Pushed) -> None:
    content = msgspec.json.format(msgspec.json.encode(pushed), indent=1)
    write_whole(hub_folder(folder, pushed.url) / _FILE, content)


def erasure_notes(folder: CorpusFolder, register: Register) -> list[str]:
    """What the user has yet to erase, in the folder and on hubs."""
    return purge_notes(register, folder.root) + owed_notes(folder, register)


def owed_notes(folder: CorpusFolder, register: Register) -> list[str]:
    return [
        f"A purge is owed: {pushed.url} was pushed before {', '.join(owed)} was forgotten."
        f" Run `aswat push {folder.root} --repo {pushed.repo} --yes`."
        for pushed in map(_read, sorted(folder.private.glob(f"hubs/*/{_FILE}")))
        if pushed.versions and (owed := [entry.pseudonym for entry in register.forgotten[pushed.erasures :]])
    ]


def _read(path: Path) -> Pushed:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Pushed)
    except msgspec.DecodeError as error:
        raise AswatError(f"{path} is damaged ({error}); restore it from a backup") from error
