"""Asking which column holds a figure, when the header leaves that open."""

import re
from collections.abc import Mapping, Sequence

from okayed.adapters.targets.shop.importing.headers import Header
from okayed.adapters.targets.shop.importing.kinds import KINDS, FileField
from okayed.adapters.targets.shop.importing.rows import DataRows
from okayed.adapters.targets.shop.importing.titles import plain, unit_in, unitless
from okayed.bot.domain.wording import listed

_COST_WORDS = re.compile(r"cost|(buy|buying|purchase|trade|wholesale|supply|net|your)price|^trade$")
_NOT_ONE_COST = re.compile(r"total|line|shipping|freight|cent(re|er)|code|currency|date|value")
_BARE_PRICES = "unit price, price, rate"
_SELLER_SIGNS = (
    "on hand, stock, in stock, stock on hand, quantity on hand, qty on hand, inventory, "
    "stock level, current stock, customer, customer name, customer id"
)
"""Headers of one's own catalogue or sales, in which a bare price is what customers pay."""


def settle_columns(header: Header, kind: str, named: Mapping[str, str]) -> None:
    """Raise ChoiceNeeded if a figure could be in another column than the one that was found."""
    for field in KINDS[kind]:
        at = header.positions.get(field.name)
        if at is None or field.name in named or (field.holds == "text" and not field.contested):
            continue
        if header.locations and field.name == "on_hand":
            continue
        if rivals := _differing(header, at, _rivals(header, field), KINDS[kind]):
            titles = listed([repr(header.titles[each]) for each in (at, *rivals)], joiner="or")
            problem = (
                f"{field.name} could be {titles}. Say which with --column {field.name}=HEADER."
            )
            raise header.ask_for_column(field.name, problem, [at, *rivals])
        if field.name == "unit_cost" and _may_be_selling_price(header, kind, field):
            raise header.ask_for_column(
                field.name,
                f"{header.titles[at]!r} may be what customers pay, and no column is a cost. If it "
                f"is what you pay, say so with --column 'unit_cost={header.titles[at]}'.",
                [at],
            )


def _rivals(header: Header, field: FileField) -> list[int]:
    """Return the unused columns whose titles could mean the same as the field's."""
    title = header.title(field.name)
    own = bool(header.layout and field.name in header.layout.columns)
    rivals = []
    if unit_in(title) and not own:
        rivals += header.titles.find(unitless(title), with_unit=True)
    named_exactly = field.numeric and plain(title) == plain(field.name)
    if field.contested and (own or not named_exactly):
        rivals += header.candidates(field)
        if field.name == "unit_cost" and not own:
            rivals += [at for at, other in enumerate(header.titles) if _names_a_cost(other)]
    return [at for at in dict.fromkeys(rivals) if at not in header.positions.values()]


def _names_a_cost(title: str) -> bool:
    return bool(_COST_WORDS.search(unitless(title)) and not _NOT_ONE_COST.search(unitless(title)))


def _differing(
    header: Header, at: int, rivals: list[int], fields: Sequence[FileField]
) -> list[int]:
    """Leave out the rivals that are blank, or say the same, on every row."""
    found: set[int] = set()
    for batch in DataRows(header, fields).batches() if rivals else ():
        found.update(r for r in rivals for row in batch.rows if row[r] not in ("", row[at]))
        if len(found) == len(rivals):
            break
    return sorted(found)


def _may_be_selling_price(header: Header, kind: str, field: FileField) -> bool:
    if header.positions[field.name] not in header.titles.find(_BARE_PRICES, with_unit=True):
        return False
    # A price list has no use for a quantity, unless it is the stock.
    signs = f"{_SELLER_SIGNS}, quantity, qty" if kind == "prices" else _SELLER_SIGNS
    return bool(header.layout or header.titles.find(signs))
