"""Auditing a corpus's newest version. It only suggests: no clip is changed until a person decides."""

from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from corpus.audit.balance import balance
from corpus.audit.checks.reader import ClipReader
from corpus.audit.checks.sound import check_sound
from corpus.audit.checks.speakers import check_speakers
from corpus.audit.checks.texts import check_texts
from corpus.audit.decisions import Decided
from corpus.audit.edition import Edition
from corpus.audit.findings import load_audit, save_audit, standing
from corpus.audit.report import write_report
from corpus.pipeline.batches import Progress
from corpus.pipeline.store import Store
from corpus.release.folder import CorpusFolder
from corpus.release.notices import read_notices, write_notices
from corpus.transcribe.models import locate
from schemas.audit import Audit, Check, Finding
from schemas.errors import AswatError
from schemas.listening import GE2E, Transcribe
from schemas.records import Notice

_CERTAIN = ("conflicting_duplicate", "review_again")  # of the build's flags; they outrank any suspicion


def audit(
    path: str | Path, *, model: str | None = None, voice_model: str = GE2E, progress: Progress | None = None
) -> Audit:
    """Run every check, add the findings to flagged.csv, and write the report.

    `model` is a speech recogniser to use in place of the recipe's. Findings that a person has settled are left out.
    """
    folder = CorpusFolder.existing(path)
    named = Transcribe(model=locate(model, Path.cwd())) if model else None
    if voice_model != GE2E and not Path(voice_model).is_file():
        raise AswatError(f"there is no speaker encoder at {voice_model}; give an ONNX file, or {GE2E}")
    with folder.locked(), closing(Store(folder.private / "reports" / "cache")) as store:
        edition, decided, earlier = Edition(folder), Decided(folder), load_audit(folder)
        reader = ClipReader(edition, store, progress or (lambda step, done, total: None))
        in_recipe = edition.manifest.settings.get("transcribe")
        checks = [
            *check_sound(reader),
            check_texts(reader, named or (Transcribe(**in_recipe) if in_recipe else None)),
            *check_speakers(reader, voice_model),
        ]
        before = standing(earlier, edition.claim)

        def unsettled(check: Check) -> list[Finding]:
            """A check that could not run this time leaves its earlier findings standing."""
            found = [f for f in before if f.kind == check.kind] if check.status == "skipped" else check.findings
            found = [f for f in found if not decided.settles(edition.by_id[f.claims[0].clip].origin, f.kind)]
            return sorted(found, key=lambda finding: -finding.suspicion)

        checks = [replace(check, findings=unsettled(check)) for check in checks]
        result = Audit(edition.manifest.version, checks, balance(edition.clips).advice)
        save_audit(folder, result)
        flags = [
            Notice(edition.by_id[finding.claims[0].clip].place, finding.kind, finding.detail)
            for finding in standing(result, edition.claim)
        ]
        kinds = {check.kind for check in checks}
        flags += [flag for flag in read_notices(folder.flagged) if flag.kind not in kinds]
        write_notices(folder.flagged, "flag", sorted(flags, key=lambda flag: flag.kind not in _CERTAIN))
        write_report(folder)
        return result
