"""Whether a release may leave the corpus's folder, by a push or an export."""

from collections.abc import Iterable

from corpus.release.folder import CorpusFolder
from corpus.release.provenance import read_provenance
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


def withdrawn_in(folder: CorpusFolder, versions: Iterable[int], register: Register) -> dict[int, list[str]]:
    """The versions that hold speakers who no longer consent, with their pseudonyms."""
    withdrawn = {person.pseudonym for person in register.people if person.withdrawn}
    found = {}
    for version in versions if withdrawn else ():
        if held := withdrawn.intersection(origin.pseudonym for origin in read_provenance(folder.provenance(version))):
            found[version] = sorted(held)
    return found
