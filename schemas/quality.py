"""The part of a recipe that says which clips are too poor to publish."""

from schemas.base import Section


class Quality(Section):
    """Thresholds on each clip's measurements."""
