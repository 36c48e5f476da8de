"""The operations offered in Tryton, gathered from the modules of this folder."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from okayed.adapters.targets.offerings import offerings_in
from okayed.adapters.targets.tryton import operations
from okayed.adapters.targets.tryton.operations.offering import Offering, Report
from okayed.bot.domain.operations import Preview
from okayed.bot.domain.plans import Source

_OFFERINGS: dict[str, Offering] = offerings_in(operations)
OPERATIONS = {name: offering.operation for name, offering in _OFFERINGS.items()}
UNDOING = {one.cancels: one.operation for one in _OFFERINGS.values() if one.cancels}
"""The reversals, by how the numbers of their documents begin."""
KINDS = {model: kind for one in _OFFERINGS.values() for model, kind in (one.makes or {}).items()}
"""What cards call each of Tryton's models."""


def preview_of(
    operation: str, figures: Mapping[str, Any], sources: tuple[Source, ...], *, today: date
) -> Preview:
    """Turn the companion's figures into the named operation's preview."""
    return _OFFERINGS[operation].preview(Report(figures, sources, today))


def completed(operation: str, report: Report) -> dict[str, Any] | None:
    """Return fuller arguments for the named operation, if its figures suggest any."""
    complete = _OFFERINGS[operation].completed
    return complete(report) if complete else None
