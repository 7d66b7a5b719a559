"""Where models are kept, and how they are known. Nothing of a corpus is ever written there."""

import hashlib
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from schemas.errors import AswatError

_PROBES, _PROBE_BYTES = 256, 2**14


def model_cache() -> Path:
    """Under HF_HOME, so that a copy of the Hugging Face cache takes these along."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "aswat")


def require(purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise AswatError(f"{purpose} needs {' and '.join(missing)}: pip install 'aswat[transcribe]'")


def weights_digest(paths: Iterable[Path]) -> str:
    """Small files are read whole, and large ones in 256 places: every build asks, and training changes all weights."""
    digest = hashlib.sha256()
    for path in paths:
        size = path.stat().st_size
        digest.update(str(size).encode())
        with path.open("rb") as file:
            for offset in range(0, size, max(size // _PROBES, _PROBE_BYTES)):
                file.seek(offset)
                digest.update(file.read(_PROBE_BYTES))
    return digest.hexdigest()[:16]
