"""Import this before Prefect, which reads its settings once. Whatever the user has set is left as it is."""

import os

import corpus  # noqa: F401 (turns off the other libraries' telemetry)

_DEFAULTS = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "true",
    # The first start makes Prefect's database, which takes longer than the default allows.
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "300",
    # Logs still reach the server and its UI; the terminal is for our own messages.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
}
for _name, _value in _DEFAULTS.items():
    os.environ.setdefault(_name, _value)
