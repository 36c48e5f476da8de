"""A type's JSON schema as one line for each field, without class names, modules or docstrings."""

import json

from pydantic import TypeAdapter

PROSE = {"title", "description", "examples", "discriminator", "default"}
STRUCTURE = {"properties", "required", "items", "prefixItems", "additionalProperties", "enum"}
STRUCTURE |= {"propertyNames", "$defs"}


def outline(name, kind):
    """Return lines such as `status.undone_by: default ""`, one for each fact about a field.

    A path has `[]` for a list's items, `{}` for a mapping's values, and `<note>` for the member of
    a union that has that tag.
    """
    schema = TypeAdapter(kind).json_schema()
    return set(_facts(name, schema, schema.get("$defs", {}), ()))


def _facts(path, node, definitions, enclosing):
    if reference := node.get("$ref"):
        name = reference.rpartition("/")[2]
        if name in enclosing:
            yield f"{path}: recursive"
        else:
            yield from _facts(path, definitions[name], definitions, (*enclosing, name))
        return
    if members := node.get("anyOf") or node.get("oneOf"):
        for member in members:
            yield from _facts(path, member, definitions, enclosing)
        return
    fields = node.get("properties", {})
    path += "".join(f"<{field['const']}>" for field in fields.values() if "const" in field)
    limits = sorted(node.keys() - PROSE - STRUCTURE - {"type"})
    words = [node.get("type", "any"), *(f"{key}={json.dumps(node[key])}" for key in limits)]
    yield f"{path}: {' '.join(words)}"
    yield from (f"{path}: may be {json.dumps(value)}" for value in node.get("enum", ()))
    for name, field in fields.items():
        if name in node.get("required", ()):
            yield f"{path}.{name}: required"
        elif "default" in field:
            yield f"{path}.{name}: default {json.dumps(field['default'], sort_keys=True)}"
    parts = {f".{name}": field for name, field in fields.items()}
    parts |= {f"[{place}]": item for place, item in enumerate(node.get("prefixItems", ()))}
    parts |= {"[]": node.get("items"), "{}": node.get("additionalProperties")}
    parts |= {"{key}": node.get("propertyNames")}
    for step, part in parts.items():
        if isinstance(part, dict):
            yield from _facts(path + step, part, definitions, enclosing)


def unreadable(old, new):
    """Return the differences between two outlines that would stop old JSON reading as it did."""
    lost = [fact for fact in old - new if not fact.endswith(": required")]
    old_paths = {fact.partition(": ")[0] for fact in old}
    demanded = [
        fact
        for fact in new - old
        if fact.endswith(": required") and fact.rpartition(".")[0] in old_paths
    ]
    return sorted([*(f"lost {fact}" for fact in lost), *(f"added {fact}" for fact in demanded)])
