"""Finding suppliers, items and documents in any letter case."""

from collections.abc import Sequence

from okayed.adapters.targets.erpnext.desk import Desk, Row, where
from okayed.adapters.targets.erpnext.views import CANCELLED, HEADS, ITEMS, KINDS, SUPPLIERS
from okayed.bot.buying.model.records import Item
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain import limits
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.plans import Filter
from okayed.bot.domain.wording import listed

_MOST_FOUND = 20
HEAD = "number supplier status currency stage created created_by modified"


class Unseen(Declined):
    """It does not exist, or it lies outside the account's User Permissions."""

    def __init__(self, desk: Desk, what: str, *, doctype: str, name: str) -> None:
        super().__init__(f"ERPNext shows you no {what}.", sources=desk.sources)
        self.doctype, self.name = doctype, name


async def find_supplier(desk: Desk, name: str) -> Row:
    columns = "name currency disabled"
    found = await desk.rows(SUPPLIERS, columns, where(name=name))
    found = found or await desk.rows(SUPPLIERS, columns, where(full_name=name))
    if len(found) != 1:
        part = [Filter(column="full_name", op="contains", value=name)]
        near = [row.name for row in found or await desk.rows(SUPPLIERS, "name", part)]
        hint = f" Did you mean {listed(near, joiner='or', most=3)}?" if near else ""
        desk.decline(f"ERPNext shows you no supplier called '{name}'.{hint}")
    if found[0].disabled:
        desk.decline(f"{found[0].name} is disabled in ERPNext.")
    return found[0]


def require_skus(desk: Desk, given: Sequence[str], found: Sequence[Row]) -> None:
    known = {item.sku.casefold() for item in found}
    if unknown := [sku for sku in given if sku.casefold() not in known]:
        codes = listed([f"'{sku}'" for sku in unknown], joiner="or")
        raise Unseen(desk, f"item with the code {codes}", doctype=ITEMS.doctype, name=unknown[0])


async def find_document(
    desk: Desk, doctype: str, number: str, columns: str = "", *, costs: str = ""
) -> Row:
    found = await desk.rows(HEADS[doctype], f"{HEAD} {columns}", where(number=number), costs=costs)
    if not found:
        raise Unseen(desk, f"{KINDS[doctype]} '{number}'", doctype=doctype, name=number)
    # Once a draft is deleted, this is what still keeps its cards from other suppliers' buyers.
    await desk.rows_if_allowed(SUPPLIERS, "name", where(name=found[0].supplier))
    if found[0].stage == CANCELLED:
        desk.decline(f"{found[0].number} has been cancelled.")
    return found[0]


async def find_items(desk: Desk, text: str) -> list[Item]:
    text = text.strip()
    if not text or len(text) > limits.NAME_CHARACTERS:
        return []
    words = text.casefold().split()
    holding = [Filter(column="name", op="contains", value=word) for word in words[:10]]
    for wanted in (where(sku=text), where(name=text), holding):
        found = await desk.rows(ITEMS, "sku name unit", [*wanted, *where(disabled=False)])
        if wanted is holding:
            # To ERPNext, % and _ are wildcards.
            found = [row for row in found if all(word in row.name.casefold() for word in words)]
        if found:
            return [Item(row.sku, row.name, unit_named(row.unit)) for row in found[:_MOST_FOUND]]
    return []
