"""Settings as lines of `key = value`, so that two versions can be compared and shown."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from okayed.bot.settings import Settings

_FIXED_AT_START = ("targets", "timezone", "outside_agents.hosts")


def lines_of(settings: Settings) -> tuple[str, ...]:
    """One line for each rule, channel, sweep and so on. Comments and layout make no difference."""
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
    if not isinstance(value, dict):
        return json.dumps(value, default=str, ensure_ascii=False)
    keys = sorted(value, key=lambda key: (key != "operation", key))
    return "{ " + ", ".join(f"{key} = {_spelt(value[key])}" for key in keys) + " }"


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def changed_keys(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The keys that the two do not agree on, such as `rules` or `channels.floor`."""
    return sorted({line.partition(" = ")[0] for line in {*old} ^ {*new}})


def keys_under(keys: Iterable[str], tables: Sequence[str]) -> list[str]:
    return [key for key in keys if key in tables or key.partition(".")[0] in tables]


def needing_restart(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The changed keys that targets and routes are built from."""
    return keys_under(changed_keys(old, new), _FIXED_AT_START)
