"""The plan step: all that a build depends on, and a fingerprint of it. It decodes no audio."""

from dataclasses import dataclass
from pathlib import Path

from corpus.ingest.plan import make_plan
from corpus.ingest.sources.listing import list_folder
from corpus.pipeline.batches import Progress
from corpus.pipeline.contents import Content, read_contents
from corpus.pipeline.keys import ALL_CODE, analysis_version, code_version, copies_version, key_of
from corpus.pipeline.ledger import Ledger
from corpus.pipeline.listening.models import models_version
from corpus.pipeline.store import Store
from corpus.text.lexicon import Lexicon, read_lexicon
from corpus.text.prepared import text_version
from schemas.errors import AswatError, Unusable
from schemas.processing import Augment, Augmentation, Bank
from schemas.recipe import Recipe
from schemas.records import Recording, Speaker


@dataclass(frozen=True)
class Survey:
    recordings: list[tuple[Recording, Content]]
    ledger: Ledger
    speakers: set[Speaker]  # everybody who is named, whether or not they will be published
    lexicon: Lexicon | None
    augmentation: Augmentation | None
    fingerprint: str


def survey(recipe: Recipe, base: Path, out: Path, store: Store, progress: Progress) -> Survey:
    lexicon = read_lexicon(base / Path(recipe.lexicon).expanduser()) if recipe.lexicon else None
    augment = recipe.augment or Augment()
    noises = _sound_files(base, augment.noise.path if augment.noise else None, "augment.noise.path")
    rooms = _sound_files(base, augment.rooms, "augment.rooms")
    plan = make_plan(recipe, base, out)
    contents = read_contents([*(recording.path for recording in plan.recordings), *noises, *rooms], store, progress)

    ledger, recordings = Ledger(plan), []
    for recording in plan.recordings:
        content = contents[recording.path]
        if isinstance(content, Content):
            recordings.append((recording, content))
        else:
            ledger.drop(recording.source, content.reason, content.detail)
    augmentation = None
    if augment.makes_copies:
        augmentation = Augmentation(augment, _bank(noises, contents), _bank(rooms, contents), recipe.seed)
    return Survey(
        recordings,
        ledger,
        {u.speaker for recording in plan.recordings for u in recording.utterances if u.speaker},
        lexicon,
        augmentation,
        key_of(
            recipe,
            repr(plan),  # which, unlike an encoder, takes file names that are not valid text
            [content.sha256 if isinstance(content, Content) else None for content in contents.values()],
            lexicon and lexicon.fingerprint,
            models_version(recipe),
            (analysis_version(), copies_version(augment), text_version(), code_version(ALL_CODE)),
        ),
    )


def _sound_files(base: Path, setting: str | None, name: str) -> list[str]:
    if not setting:
        return []
    path = (base / Path(setting).expanduser()).absolute()
    found = [str(path)] if path.is_file() else list(list_folder(path).audio.values())
    if not found:
        raise AswatError(f"{name}: there is no sound file at {path}")
    return found


def _bank(paths: list[str], contents: dict[str, Content | Unusable]) -> Bank:
    files = {}
    for path in paths:
        content = contents[path]
        if isinstance(content, Unusable):
            raise AswatError(f"{path} can't be used for augmentation: {content}")
        files[content.recording_id] = path
    return tuple(sorted(files.items()))
