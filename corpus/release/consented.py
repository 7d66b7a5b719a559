"""Whether a release may leave the corpus's folder, by a push or an export."""

from collections.abc import Iterable

import pyarrow.parquet as pq

from corpus.release.reader import Release
from schemas.errors import AswatError
from schemas.register import Register


def check_erased(release: Release, register: Register) -> None:
    for entry in register.forgotten:
        if not entry.erased:
            raise AswatError(
                f"the erasure of {entry.pseudonym} was interrupted; finish it with"
                f" `aswat forget {release.folder.parent} --speaker {entry.pseudonym} --yes`"
            )
    if release.manifest.erasures != len(register.forgotten):
        raise AswatError(
            f"{release.folder} and the register disagree on who was forgotten, as when only one of them is restored"
            " from a backup; it may hold a forgotten speaker"
        )


def withdrawn_in(releases: Iterable[Release], register: Register) -> dict[int, list[str]]:
    """The versions that hold speakers who no longer consent, with their pseudonyms."""
    withdrawn = {person.pseudonym for person in register.people if person.withdrawn}
    by_shard: dict[str, set[str]] = {}
    found = {}
    for release in releases if withdrawn else ():
        for shard in release.shards(augmented=False):
            if shard.sha256 not in by_shard:
                speakers = pq.read_table(release.folder / shard.path, columns=["speaker_id"])["speaker_id"]
                by_shard[shard.sha256] = withdrawn.intersection(speakers.to_pylist())
        if held := {name for shard in release.shards(augmented=False) for name in by_shard[shard.sha256]}:
            found[release.manifest.version] = sorted(held)
    return found
