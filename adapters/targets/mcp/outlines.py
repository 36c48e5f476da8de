"""Any JSON schema, reduced to the shape that forms and the model's tools can use."""

from typing import Any

from okayed.adapters.targets.mcp.tools import Json, follow

_OUTLINE_NODES = 500
_KEPT = {
    "title": str,
    "description": str,
    "format": str,
    "maxLength": int,
    "enum": list,
    "examples": list,
}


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
