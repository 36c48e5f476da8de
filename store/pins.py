"""Each pinned tool's accepted definition, and any change to it that awaits an operator."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

from okayed.bot.database.transactions import Database, Tx
from okayed.bot.domain.clock import Clock
from okayed.bot.ports.pins import Definition
from okayed.store import audit, key_values


@dataclass(frozen=True, slots=True)
class Pinned:
    """A tool's accepted definition, and any different one that awaits an operator."""

    accepted: Definition
    changed: Definition | None = None
    """What the server last offered in its place."""


def of_target(tx: Tx, target: str) -> dict[str, Pinned]:
    """Return a target's pinned tools, by name."""
    kept = json.loads(key_values.get(tx, f"pins/{target}") or "{}")
    return {
        tool: Pinned(Definition(**one["accepted"]), one["changed"] and Definition(**one["changed"]))
        for tool, one in kept.items()
    }


def _keep(tx: Tx, target: str, tool: str, pinned: Pinned) -> None:
    every = of_target(tx, target) | {tool: pinned}
    key_values.put(tx, f"pins/{target}", json.dumps({name: asdict(p) for name, p in every.items()}))


def accept(tx: Tx, target: str, tool: str, new: Definition, *, by: str, at: datetime) -> None:
    """Replace a tool's accepted definition, and record both in the audit trail."""
    old = of_target(tx, target)[tool].accepted
    _keep(tx, target, tool, Pinned(new))
    data = {"target": target, "tool": tool, "before": asdict(old), "after": asdict(new)}
    audit.append(tx, "tool accepted", at, actor=by, data=data)


@dataclass(frozen=True)
class StoredPins:
    """The `Pins` port, kept in the store.

    It writes only when the server offers something other than last time.
    """

    _store: Database
    _target: str
    _clock: Clock

    async def observe(
        self, offered: Mapping[str, Definition], *, in_settings: Collection[str]
    ) -> dict[str, Definition]:
        def is_news(tool: str, known: Pinned | None) -> bool:
            if known is None:
                return True
            last = known.accepted if tool in in_settings else known.changed or known.accepted
            return last.pin != offered[tool].pin

        def note(tx: Tx) -> dict[str, Pinned]:
            kept = of_target(tx, self._target)
            for tool, now in offered.items():
                if tool not in kept or kept[tool].accepted.pin == now.pin:
                    _keep(tx, self._target, tool, Pinned(now))
                elif tool in in_settings:
                    accept(tx, self._target, tool, now, by="settings", at=self._clock())
                else:
                    _keep(tx, self._target, tool, Pinned(kept[tool].accepted, now))
            return of_target(tx, self._target)

        kept = await self._store.read(lambda tx: of_target(tx, self._target))
        if any(is_news(tool, kept.get(tool)) for tool in offered):
            kept = await self._store.write(note)
        return {tool: pinned.accepted for tool, pinned in kept.items()}
