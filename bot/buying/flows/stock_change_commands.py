"""The commands that propose a change of stock: a count, a write-off and a return."""

from typing import Any

from okayed.bot.buying.flows import stock_commands
from okayed.bot.buying.flows.document_commands import propose_on
from okayed.bot.buying.flows.typed_items import is_pack, likeliest, readings
from okayed.bot.buying.flows.typed_quantities import as_asked, in_item_unit
from okayed.bot.buying.model.operations.counting import COUNT, WRITE_OFF
from okayed.bot.buying.model.operations.returning import RETURN
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import typed_quantity
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.propose import propose_or_say_why


async def count(interaction: Interaction, typed: str, words: str) -> None:
    if found := await _goods(interaction, typed, words):
        target, goods = found
        await propose_or_say_why(interaction, Intent(target, COUNT.name, goods))


async def write_off(interaction: Interaction, typed: str, words: str, reason: str | None) -> None:
    if found := await _goods(interaction, typed, words):
        target, goods = found
        arguments = {**goods, "reason": reason or ""}
        await propose_or_say_why(interaction, Intent(target, WRITE_OFF.name, arguments))


async def send_back(
    interaction: Interaction, order: str, typed: str, words: str, reason: str | None
) -> None:
    if found := await _goods(interaction, typed, words):
        _, goods = found
        details = {"warehouse": goods.pop("warehouse"), "reason": reason or ""}
        await propose_on(interaction, order, RETURN.name, order=order, items=[goods], **details)


async def _goods(
    interaction: Interaction, typed: str, words: str
) -> tuple[str, dict[str, Any]] | None:
    """Return the target, and the SKU, quantity and warehouse that were typed.

    If they are unclear, answer the person and return None. `words` start with a space, unless a
    unit is joined to the quantity, as in "500g cheddar".
    """
    if (quantity := typed_quantity(typed)) is None or quantity < 0:
        await interaction.reply_privately("A quantity is a number such as 48, 1,200 or 12.6.")
        return None
    ways = [r for r in readings(words.strip(), "in") if words[0].isspace() or unit_named(r.unit)]
    (unit, text, warehouse), found = await likeliest(interaction, ways)
    if not (chosen := await stock_commands.settle_on_one(interaction, text, found)):
        return None
    inventory, item = chosen
    measured = in_item_unit(quantity, unit, name=item.name, unit=item.unit)
    if is_pack(unit):
        measured = Refusal(f"Say it again in {item.unit or 'pieces'}, since packs differ in size.")
    if isinstance(measured, Refusal):
        await interaction.reply_privately(measured.reason)
        return None
    goods = {"sku": item.sku, "quantity": as_asked(measured), "warehouse": warehouse or ""}
    return inventory.account.target, goods
