"""Recording which settings are in force, so that many processes report a change only once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from pydantic import TypeAdapter

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Bullets, Card, Entry, Part, Text
from okayed.bot.domain.people import Account
from okayed.bot.domain.rules import Rule, Rulebook
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.flows.admin.settings_diff import (
    changed_keys,
    digest_of,
    keys_under,
    lines_of,
    needing_restart,
)
from okayed.bot.flows.admin.tell_operators import tell_operators
from okayed.bot.gate.gate import Gate, Policy
from okayed.bot.gate.rules_changed import reconsider_open_cases
from okayed.bot.ports.health import Finding
from okayed.store import audit, key_values

_RECORD, _DIGEST, _PROBLEM = "settings/record", "settings/digest", "settings/problem"
_DECIDE_PROMOTION = ("promotions", "rules", "rates", "shadow")
_MOST_LINES_TOLD = 12


@dataclass(frozen=True, slots=True)
class SettingsRecord:
    """What is kept of the settings, to compare the next ones with."""

    lines: tuple[str, ...]
    operators: tuple[Account, ...]
    rules: tuple[Rule, ...]
    rates: tuple[tuple[tuple[str, str], Decimal], ...]

    @classmethod
    def of(cls, policy: Policy) -> "SettingsRecord":
        settings, rulebook = policy.settings, policy.rulebook
        rates = tuple(rulebook.rates.items())
        return cls(lines_of(settings), settings.operators, rulebook.rules, rates)


_FORMAT = TypeAdapter(SettingsRecord)


def recorded(tx: Tx) -> SettingsRecord | None:
    text = key_values.get(tx, _RECORD)
    return _FORMAT.validate_json(text) if text else None


def recorded_digest(tx: Tx) -> str | None:
    return key_values.get(tx, _DIGEST)


def recorded_problem(tx: Tx) -> str | None:
    """Return why a server last refused the settings file, unless one has accepted it since."""
    return key_values.get(tx, _PROBLEM)


def record(gate: Gate, tx: Tx) -> None:
    """Record the gate's settings as those in force. Audit and announce whatever is new in them."""
    old, new = recorded(tx), SettingsRecord.of(gate.policy)
    mended = [Text("Approvals are no longer held up by the file.")] if recorded_problem(tx) else []
    key_values.put(tx, _RECORD, _FORMAT.dump_json(new).decode())
    key_values.put(tx, _DIGEST, digest_of(new.lines))
    key_values.put(tx, _PROBLEM, None)
    if old and (keys := changed_keys(old.lines, new.lines)):
        added, removed = sorted({*new.lines} - {*old.lines}), sorted({*old.lines} - {*new.lines})
        data = {"added": added, "removed": removed}
        audit.append(tx, "settings changed", gate.clock(), actor="okayed", data=data)
        parts = (*_listing("Now in force", added), *_listing("No longer in force", removed))
        news = Card("The settings have changed", (*parts, *mended))
        # Whoever has just stopped being an operator hears of that too.
        tell_operators(gate, tx, news, also=old.operators)
        if keys_under(keys, _DECIDE_PROMOTION):
            reconsider_open_cases(gate, tx, Rulebook(old.rules, dict(old.rates)))
    elif mended:
        audit.append(tx, "settings mended", gate.clock(), actor="okayed", data={})
        tell_operators(gate, tx, Card("The settings file is in force again", tuple(mended)))


def record_problem(gate: Gate, tx: Tx, problem: str) -> None:
    """Audit and announce that the settings file was refused, unless another process has."""
    if recorded_problem(tx) == problem:
        return
    key_values.put(tx, _PROBLEM, problem)
    audit.append(tx, "settings refused", gate.clock(), actor="okayed", data={"reason": problem})
    effect = "Nothing can be approved until this is put right, or the file is put back as it was."
    card = Card("Approvals have stopped", (Text(problem, tone="bad"), Text(effect)))
    tell_operators(gate, tx, card)


def check_in_force(gate: Gate, tx: Tx) -> Finding:
    """Tell `doctor` whether the file that it has read is the one that a server last accepted."""
    subject, old, lines = "settings in force", recorded(tx), lines_of(gate.settings)
    if old is None:
        return Finding("ok", subject, "None yet. These take effect when okayed serve starts.")
    keys, problem = changed_keys(old.lines, lines), recorded_problem(tx)
    text = f"The change to {listed(keys)} is not in force yet."
    if needing_restart(old.lines, lines):
        if problem:
            return Finding("error", subject, f"{text} Approvals have stopped.", "Restart okayed.")
        return Finding("warning", subject, text, "Start okayed serve, or restart it.")
    cure = "A server takes this up two seconds after its own file is saved, or when it starts."
    if problem:
        text = f"A server last refused its settings file, and stopped approvals. {problem}"
    elif not keys:
        return Finding("ok", subject, "This file is what okayed serve last put in force.")
    return Finding("warning", subject, text, cure)


def _listing(heading: str, lines: Sequence[str]) -> Iterator[Part]:
    if lines:
        yield Text(f"{heading}:")
        yield Bullets(tuple(Entry(clipped(line, 300)) for line in lines[:_MOST_LINES_TOLD]))
    if (more := len(lines) - _MOST_LINES_TOLD) > 0:
        yield Text(f"The audit trail has the other {more:,}.", tone="quiet")
