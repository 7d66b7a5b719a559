"""Keys of cached work: what went in, the settings, and the code and models that did it."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

import corpus
from schemas.processing import Augment

ALL_CODE = "**"
_encoder = msgspec.msgpack.Encoder(enc_hook=lambda model: model.model_dump())


def key_of(*parts: object) -> str:
    return hashlib.sha256(_encoder.encode(parts)).hexdigest()[:32]


@cache
def code_version(*folders: str, libraries: tuple[str, ...] = ()) -> str:
    """A digest of the modules in these folders of `corpus`, so that nobody has to remember to raise a number."""
    root = Path(corpus.__file__).parent
    modules = [path for folder in folders for path in sorted(root.glob(f"{folder}/*.py"))]
    return key_of([path.read_bytes() for path in modules], [version(library) for library in libraries])


def analysis_version() -> str:
    return code_version("audio", libraries=("av", "noisereduce", "silero-vad", "soundfile", "soxr", "webrtcvad-wheels"))


def copies_version(settings: Augment) -> str:
    return code_version("audio/augment", *["features"] * settings.electrolarynx, libraries=("librosa",))
