"""What a build tells its user: the counts, and notes on what they might not expect."""

from collections import Counter

from corpus.audit.losses import hours_by_reason
from corpus.pipeline.assign import known_speaker
from corpus.pipeline.clips import Clip
from corpus.pipeline.ledger import Ledger
from corpus.pipeline.metadata import is_withheld
from corpus.release.folder import CorpusFolder
from schemas.manifest import Manifest
from schemas.recipe import Recipe
from schemas.summary import Summary


def summarise(
    manifest: Manifest,
    changed: bool,
    folder: CorpusFolder,
    clips: list[Clip],
    seconds_in: float,
    ledger: Ledger,
    recipe: Recipe,
) -> Summary:
    published = {clip.source for clip in clips}
    rejected = ledger.rejected_files(published)
    left_out = rejected + ledger.rejected_parts(published)
    return Summary(
        name=manifest.name,
        version=manifest.version,
        changed=changed,
        path=str(folder.latest),
        files_found=ledger.files_found,
        files_published=len(published),
        files_rejected=len(rejected),
        hours_in=round(seconds_in / 3600, 6),
        hours_out=round(sum(split.seconds for split in manifest.splits.values()) / 3600, 6),
        hours_rejected=hours_by_reason(left_out, ledger.decoded),
        clips=len(clips),
        copies=sum(split.copies for split in manifest.splits.values()),
        speakers=len({clip.pseudonym for clip in clips} - {None}),
        splits=manifest.splits,
        rejects=dict(Counter(notice.kind for notice in left_out).most_common()),
        flags=dict(Counter(notice.kind for notice in ledger.flags()).most_common()),
        notes=_split_notes(manifest, clips, recipe) + _draft_notes(clips, folder),
    )


def _draft_notes(clips: list[Clip], folder: CorpusFolder) -> list[str]:
    held = sum(is_withheld(clip) for clip in clips if clip.utterance.text)
    advice = f"have no text until a person confirms their drafts: run `aswat review {folder.root}`, then build."
    return [f"In validation and test, {held:,} clips {advice}"] if held else []


def _split_notes(manifest: Manifest, clips: list[Clip], recipe: Recipe) -> list[str]:
    notes, shares = [], recipe.splits.shares
    if manifest.split_by == "recording" and len(shares) > 1:
        known = "Too few speakers are" if any(map(known_speaker, clips)) else "No speakers are"
        notes.append(f"{known} known, so the splits are by recording: one voice may be in both train and test.")
    elif any(not known_speaker(clip) and clip.split != "train" for clip in clips):
        notes.append("Clips of unknown speakers are split by recording: their voices may be in both train and test.")
    if empty := [split for split in shares if split not in manifest.splits]:
        note = f"There is too little to fill every split, so this one is left out: {', '.join(empty)}."
        if not recipe.splits.listed and manifest.version > 1:
            note += " Speech that an earlier version had in train stays there, unless you build with --resplit."
        notes.append(note)
    elif not recipe.splits.listed:
        total = sum(split.seconds for split in manifest.splits.values())
        if any(abs(manifest.splits[split].seconds / total - share) > 0.05 for split, share in shares.items()):
            notes.append(
                "The splits are over 5 points off the asked shares: speakers aren't divided, and keep their split"
                " until a build with --resplit."
            )
    return notes
