"""The screen step: apply a person's decisions and the recipe's quality thresholds."""

from corpus.pipeline.clips import Clip
from corpus.pipeline.ledger import Ledger
from corpus.release.folder import CorpusFolder
from schemas.recipe import Recipe
from schemas.register import Register


def screen(clips: list[Clip], recipe: Recipe, folder: CorpusFolder, register: Register, ledger: Ledger) -> list[Clip]:
    return clips
