"""The way into an export. It appears whole or not at all, and never takes the place of anything."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.release.consented import check_erased, withdrawn_in
from corpus.release.exports import audiofolder, kaldi, lhotse, nemo
from corpus.release.exports.clips import Clip, ClipSet, read_clips
from corpus.release.exports.record import record_export
from corpus.release.folder import CorpusFolder
from corpus.release.reader import Release, open_release
from corpus.speakers.register import load_register, purge_notes
from schemas.errors import AswatError


@dataclass(frozen=True)
class _Format:
    write: Callable[[ClipSet], None]
    suffix: str
    trains_on_text: bool = True  # so an empty transcript would be learnt as silence


_FORMATS = {
    "kaldi": _Format(kaldi.write, "wav"),
    "nemo": _Format(nemo.write, "wav"),
    "lhotse": _Format(lhotse.write, "flac"),
    "audiofolder": _Format(audiofolder.write, "flac", trains_on_text=False),
}
_TEXTS = {
    "normalized": "text_normalized",
    "supplied": "text",
    "diacritized": "text_diacritized",
    "phonemes": "phonemes",
}


@dataclass(frozen=True)
class Export:
    path: Path
    version: int
    sets: dict[str, int]  # each folder's count of clips


def export(
    corpus: str | Path,
    format: str,
    to: str | Path,
    *,
    split: str | None = None,
    augmented: bool = True,
    text: str = "normalized",
    progress: Callable[[str, float, float], None] | None = None,
) -> Export:
    """Write a release, or a corpus's newest, as kaldi, nemo, lhotse or audiofolder, into a new or empty folder."""
    for name, value, choices in (("format", format, _FORMATS), ("text", text, _TEXTS)):
        if value not in choices:
            raise AswatError(f"{value} is not a {name}; choose from {', '.join(choices)}")
    layout, release = _FORMATS[format], open_release(Path(corpus).expanduser())
    folder, to = CorpusFolder(release.folder.parent), Path(to).expanduser().resolve()
    _check_target(to, folder)
    shards = release.shards(split, augmented)
    if not shards:
        raise AswatError(f"{release.folder} has no clips")
    if folder.register.exists():  # a release that was downloaded has none
        _check_consent(release, folder)
        with suppress(OSError):  # the corpus may be somebody else's, or on a read-only disk
            record_export(folder, to)
    transcribed = any(release.table(["text_normalized"])["text_normalized"].to_pylist())

    to.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=to.parent, prefix=f".{to.name}.") as scratch:
        staged = Path(scratch, "export")
        sets: dict[str, list[Clip]] = {}
        done, total = 0, sum(shard.rows for shard in shards)
        for shard in shards:
            for clip, content in read_clips(release, shard, layout.suffix, _TEXTS[text]):
                apart = layout.trains_on_text and transcribed and not clip.text
                name = f"{shard.split}_untranscribed" if apart else shard.split
                sets.setdefault(name, []).append(clip)
                path = staged / name / clip.file
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                done += 1
                if progress:
                    progress("export", done, total)
        for name, clips in sets.items():
            clips.sort(key=lambda clip: clip.id)
            layout.write(ClipSet(clips, staged / name, to / name, release.manifest, _TEXTS[text]))
        # Under another name, or `datasets` would load this folder by the card's YAML.
        shutil.copyfile(release.folder / "README.md", staged / "CARD.md")
        staged.rename(to)
    return Export(to, release.manifest.version, {name: len(clips) for name, clips in sets.items()})


def _check_target(to: Path, folder: CorpusFolder) -> None:
    if to.exists() and (not to.is_dir() or any(to.iterdir())):
        raise AswatError(f"{to} is in the way; export to a new or empty folder")
    if to == Path.cwd() or os.path.ismount(to):
        raise AswatError(f"an export takes the place of its folder, which {to} can't give up; name a folder inside it")
    if any(to.is_relative_to(own) for own in (folder.private, *map(folder.release, folder.versions()))):
        raise AswatError(f"{to} is inside the corpus's own files; export to another folder")
    if not str(to).isprintable():
        raise AswatError(f"{str(to)!r} can't be written in a list of files; export to a folder with a plainer name")


def _check_consent(release: Release, folder: CorpusFolder) -> None:
    register = load_register(folder)
    check_erased(release, register)
    if withdrawn_in(folder, [release.manifest.version], register):
        refusal = f"v{release.manifest.version} holds a speaker who no longer consents, so it was not exported"
        raise AswatError("\n".join([refusal, *purge_notes(register, folder.root)]))
