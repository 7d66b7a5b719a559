"""A build from its plan to its release: analyse, assign, render, text, pack, publish."""

from datetime import UTC, datetime
from importlib.metadata import version as installed_version
from pathlib import Path

from corpus.ingest.sources.erasing import erase_copies
from corpus.pipeline.analyse import analyse
from corpus.pipeline.assign import assign
from corpus.pipeline.batches import Batches
from corpus.pipeline.clips import Clip
from corpus.pipeline.consent import Withheld, mark_withdrawals
from corpus.pipeline.limits import check_rejections, check_shrinkage
from corpus.pipeline.metadata import describe, metadata_row, origin_of, published_speaker_ids
from corpus.pipeline.pack import Entry, pack
from corpus.pipeline.render import render
from corpus.pipeline.screen import screen
from corpus.pipeline.sound_index import SoundIndex
from corpus.pipeline.store import Store
from corpus.pipeline.summarise import summarise
from corpus.pipeline.survey import Survey
from corpus.pipeline.takes import select_takes
from corpus.pipeline.texts import prepare_words
from corpus.pipeline.traces import note_unpublished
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
    return summarise(manifest, not unchanged, folder, clips, seconds_in, ledger, recipe)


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
