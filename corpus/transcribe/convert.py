"""Downloading a Whisper model and converting it to CTranslate2.

It runs as a process of its own, which takes torch's memory and the libraries' chatter with it when it ends.
"""

import json
import shutil
import sys
from pathlib import Path

from corpus.pretrained.files import require
from schemas.errors import AswatError


def fetch_and_convert(model: str, target: Path) -> None:
    source = Path(model) if Path(model).is_absolute() else _download(model)
    if (source / "model.bin").is_file():  # converted already
        shutil.copytree(source, target)
        return
    config = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") != "whisper":
        raise AswatError(f"it is a {config.get('model_type')} model, not a Whisper")
    require("converting it", "transformers", "torch")
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoTokenizer

    # Half precision is what a GPU runs. A CPU makes its int8 weights from these when it loads them.
    TransformersConverter(str(source)).convert(str(target), quantization="float16")
    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(target / "tokenizer.json"))


def _download(model: str) -> Path:
    from huggingface_hub import errors, snapshot_download

    name, _, revision = model.partition("@")
    try:
        # A repository often has its weights in several formats, and one is enough.
        for weights in ("model.safetensors", "model-*.safetensors", "model.bin", "pytorch_model*.bin"):
            wanted = ["*.json", "*.txt", weights]
            folder = Path(
                snapshot_download(name, revision=revision or None, allow_patterns=wanted, ignore_patterns="*/*")
            )
            if any(folder.glob(weights)):
                return folder
    except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError) as error:
        answer = getattr(error, "response", getattr(error.__cause__, "response", None))
        if answer is not None and answer.status_code in (401, 403, 404):
            raise AswatError(
                "no folder has that name, and the hub has no such model or keeps it from you. Check the name, or log"
                " in with `hf auth login`"
            ) from error
        raise AswatError(
            "it has not been downloaded yet, and the hub can't be reached. Try again with a network, or name a folder"
            " that holds the model"
        ) from error
    raise AswatError("its repository holds no Whisper weights")


if __name__ == "__main__":
    try:
        fetch_and_convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # a damaged or foreign model makes these libraries raise anything
        sys.exit(" ".join(str(error).split()) or type(error).__name__)
