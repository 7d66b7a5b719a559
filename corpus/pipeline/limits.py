"""The checks that keep an unwatched build from publishing damage."""

from collections import Counter
from pathlib import Path

from corpus.audit.decisions import Decided
from corpus.pipeline.clips import Clip
from corpus.pipeline.consent import Withheld
from corpus.pipeline.ledger import EXCUSED
from corpus.release.folder import CorpusFolder
from corpus.release.provenance import read_provenance
from corpus.release.reader import Release
from schemas.errors import AswatError
from schemas.records import Notice
from schemas.sources import Limits


def check_rejections(
    rejected: list[Notice], doubts: list[Notice], published: int, limits: Limits, listing: Path
) -> None:
    """`doubts` are what ingest flagged in the sheets, which often explains the rejects."""
    if not published and not rejected:
        raise AswatError("no recordings were found in the sources, so nothing was published")
    counted = [notice for notice in rejected if notice.kind not in EXCUSED]
    if published and len(counted) <= limits.max_rejected_share * (len(counted) + published):
        return
    reasons = Counter(notice.kind for notice in rejected).most_common()
    example = (counted or rejected)[0]
    first_of_kind = {notice.kind: notice for notice in reversed(doubts)}
    hints = "".join(f"\nAlso: {notice.source}: {notice.detail}" for notice in first_of_kind.values())
    problem = (
        f"{len(counted)} of {len(counted) + published} files were rejected, which is past"
        f" limits.max_rejected_share ({limits.max_rejected_share:g})"
        if published
        else "every file was rejected"
    )
    raise AswatError(
        f"{problem}, so nothing was published.\nBy reason: {', '.join(f'{kind} {count}' for kind, count in reasons)}."
        f" For example, {example.source}: {example.detail}.\nAll are listed in {listing}{hints}"
    )


def check_shrinkage(clips: list[Clip], last: Release, folder: CorpusFolder, withheld: Withheld, limits: Limits) -> None:
    before = sum(split.seconds for split in last.manifest.splits.values())
    now = sum(clip.seconds for clip in clips)
    if now >= (1 - limits.max_shrink) * before - 0.01:
        return
    refusing = {speaker.name for speaker in withheld.refusing}
    decided = Decided(folder)
    for origin in read_provenance(folder.provenance(last.manifest.version)):
        if origin.speaker in refusing or withheld.reason(origin.stretch) or decided.rejects(origin):
            before -= origin.end - origin.start
    if now < (1 - limits.max_shrink) * before - 0.01:
        raise AswatError(
            f"the speech would shrink by {1 - now / before:.0%} since v{last.manifest.version}, which is past"
            f" limits.max_shrink ({limits.max_shrink:g}), so nothing was published. Check that every source is"
            " there; if the loss is meant, raise the limit for one build"
        )
