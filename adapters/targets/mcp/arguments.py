"""A tool's JSON schema as the argument model from which forms and the model's tools are made."""

import json
from collections.abc import Mapping
from typing import Any, Self

from jsonschema import Draft202012Validator
from jsonschema.exceptions import SchemaError, best_match
from jsonschema.validators import validator_for
from pydantic import RootModel, model_validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from okayed.adapters.targets.mcp.tools import Json, Tool, follow
from okayed.bot.domain.errors import key_path
from okayed.bot.domain.wording import clipped

ARGUMENT_CHARACTERS = 20_000
"""An approver has to be able to read them all."""
_OUTLINE_NODES = 500
_KEPT = {"title": str, "description": str, "format": str, "maxLength": int, "enum": list}


class ToolArguments(RootModel[Json]):
    """Takes anything, which is all that can be done before a tool's schema is known."""


def misfit(tool: Tool, arguments: Json) -> str | None:
    """Why the tool's own schema does not accept this call, if it does not."""
    try:
        if len(json.dumps(arguments, allow_nan=False, ensure_ascii=False)) > ARGUMENT_CHARACTERS:
            return f"the arguments are longer than {ARGUMENT_CHARACTERS:,} characters"
    except ValueError:
        return "a number is not finite"
    # Servers tend to ignore what they don't know, and the card would then promise too much.
    unknown = sorted(arguments.keys() - outline(tool.schema)["properties"].keys())
    if unknown and not tool.schema.get("additionalProperties"):
        return f"{clipped(unknown[0], 60)}: is not a known key"
    kind = validator_for(tool.schema, default=Draft202012Validator)
    try:
        kind.check_schema(tool.schema)
        # With an empty registry, an address in a $ref is never fetched.
        error = best_match(kind(tool.schema, registry=Registry()).iter_errors(arguments))
    except (SchemaError, Unresolvable, RecursionError):
        return f"the server's schema for {tool.name} can't be used"
    if error is None:
        return None
    where = key_path(list(error.absolute_path))
    return clipped(f"{where}: {error.message}" if where else error.message, 300)


def fixed_for(tool: Tool, fixed: Mapping[str, Any]) -> Json:
    """Those of the operator's fixed arguments that this tool takes."""
    takes = outline(tool.schema)["properties"]
    return {name: value for name, value in fixed.items() if name in takes}


def model_for(tool: Tool, fixed: Mapping[str, Any]) -> type[ToolArguments]:
    """Fixed arguments are neither offered nor accepted."""
    own, whole = fixed_for(tool, fixed), outline(tool.schema)
    offered = {
        "type": "object",
        "properties": {name: p for name, p in whole["properties"].items() if name not in own},
        "required": [name for name in whole["required"] if name not in own],
        "additionalProperties": bool(tool.schema.get("additionalProperties")),
    }

    class Model(ToolArguments):
        @model_validator(mode="after")
        def _fits(self) -> Self:
            if taken := sorted(self.root.keys() & fixed.keys()):
                raise ValueError(f"{taken[0]}: is fixed by the settings")
            if problem := misfit(tool, self.root | own):
                raise ValueError(problem)
            return self

        @classmethod
        def model_json_schema(cls, *_: Any, **__: Any) -> Json:
            return offered

    return Model


def outline(schema: Json) -> Json:
    """The schema's shape, in the plain dialect that pydantic writes and forms can read."""
    return {"properties": {}, "required": []} | _Outliner(schema).of(schema, ())


class _Outliner:
    def __init__(self, root: Json) -> None:
        self._root, self._room = root, _OUTLINE_NODES

    def of(self, node: Any, inside: tuple[str, ...]) -> Json:
        if not isinstance(node, dict):
            return {}
        self._room -= 1
        plain = self._referent(node.get("$ref"), inside)
        plain |= {key: node[key] for key, kind in _KEPT.items() if isinstance(node.get(key), kind)}
        plain |= {key: node[key] for key in ("const", "default") if key in node}
        plain |= _type_of(node.get("type"))
        if isinstance(variants := node.get("anyOf") or node.get("oneOf"), list):
            plain["anyOf"] = [self.of(variant, inside) for variant in variants]
        if isinstance(fields := node.get("properties"), dict):
            plain["properties"] = {name: self.of(field, inside) for name, field in fields.items()}
        if isinstance(required := node.get("required"), list):
            plain["required"] = [name for name in required if isinstance(name, str)]
        if item := self.of(node.get("items"), inside):
            # Wrapped, so that a form edits the list as JSON and not as lines of goods.
            plain["items"] = {"oneOf": [item]}
        return plain

    def _referent(self, reference: Any, inside: tuple[str, ...]) -> Json:
        """References can loop, or multiply without end, so both are cut short."""
        if not isinstance(reference, str) or reference in inside or self._room < 0:
            return {}
        try:
            node = follow({"#": self._root}, reference.replace("/", "."))
        except LookupError:
            return {}
        return self.of(node, (*inside, reference))


def _type_of(written: Any) -> Json:
    kinds = written if isinstance(written, list) else [written]
    kinds = [kind for kind in kinds if isinstance(kind, str)]
    if len(kinds) > 1:
        return {"anyOf": [{"type": kind} for kind in kinds]}
    return {"type": kinds[0]} if kinds else {}
