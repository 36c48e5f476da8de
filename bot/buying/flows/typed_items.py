"""Reading the words after a typed quantity, which name an item and perhaps a unit."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from okayed.bot.buying.flows import stock_commands
from okayed.bot.buying.flows.inventory import Inventory
from okayed.bot.buying.flows.typed_quantities import PACKS, PIECES
from okayed.bot.buying.model.records import Item
from okayed.bot.buying.model.units import UNIT_WORDS, unit_named
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.interaction import Interaction


class Reading(NamedTuple):
    """One way to read the words."""

    unit: str
    """The word that follows the quantity, such as cases or kg, if it is no part of the name."""
    item: str
    ending: str | None
    """The supplier after "from", or the warehouse after "in"."""


def readings(rest: str, preposition: str) -> list[Reading]:
    """Return each way to read the words, since an item's name may hold "box" or "from"."""
    starts = [("", rest)]
    pattern = rf"({PACKS}|{PIECES}|{UNIT_WORDS})(?: of)? (.+)|of (.+)"
    if split := re.fullmatch(pattern, rest, re.IGNORECASE | re.DOTALL):
        # "6 boxes of tea" is more likely six packs than six of an item named "box of tea".
        unit = split[1] or ""
        first = " of " in rest.lower() or unit_named(unit)
        starts.insert(0 if first else 1, (unit, split[2] or split[3]))
    ways = []
    for unit, text in starts:
        ways.append(Reading(unit, text, None))
        if split := re.fullmatch(rf"(.+) {preposition} (.+)", text, re.IGNORECASE):
            ways.append(Reading(unit, split[1], split[2]))
    return ways


async def likeliest(
    interaction: Interaction, ways: Sequence[Reading]
) -> tuple[Reading, list[tuple[Inventory, Item]] | Refusal]:
    """Return the first reading that names any item, with those items.

    Where the items are counted in pieces, a unit may be part of a name, as in "6 l shirts" or
    "3 pound cakes". But "5 kg flour" is never five sacks of "Flour 16 kg".
    """
    doubtful = None
    for reading in ways:
        if not (found := await stock_commands.find_items(interaction, reading.item)):
            continue
        measured = isinstance(found, Refusal) or any(item.unit for _, item in found)
        unit = unit_named(reading.unit)
        if measured or not unit or (len(unit) > 1 and unit == reading.unit.casefold()):
            return reading, found
        doubtful = doubtful or (reading, found)
    return doubtful or (ways[-1], [])


def is_pack(unit: str) -> bool:
    return bool(re.fullmatch(PACKS, unit, re.IGNORECASE))
