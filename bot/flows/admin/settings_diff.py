"""Comparing two versions of the settings, by writing each as lines of `key = value`."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from okayed.bot.settings import Settings

_FIXED_AT_START = ("targets", "timezone", "outside_agents.hosts")


def lines_of(settings: Settings) -> tuple[str, ...]:
    """Return a line for each rule, channel, sweep and so on, whatever the file's layout."""
    lines = []
    for key, value in settings.written.items():
        if key == "targets":
            # A target's table is long, and may hold a URL that is not for the audit trail.
            lines += [f"{key}.{name} = (digest {digest_of(one)})" for name, one in value.items()]
        elif isinstance(value, dict):
            lines += [f"{key}.{name} = {_spelt(one)}" for name, one in value.items()]
        elif key in ("rules", "promotions"):
            lines += [f"{key} = {_spelt(one)}" for one in value]
        else:
            lines.append(f"{key} = {_spelt(value)}")
    return tuple(sorted(set(lines)))


def _spelt(value: object) -> str:
    """Write a value on one line, with a table's `operation` first and its other keys sorted."""
    if not isinstance(value, dict):
        return json.dumps(value, default=str, ensure_ascii=False)
    keys = sorted(value, key=lambda key: (key != "operation", key))
    return "{ " + ", ".join(f"{key} = {_spelt(value[key])}" for key in keys) + " }"


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def changed_keys(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return the keys on which two sets of lines differ, such as `rules` or `channels.floor`."""
    return sorted({line.partition(" = ")[0] for line in {*old} ^ {*new}})


def keys_under(keys: Iterable[str], tables: Sequence[str]) -> list[str]:
    """Return the keys that are one of these tables, or lie in one."""
    return [key for key in keys if key in tables or key.partition(".")[0] in tables]


def needing_restart(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return the changed keys that need a restart, since targets and routes are built from them."""
    return keys_under(changed_keys(old, new), _FIXED_AT_START)
