"""An acceptor's yes, and what the acceptors share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from trytond.model import Model, fields

from trytond.modules.okayed import units
from trytond.modules.okayed.desk import Record


@dataclass(frozen=True)
class Accepted:
    """A preview drops `write`. A commit calls it in the same transaction."""

    figures: dict[str, Any]
    """All that the card is worded from."""
    write: Callable[[], dict[str, Any]] | None
    """Gives the outcome. None where there is nothing that this user could write."""


def outcome(document: Record, state: str = "") -> dict[str, Any]:
    """The state is read back, because a button can succeed and change nothing."""
    return {
        "number": units.number_of(document),
        "model": document.__name__,
        "id": document.id,
        "state": state or type(document)(document.id).state,
    }


def values_of(record: Record, names: str) -> dict[str, Any]:
    """The fields of an unsaved record, as `create` takes them."""

    def plain(name: str, value: Any) -> Any:
        if isinstance(value, tuple | list):
            return [("add", [related.id for related in value])]
        if isinstance(type(record)._fields[name], fields.Reference):
            return value and str(value)
        return value.id if isinstance(value, Model) else value

    return {name: plain(name, getattr(record, name, None)) for name in names.split()}
