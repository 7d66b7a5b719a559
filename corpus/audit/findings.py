"""The last audit's findings, which stay in flagged.csv from build to build for as long as they hold."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from corpus.files import write_whole
from corpus.release.folder import CorpusFolder
from schemas.audit import Audit, Claim, Finding


def _path(folder: CorpusFolder) -> Path:
    return folder.private / "reports" / "audit.json"


def save_audit(folder: CorpusFolder, audit: Audit) -> None:
    write_whole(_path(folder), msgspec.json.format(msgspec.json.encode(audit), indent=1))


def load_audit(folder: CorpusFolder) -> Audit | None:
    try:
        return msgspec.json.decode(_path(folder).read_bytes(), type=Audit)
    except (FileNotFoundError, msgspec.DecodeError):  # the next audit writes it anew
        return None


def standing(audit: Audit | None, now: Callable[[str], Claim | None]) -> list[Finding]:
    """Most suspicious first. `now` gives all that is said of a clip today, or None if it is gone."""

    def holds(claim: Claim) -> bool:
        current = now(claim.clip)
        return current is not None and all(
            getattr(claim, name) in (None, getattr(current, name)) for name in ("label", "text", "speaker")
        )

    findings = (finding for check in (audit.checks if audit else ()) for finding in check.findings)
    return sorted((f for f in findings if all(map(holds, f.claims))), key=lambda finding: -finding.suspicion)
