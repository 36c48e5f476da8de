"""JSON schemas cut down to what a model needs, since every call pays for every character."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from okayed.bot.domain.wording import clipped

_COPIED = ("type", "enum", "const", "format", "required")
_DESCRIPTION_CHARACTERS = 200

Json = dict[str, Any]


def schema_of(model: type[BaseModel]) -> Json:
    """Return a model's JSON schema without titles, references, nulls or bounds.

    Validation still enforces the whole model.
    """
    whole = model.model_json_schema()
    schema = _compact(whole, whole.get("$defs", {}))
    schema.pop("description", None)
    return {"properties": {}, **schema, "type": "object"}


def with_fields(
    schema: Json, fields: Mapping[str, Json], *, required: tuple[str, ...] = ()
) -> Json:
    return {
        **schema,
        "properties": {**schema["properties"], **fields},
        "required": [*schema.get("required", ()), *required],
    }


def _compact(node: Any, definitions: Json) -> Json:
    if not isinstance(node, dict):
        return {}
    schema = {key: node[key] for key in _COPIED if key in node}
    if reference := node.get("$ref"):
        # Leaving out the definition being expanded ends a recursive one.
        name = reference.rpartition("/")[2]
        others = {key: value for key, value in definitions.items() if key != name}
        schema |= _compact(definitions.get(name), others)
    if variants := node.get("anyOf") or node.get("oneOf"):
        schema |= _union([_compact(variant, definitions) for variant in variants])
    if "properties" in node:
        fields = node["properties"].items()
        schema["properties"] = {name: _compact(field, definitions) for name, field in fields}
    if "items" in node:
        schema["items"] = _compact(node["items"], definitions)
    if (more := node.get("additionalProperties", True)) is not True:
        schema["additionalProperties"] = more and _compact(more, definitions)
    if node.get("default"):
        schema["default"] = node["default"]
    if description := node.get("description"):
        schema["description"] = clipped(description, _DESCRIPTION_CHARACTERS)
    return schema


def _union(variants: list[Json]) -> Json:
    """Return the shortest schema for a choice between variants, leaving out null."""
    variants = [variant for variant in variants if variant != {"type": "null"}]
    if variants == [{"type": "number"}, {"type": "string"}]:
        # A Decimal, which stays exact only as text.
        return {"type": "string"}
    if len(variants) == 1:
        return variants[0]
    if variants and all(v.keys() == {"type"} and isinstance(v["type"], str) for v in variants):
        return {"type": [variant["type"] for variant in variants]}
    return {"anyOf": variants} if variants else {}
