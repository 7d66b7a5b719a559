"""Trying a call to the hub again while its fault may pass, and explaining it when it won't."""

import time
from collections.abc import Callable, Iterator
from typing import TypeVar

import httpx2
from huggingface_hub import constants, get_session
from huggingface_hub.errors import HfHubHTTPError

from schemas.errors import AswatError

Result = TypeVar("Result")

DELAYS_SECONDS = (1.0, 2.0, 4.0, 8.0, 16.0)
TIMEOUT_SECONDS = 120.0  # of silence; the client's default is to wait for ever
_LONGEST_WAIT_SECONDS = 600
_PASSING = {408, 412, 429, 500, 502, 503, 504}  # 412: somebody committed after we looked
_ADVICE = {
    401: "Log in with `hf auth login`, or set HF_TOKEN to a token that may write.",
    403: "Check that the token may write to this repository.",
}


def patiently(action: str, attempt: Callable[[], Result]) -> Result:
    """`attempt` must be safe to repeat: a call whose answer was lost may have taken effect."""
    delays = iter(DELAYS_SECONDS)
    while True:
        session = get_session()
        usual, session.timeout = session.timeout, httpx2.Timeout(TIMEOUT_SECONDS)
        try:
            return attempt()
        except Exception as error:
            fault = next((cause for cause in _causes(error) if isinstance(cause, _FAULTS)), None)
            if fault is None:
                raise
            response = fault.response if isinstance(fault, HfHubHTTPError) else None
            if response is not None and response.status_code not in _PASSING:
                advice = _ADVICE.get(response.status_code, "")
                raise AswatError(f"could not {action}: {_described(fault)}. {advice}".strip()) from error
            if (delay := next(delays, None)) is None:
                raise AswatError(
                    f"could not {action}: {_described(fault)}. Push again to go on from where this stopped"
                ) from error
            asked = response.headers.get("Retry-After", "") if response is not None else ""
            time.sleep(max(delay, min(int(asked), _LONGEST_WAIT_SECONDS) if asked.isdecimal() else 0))
        finally:
            session.timeout = usual


_FAULTS = (HfHubHTTPError, httpx2.TransportError, ConnectionError)  # the last is how Xet's transfers fail


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _described(fault: BaseException) -> str:
    if isinstance(fault, HfHubHTTPError):
        reason = fault.server_message or fault.response.reason_phrase
        return f"{constants.ENDPOINT} answered {fault.response.status_code} ({reason})"
    return f"{constants.ENDPOINT} did not answer ({str(fault) or type(fault).__name__})"
