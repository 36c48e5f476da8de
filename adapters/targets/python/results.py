"""What a team's functions return: taken where its meaning is plain, or else a named mistake."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from okayed.adapters.targets.python.api import Done, Summary
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.money import Money
from okayed.bot.domain.refusals import Refusal


class WrongResult(OkayedError):
    """Names the type that was given and never the value, so anyone may be shown it."""

    def __init__(self, place: str, given: object, wanted: str) -> None:
        kind = "None" if given is None else f"of type {type(given).__name__}"
        super().__init__(f"{place} is {kind}, and must be {wanted}.")


def role_from(given: object) -> str | None:
    if given and not isinstance(given, str):
        raise WrongResult("The result of role()", given, "text or None")
    return given if isinstance(given, str) else None


def refusal_from(given: Refusal) -> Refusal:
    """Its reason may be an exception that the team's code caught."""
    return replace(given, reason=str(given.reason))


def summary_from(given: object) -> Summary | Refusal:
    if isinstance(given, Refusal):
        return refusal_from(given)
    if not isinstance(given, Summary):
        raise WrongResult("The result of a preview", given, "a Summary or a Refusal")
    for name in ("title", "afterwards"):
        if not isinstance(text := getattr(given, name), str):
            raise WrongResult(f"Summary.{name}", text, "text")
    lines = [given.lines] if given.lines and isinstance(given.lines, str) else given.lines or ()
    if not isinstance(lines, Iterable):
        raise WrongResult("Summary.lines", lines, "a list of texts")
    return replace(
        given,
        lines=[str(line) for line in lines],
        facts={str(k): v for k, v in _mapping("Summary.facts", given.facts or {}).items()},
        text_to_copy=_text(given.text_to_copy),
    )


def money_from(given: object, currency: str | None) -> Money | None:
    """A bare number is in the system's currency."""
    if given is None:
        return None
    amount, code = (given.amount, given.currency) if isinstance(given, Money) else (given, currency)
    try:
        exact = Decimal(str(amount))
    except ArithmeticError:
        exact = None
    if exact is None or not exact.is_finite():
        raise WrongResult("Summary.amount", amount, "a finite number or Money")
    if not isinstance(code, str):
        wanted = 'Money(amount, "GBP") with a currency, unless System has currency="GBP"'
        raise WrongResult("Summary.amount", given, wanted)
    return Money(exact, code)


def rows_from(given: object) -> Iterator[Mapping[str, Any]]:
    """A single mapping is one row."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise WrongResult("The result of run()", given, "a list of rows or a Refusal")
    for row in [given] if isinstance(given, Mapping) else given:
        yield _mapping("A row from run()", row)


def done_from(given: object) -> Done | Refusal:
    """Anything else, such as False, does not say whether the write happened, so it raises."""
    if isinstance(given, Refusal):
        return refusal_from(given)
    if given is None:
        return Done()
    if not isinstance(given, Done):
        raise WrongResult("The result of commit() or undo()", given, "a Done, a Refusal or None")
    try:
        memo = to_jsonable_python(_mapping("Done.memo", given.memo or {}))
    except PydanticSerializationError as error:
        raise OkayedError("Done.memo must hold only what JSON can.") from error
    return Done(_text(given.note), _text(given.url), memo)


def _mapping(place: str, given: Any) -> dict[Any, Any]:
    try:
        # A database's row is no Mapping, but dict() takes it.
        return dict(given)
    except (TypeError, ValueError):
        raise WrongResult(place, given, "a mapping from names to values") from None


def _text(given: object) -> str:
    return "" if given is None else str(given)
