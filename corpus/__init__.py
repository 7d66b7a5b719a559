"""The Aswat library. It never imports Prefect, and each verb loads its own dependencies when first used."""

import os

from corpus.lazy import lazy_verbs

# Telemetry is off unless the user has set these themselves. Libraries read them on import.
for _switch in ("DO_NOT_TRACK", "ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ.setdefault(_switch, "1")

_VERBS = {
    "build": "pipeline.run",
    "diff": "release.diff",
    "export": "release.exports.exporting",
    "push": "release.hub.pushing",
    "report": "audit.report",
    "forget": "pipeline.forget",
    "prune": "release.history",
    "verify": "release.verify",
    "versions": "release.history",
    "stream": "release.reader",
}
__all__ = list(_VERBS)
__getattr__ = lazy_verbs(__name__, _VERBS)
