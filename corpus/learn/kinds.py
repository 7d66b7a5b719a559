"""Finding the file of a kind of network or acoustic model. Each loads libraries that the others don't need."""

import importlib
from types import ModuleType

from corpus.learn.extra import needing_the_extra
from schemas.base import Section
from schemas.experiment_models import Network
from schemas.experiment_transcribers import Acoustic


def module_of(choice: Network | Acoustic) -> ModuleType:
    package = "networks" if isinstance(choice, Network) else "acoustic"
    with needing_the_extra():
        return importlib.import_module(f"corpus.learn.{package}.{choice.kind}")


def settings_of(choice: Network | Acoustic) -> Section:
    return module_of(choice).Settings.model_validate(choice.model_extra)
