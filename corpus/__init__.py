"""The Aswat library. It never imports Prefect, and each verb loads its own dependencies when first used."""

import importlib
import os
from typing import Any

# Telemetry is off unless the user has set these themselves. Libraries read them on import.
for _switch in ("DO_NOT_TRACK", "ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ.setdefault(_switch, "1")

_VERBS = {
    "build": "corpus.pipeline.run",
    "diff": "corpus.release.diff",
    "export": "corpus.release.exports.exporting",
    "push": "corpus.release.hub.pushing",
    "report": "corpus.audit.report",
    "forget": "corpus.pipeline.forget",
    "prune": "corpus.release.history",
    "verify": "corpus.release.verify",
    "versions": "corpus.release.history",
    "stream": "corpus.release.reader",
}
__all__ = list(_VERBS)


def __getattr__(name: str) -> Any:
    if name not in _VERBS:
        raise AttributeError(f"module 'corpus' has no attribute {name!r}")
    return getattr(importlib.import_module(_VERBS[name]), name)
