"""A build from its plan to its release: analyse, assign, render, text, pack, publish."""

from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version as installed_version
from pathlib import Path

from corpus.audit.losses import hours_by_reason
from corpus.ingest.sources.erasing import erase_copies
from corpus.pipeline.analyse import analyse
from corpus.pipeline.assign import assign, known_speaker
from corpus.pipeline.batches import Batches
from corpus.pipeline.clips import Clip
from corpus.pipeline.consent import Withheld, mark_withdrawals
from corpus.pipeline.ledger import Ledger
from corpus.pipeline.limits import check_rejections, check_shrinkage
from corpus.pipeline.pack import Entry, pack
from corpus.pipeline.render import render
from corpus.pipeline.rows import describe, is_withheld, metadata_row, origin_of, published_speaker_ids
from corpus.pipeline.screen import screen
from corpus.pipeline.sounds import SoundIndex
from corpus.pipeline.store import Store
from corpus.pipeline.survey import Survey
from corpus.pipeline.takes import select_takes
from corpus.pipeline.traces import note_unpublished
from corpus.pipeline.words import prepare_words
from corpus.release.folder import CorpusFolder
from corpus.release.notices import write_notices
from corpus.release.provenance import write_provenance
from corpus.release.publish import is_same_release, stage
from corpus.release.reader import Release, open_release
from corpus.speakers.register import index_labels, save_register
from schemas.manifest import Description, Manifest, Shard
from schemas.recipe import Recipe
from schemas.register import Assignment, Register
from schemas.summary import Summary
from schemas.tables import release_schema


def run_steps(
    recipe: Recipe,
    survey: Survey,
    folder: CorpusFolder,
    register: Register,
    store: Store,
    batches: Batches,
    resplit: bool,
) -> Summary:
    ledger = survey.ledger
    last = open_release(folder.latest) if folder.versions() else None
    withheld = Withheld(survey.recordings, register)
    takes = select_takes(survey.recordings, withheld, ledger)
    erase_copies(folder.root, (r.path for r, _ in survey.recordings if withheld.is_forgotten_alone(r)))
    mark_withdrawals(register, withheld.refusing, {u.speaker for take in takes for u in take.utterances if u.speaker})
    if last:
        save_register(folder, register)  # a purge is owed even if this build goes on to fail
    if resplit:
        register.assignment = Assignment()

    def check(clips: list[Clip]) -> None:
        published = {clip.source for clip in clips}
        rejected = ledger.rejected_files(published)
        write_notices(folder.rejected, "reason", rejected + ledger.rejected_parts(published))
        write_notices(folder.flagged, "flag", ledger.flags())
        note_unpublished(
            store, (recording for recording, _ in survey.recordings if recording.source not in published), register
        )
        check_rejections(rejected, ledger.plan.flagged, len(published), recipe.limits, folder.rejected)
        if last:
            check_shrinkage(clips, last, folder, withheld, recipe.limits)

    clips, seconds_in = analyse(takes, recipe, store, batches, ledger)
    clips = screen(clips, recipe, folder, register, ledger)
    clips = assign(clips, recipe, register, survey.speakers, ledger)
    check(clips)  # before the costly step
    index = SoundIndex(store, folder.cache, last)
    rendered = render(clips, recipe.audio, survey.augmentation, index, batches, ledger)
    if len(rendered) < len(clips):
        clips = [clip for clip, _ in rendered]
        check(clips)
    words = prepare_words(clips, survey.lexicon, store, batches)

    labels = index_labels(register, (clip.utterance.label for clip in clips if clip.utterance.label))
    speaker_ids = published_speaker_ids(clips, recipe.privacy.original_ids)
    entries = []
    for clip, keys in rendered:
        row = metadata_row(clip, words.get(clip.id), labels, speaker_ids, recipe)
        entries += [(clip.split, key is keys.copies, Entry(index[key], row)) for key in keys if key]
    description = describe(recipe, survey.augmentation, register, clips)
    files = pack(entries, release_schema(description), index, batches)

    intact = last and len(index.released) == len(last.manifest.shards)
    unchanged = last if last and intact and is_same_release(last.manifest, description, list(files)) else None
    manifest = _publish(folder, register, description, files, clips, unchanged)
    index.tidy({path.name for path in files.values()}, {Path(shard.path).name for shard in manifest.shards})
    return _summarise(manifest, not unchanged, folder, clips, seconds_in, ledger, recipe)


def _publish(
    folder: CorpusFolder,
    register: Register,
    description: Description,
    files: dict[Shard, Path],
    clips: list[Clip],
    unchanged: Release | None,
) -> Manifest:
    """What a release depends on is written before it, so a build that dies in between leaves nothing wrong."""
    register.last_version = max([register.last_version, *folder.versions()])
    version = unchanged.manifest.version if unchanged else register.last_version + 1
    write_provenance(folder.provenance(version), map(origin_of, clips))  # files may have moved, if nothing else
    save_register(folder, register)
    if unchanged:
        return unchanged.manifest
    manifest = Manifest(
        **dict(description),
        version=version,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        aswat_version=installed_version("aswat"),
        splits={},
        shards=[],
        erasures=len(register.forgotten),
    )
    manifest = stage(folder.work / "release", manifest, files)
    folder.install(folder.work / "release", version)
    register.last_version = version
    save_register(folder, register)
    return manifest


def _summarise(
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
        notes.append(f"There is too little to fill every split, so this one is left out: {', '.join(empty)}.")
    elif not recipe.splits.listed:
        total = sum(split.seconds for split in manifest.splits.values())
        if any(abs(manifest.splits[split].seconds / total - share) > 0.05 for split, share in shares.items()):
            notes.append(
                "The splits are over 5 points off the asked shares: speakers aren't divided, and keep their split"
                " until a build with --resplit."
            )
    return notes
