"""The models that a recipe names: where they are, and what stands for them in keys and in the manifest."""

from pathlib import Path
from typing import Any

from corpus.pipeline.keys import code_version, key_of
from corpus.pretrained.files import weights_digest
from corpus.transcribe.models import identity, locate
from schemas.errors import AswatError
from schemas.listening import GE2E
from schemas.recipe import Recipe


def with_models_located(recipe: Recipe, base: Path) -> Recipe:
    """The recipe with absolute paths for its models, so that workers find them."""
    located: dict[str, Any] = {}
    if recipe.transcribe:
        located["transcribe"] = recipe.transcribe.model_copy(update={"model": locate(recipe.transcribe.model, base)})
    if recipe.voices and recipe.voices.model != GE2E:
        path = (base / Path(recipe.voices.model).expanduser()).absolute()
        if not path.is_file():
            raise AswatError(f"voices.model: there is no file at {path}; give an ONNX speaker encoder, or {GE2E}")
        located["voices"] = recipe.voices.model_copy(update={"model": str(path)})
    if not recipe.transcribe and any(source.segment == "prompts" for source in recipe.sources):
        raise AswatError("segment: prompts needs a speech recogniser; add a `transcribe` section to the recipe")
    return recipe.model_copy(update=located)


def published_settings(recipe: Recipe) -> dict[str, dict[str, Any]]:
    """The sections that the recipe has, without paths or what only suits this machine."""
    settings = {}
    if transcribe := recipe.transcribe:
        settings["transcribe"] = transcribe.model_dump(exclude={"device", "workers"}) | {
            "model": identity(transcribe.model)
        }
    if voices := recipe.voices:
        model = GE2E if voices.model == GE2E else f"onnx:{weights_digest([Path(voices.model)])}"
        settings["voices"] = voices.model_dump() | {"model": model}
    return settings


def models_version(recipe: Recipe) -> str:
    settings = published_settings(recipe)
    return key_of(settings, code_version("pretrained", "transcribe", "transcribe/align", "voices")) if settings else ""
