"""What an edit changed, or why it changed nothing, in words."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from okayed.bot.domain.operations import Preview
from okayed.bot.domain.wording import clipped


def differences(
    before: Mapping[str, Any], after: Mapping[str, Any], *, names: Mapping[str, str]
) -> tuple[str, ...]:
    """Return a phrase for each change between two sets of arguments.

    `names` gives a friendlier name for a line, by the value of its first field.
    """
    found: list[str] = []
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if old == new:
            continue
        if _are_lines(old) and _are_lines(new):
            found += _line_differences(_by_name(old or [], names), _by_name(new or [], names))
        else:
            found.append(f"{_label(name).capitalize()} {_shown(old)} → {_shown(new)}")
    return tuple(found)


def why_unchanged(
    asked: Mapping[str, Any], *, shown: Preview, accepted: Preview, names: Mapping[str, str]
) -> str:
    """Explain why an edit left the card as it was, as when a quantity is rounded back up."""
    adjusted = differences(asked, accepted.arguments, names=names)
    if not adjusted:
        return "That is what the card already says."
    # The target's notes give its reasons, and those that this edit brought are the ones that apply.
    notes = [note for note in accepted.notes if note not in shown.notes] or accepted.notes
    why = " ".join(notes[:5]) or f"It was taken as: {'; '.join(adjusted[:5])}."
    return (
        f"That comes to what the card already says. {why} "
        "Give another value, or keep the card as it is, or reject it."
    )


def _are_lines(value: Any) -> bool:
    return value is None or (
        isinstance(value, list) and all(isinstance(line, dict) and line for line in value)
    )


def _by_name(lines: list[dict[str, Any]], names: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """Return the lines under the names that people see, numbering any name that repeats."""
    named: dict[str, dict[str, Any]] = {}
    for number, line in enumerate(lines, 1):
        key = _shown(next(iter(line.values())))
        name = f"{names[key]} ({key})" if key in names else key
        named[f"{name} (line {number})" if name in named else name] = line
    return named


def _line_differences(
    old: Mapping[str, dict[str, Any]], new: Mapping[str, dict[str, Any]]
) -> Iterator[str]:
    for name in {**old, **new}:
        if name not in new:
            yield f"{name} dropped"
        elif name not in old:
            yield f"{name} added"
        else:
            for field, value in new[name].items():
                if value != (was := old[name].get(field)):
                    yield f"{name}: {_label(field)} {_shown(was)} → {_shown(value)}"


def _label(name: str) -> str:
    return name.replace("_", " ")


def _shown(value: Any) -> str:
    if value is None or value == "":
        return "none"
    return clipped(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), 80)
