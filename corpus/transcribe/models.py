"""Finding a Whisper model, in a folder or on a hub, and making it ready to run."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from corpus.pretrained.files import model_cache, require, weights_digest
from schemas.errors import AswatError
from schemas.listening import Transcribe

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?")
_FOLDER = "folder:"
_GPU_WORKERS = 2  # one reads sound while the other decodes
_MEMORY_SHARE, _WORKER_BYTES, _BYTES_PER_STORED_BYTE = 0.7, 600e6, 2.4


def locate(model: str, base: Path) -> str:
    """A folder's absolute path, or else a hub's name. The functions below take one of these."""
    folder = (base / Path(model).expanduser()).absolute()
    if (folder / "config.json").is_file():
        return str(folder)
    if folder.exists() or not _HUB_NAME.fullmatch(model):
        raise AswatError(
            f"transcribe.model: {model} is neither a folder with a model's config.json nor a name on the hub, such as"
            " openai/whisper-small"
        )
    return model


def identity(model: str) -> str:
    """Stands for a model in keys and manifests: its name on the hub, or a digest of its files, never their path."""
    if not Path(model).is_absolute():
        return model
    files = (path for path in Path(model).iterdir() if path.suffix in (".json", ".bin", ".safetensors"))
    return _FOLDER + weights_digest(sorted(files))


def ready(model: str) -> Path:
    """The model's folder in CTranslate2's format.

    It is downloaded and converted once. From then on it works offline, and an update on the hub changes no corpus.
    """
    require("transcribe", "ctranslate2", "tokenizers", "rapidfuzz")
    if Path(model).is_absolute() and Path(model, "model.bin").is_file():
        return Path(model)
    target = model_cache() / "whisper" / quote(identity(model), safe="")
    if target.exists():
        return target
    if model.startswith(_FOLDER):
        raise AswatError("this release was transcribed with a model from a folder that is not here; name a model")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            _convert(model, target)
    return target


def uses_gpu(device: str) -> bool:
    import ctranslate2

    found = device != "cpu" and ctranslate2.get_cuda_device_count() > 0
    if device == "cuda" and not found:
        raise AswatError("transcribe.device is cuda, but no GPU was found; set it to auto or cpu")
    return found


def prepare_recogniser(settings: Transcribe) -> int:
    """Makes the model ready, and says how many workers may each hold a copy of it."""
    stored = (ready(settings.model) / "model.bin").stat().st_size
    if settings.workers:
        return settings.workers
    if uses_gpu(settings.device):
        return _GPU_WORKERS
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return max(1, int(_MEMORY_SHARE * memory / (_WORKER_BYTES + _BYTES_PER_STORED_BYTE * stored)))


def _convert(model: str, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        converted = Path(scratch, "model")
        done = subprocess.run(
            [sys.executable, "-P", "-m", "corpus.transcribe.convert", model, converted],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            why = (
                done.stderr.splitlines()[-1] if done.returncode == 1 else "its conversion was killed; is memory short?"
            )
            raise AswatError(f"transcribe.model: {model} can't be used: {why.rstrip('.')}. Finished work is kept")
        converted.rename(target)
