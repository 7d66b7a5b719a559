"""A package's verbs, each loaded with its dependencies when first used."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any


def lazy_verbs(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A module's `__getattr__`. `modules` says where in the package each verb is."""

    def load(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{modules[name]}"), name)

    return load
