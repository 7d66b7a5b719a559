"""The recipe's JSON Schema, which is published as recipe.schema.json."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from schemas.recipe import Recipe


class _AsEditorsReadYaml(GenerateJsonSchema):
    """An editor takes an unquoted 007 or true for a number or a boolean. Aswat reads them as text, so both are fine."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}


def recipe_schema() -> str:
    schema = Recipe.model_json_schema(schema_generator=_AsEditorsReadYaml)
    sources = schema["properties"]["sources"]
    sources["items"] = {"anyOf": [sources["items"], {"type": "string"}]}  # a bare path
    schema["properties"]["augment"]["anyOf"].append({"const": True})
    return json.dumps({"$schema": _AsEditorsReadYaml.schema_dialect, **schema}, indent=2, ensure_ascii=False)
