"""Experiments by name from the catalog, or from a user's YAML file, with changes applied."""

import json
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError, create_model

from corpus.ingest.decoding import read_text
from corpus.ingest.recipes.errors import explain, suggestion
from corpus.learn import kinds
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.experiment import Experiment
from schemas.experiment_transcribers import UNITS

CATALOG = Path(str(files("catalog") / "experiments"))
DEFAULT_TRANSCRIBER = "ctc"
_IN_THE_VOICE = ("gender", "age_group", "speaker_id")
_IN_THE_CHANNEL = ("condition", "environment", "device", "subset")


def experiment_names() -> list[str]:
    return sorted(path.stem for path in CATALOG.glob("*.yaml"))


def experiment_descriptions() -> dict[str, str]:
    return {name: _read(name, Path(), ())["description"] for name in experiment_names()}


def load_experiment(
    model: str = "default",
    *,
    target: str | None = None,
    protocol: str | None = None,
    changes: Iterable[str] = (),
    corpus: str | Path | None = None,
) -> Experiment:
    """`protocol` may be `paper`, for that of the model's paper. A change reads `training.epochs=5`.

    The default model is a transcriber if the target is one's, or if `corpus` has no labels to tell apart.
    """
    if model == "default" and (target in UNITS or (corpus and not target and not open_release(corpus).manifest.labels)):
        model = DEFAULT_TRANSCRIBER
    content = _read(model, Path(), ())
    if protocol == "paper":
        if not content.get("paper"):
            raise AswatError(f"{model} comes from no paper, so it has no --protocol paper")
        content["protocol"] = content["paper"].get("protocol")
    elif protocol:
        content = _merged(content, {"protocol": {"name": protocol}})
    content["target"] = target or content.get("target", "letters" if "acoustic" in content else "label")
    return completed(_changed(_merged(content, _sparing(content["target"])), changes, model), model)


def completed(experiment: Experiment, origin: str) -> Experiment:
    """With its network's or acoustic model's own settings checked, and their defaults written out."""
    section, choice = ("network", experiment.network) if experiment.network else ("acoustic", experiment.acoustic)
    if not choice:
        return experiment
    field: dict[str, Any] = {section: (kinds.module_of(choice).Settings, ...)}
    content = {section: choice.model_extra}
    own: type[BaseModel] = create_model("Own", **field)
    try:
        checked = own.model_validate(content)
    except ValidationError as error:
        raise _refusal(error, content, create_model("Whole", __base__=Experiment, **field), origin) from error
    written = json.loads(checked.model_dump_json())[section]  # as run.json will hold them, so that the two are equal
    return experiment.model_copy(update={section: choice.model_validate({"kind": choice.kind} | written)})


def redecoded(experiment: Experiment, changes: Iterable[str]) -> Experiment:
    """A trained run's experiment with another language model or decoder, which need no training of the run."""
    changed = _changed(experiment.model_dump(mode="json"), changes, experiment.name)
    if changed.model_copy(update={"language": experiment.language, "decoding": experiment.decoding}) != experiment:
        raise AswatError("only language.* and decoding.* can be changed after training")
    return changed


def _changed(content: dict[str, Any], changes: Iterable[str], model: str) -> Experiment:
    for change in changes:
        keys, equals, text = change.partition("=")
        if not equals:
            raise AswatError(f"--set takes KEY=VALUE, such as training.epochs=5, not {change}")
        value = _parse(text, change)
        for key in reversed(keys.strip().split(".")):
            value = {key: value}
        content = _merged(content, value)
    try:
        return Experiment.model_validate(content)
    except ValidationError as error:
        raise _refusal(error, content, Experiment, model) from error


def _refusal(error: ValidationError, content: dict[str, Any], schema: type[BaseModel], origin: str) -> AswatError:
    return AswatError("\n".join(f"{origin}: {problem}" for problem in explain(error, content, schema)))


def _sparing(target: str) -> dict[str, Any]:
    """Switch off whatever would hide the very thing that is to be predicted."""
    if target in _IN_THE_VOICE:
        return {"training": {"perturb": {"frequency": 0, "harmonics": 0}}}
    if target in _IN_THE_CHANNEL:
        return {
            "training": {"normalise": "corpus", "perturb": {"colour": 0, "muffle": 0, "echo": 0, "min_snr_db": None}}
        }
    return {}


def _read(model: str, beside: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    path = (CATALOG / f"{model}.yaml" if model in experiment_names() else beside / model).resolve()
    if not path.is_file():
        raise AswatError(f"{model} is neither a model nor a YAML file; {suggestion(model, experiment_names())}")
    if path in extending:
        raise AswatError(f"{path} extends itself")
    content = _parse(read_text(path), model)
    if not isinstance(content, dict):
        raise AswatError(f"{model} is not an experiment; start it with `extends: default`")
    _anchor_paths(content, path.parent)
    parent = _read(str(content.pop("extends")), path.parent, (*extending, path)) if "extends" in content else {}
    return _merged(parent, {"name": path.stem} | content)


def _anchor_paths(content: dict[str, Any], folder: Path) -> None:
    """Files that an experiment names lie beside it, as a recipe's do."""

    def anchored(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(anchored, value))
        return str(folder / value) if isinstance(value, str) and (folder / value).exists() else value

    for section, keys in (("language", ("text", "vocabulary", "arpa")), ("acoustic", ("model",))):
        if isinstance(settings := content.get(section), dict):
            settings.update({key: anchored(settings[key]) for key in keys if key in settings})


def _parse(text: str, origin: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise AswatError(f"{origin} is not valid YAML: {error}") from error


def _merged(base: Any, change: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(change, dict):
        return change
    return base | {key: _merged(base.get(key), value) for key, value in change.items()}
