"""The errors that are meant for users. Anything else that is raised is a bug."""


class AswatError(Exception):
    """A refusal or failure whose message says what is wrong and what to do about it."""


class Unusable(AswatError):
    """One recording can't be used. The build records why and goes on."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
