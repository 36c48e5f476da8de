"""A tool's JSON schema as the argument model from which forms and the model's tools are made."""

import json
from collections.abc import Mapping
from typing import Any, Self

from jsonschema.exceptions import SchemaError, ValidationError, best_match
from pydantic import RootModel, model_validator
from referencing.exceptions import Unresolvable

from okayed.adapters.targets.mcp.outlines import outline
from okayed.adapters.targets.mcp.tools import Json, RemoteTool
from okayed.bot.domain.misfits import Misfit

ARGUMENT_CHARACTERS = 20_000
"""An approver has to be able to read them all."""


class ToolArguments(RootModel[Json]):
    """Takes anything, which is all that can be done before a tool's schema is known."""


def misfit(tool: RemoteTool, arguments: Json) -> Misfit | None:
    """Why the tool's own schema does not accept this call, if it does not."""
    for name, value in arguments.items():
        try:
            json.dumps(value, allow_nan=False)
        except ValueError:
            return Misfit([name], "type", "number", detail="a number is not finite")
    if len(json.dumps(arguments, ensure_ascii=False)) > ARGUMENT_CHARACTERS:
        most = f"{ARGUMENT_CHARACTERS:,} characters"
        return Misfit((), "said", f"it is longer than {most} in all. Shorten it")
    # Servers tend to ignore what they don't know, and the card would then promise too much.
    unknown = sorted(arguments.keys() - outline(tool.schema)["properties"].keys())
    if unknown and not tool.schema.get("additionalProperties"):
        return Misfit(unknown[:1], "additionalProperties")
    try:
        error = best_match(tool.validator.iter_errors(arguments))
    except (SchemaError, Unresolvable, RecursionError):
        unusable = f"the server's schema for {tool.name} can't be used. Tell an operator"
        return Misfit((), "said", unusable)
    return None if error is None else _broken_rule(error)


def _broken_rule(error: ValidationError) -> Misfit:
    path, rule = list(error.absolute_path), str(error.validator)
    limit: Any = error.validator_value
    if rule == "required" and isinstance(limit, list) and isinstance(error.instance, dict):
        path.append(next(name for name in limit if name not in error.instance))
    elif rule == "const":
        rule, limit = "enum", [limit]
    elif rule == "additionalProperties":
        rule, limit = "said", "it holds a name that is not known. Leave that out"
    elif rule in ("anyOf", "oneOf") and error.context:
        # An optional value is its type or null, and the type's rule is the one to tell.
        rules = [broken for broken in error.context if broken.validator_value != "null"]
        if len(rules) == 1:
            return _broken_rule(rules[0])
        if rules and all(broken.validator == "type" for broken in rules):
            rule, limit = (
                "type",
                [b.validator_value for b in rules if isinstance(b.validator_value, str)],
            )
    return Misfit(path, rule, limit, detail=error.message)


def fixed_for(tool: RemoteTool, fixed: Mapping[str, Any]) -> Json:
    """Those of the operator's fixed arguments that this tool takes."""
    takes = outline(tool.schema)["properties"]
    return {name: value for name, value in fixed.items() if name in takes}


def model_for(tool: RemoteTool, fixed: Mapping[str, Any]) -> type[ToolArguments]:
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
                raise Misfit(taken[:1], "additionalProperties", detail="is fixed by the settings")
            if problem := misfit(tool, self.root | own):
                raise problem
            return self

        @classmethod
        def model_json_schema(cls, *_: Any, **__: Any) -> Json:
            return offered

    return Model
