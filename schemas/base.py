"""What all sections of a recipe have in common."""

from pydantic import BaseModel, ConfigDict

ON, OFF = ("true", "yes", "on"), ("false", "no", "off")


class Section(BaseModel):
    """Frozen, and strict about keys, so that a misspelt one is an error and not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)
