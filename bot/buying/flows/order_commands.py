"""Ordering by typing, and changing a card's quantity by replying to it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from okayed.bot.buying import reorder
from okayed.bot.buying.flows import stock_commands
from okayed.bot.buying.flows.typed_items import is_pack, likeliest, readings
from okayed.bot.buying.flows.typed_quantities import (
    PACKS,
    PIECES,
    as_asked,
    in_item_unit,
    read_quantity,
)
from okayed.bot.buying.model.quantities import as_quantity
from okayed.bot.buying.model.records import PURCHASE_ORDER, Offer
from okayed.bot.buying.model.units import UNIT_WORDS, unit_named
from okayed.bot.domain.operations import Line
from okayed.bot.domain.proposals import Grounds, Intent, State
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.flows import propose
from okayed.bot.flows.assistant.context import cards_nearby
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.assistant.turns import explain
from okayed.bot.flows.interaction import Interaction


async def order(interaction: Interaction, typed: str, rest: str, *, measured: bool = False) -> None:
    """Propose a typed order, where `rest` names the item and perhaps a unit and a supplier.

    If `measured`, its first word is certainly a unit, as in "order 500g cheddar".
    """
    if isinstance(quantity := read_quantity(typed), Refusal):
        return await interaction.reply_privately(quantity.reason)
    ways = [r for r in readings(rest, "from") if unit_named(r.unit) or not measured]
    (unit, text, supplier), found = await likeliest(interaction, ways)
    if not (chosen := await stock_commands.settle_on_one(interaction, text, found)):
        return None
    inventory, item = chosen
    quantity = in_item_unit(quantity, unit, name=item.name, unit=item.unit)
    if isinstance(quantity, Refusal):
        return await interaction.reply_privately(quantity.reason)
    assessment = await inventory.assess(skus=[item.sku])
    if isinstance(assessment, Refusal):
        return await interaction.reply_privately(assessment.reason)
    offers = [offer for offer in assessment.table.snapshot.offers if offer.sku == item.sku]
    if supplier:
        offers = _offers_of(supplier, offers)
        if len(offers) > 1:
            return await interaction.reply_privately(
                f"Do you mean {listed([o.supplier for o in offers], joiner='or')}?"
            )
        supplier = offers[0].supplier if offers else supplier
    if is_pack(unit):
        sizes = {offer.pack_size for offer in offers}
        if len(sizes) != 1 or not (size := sizes.pop()):
            return await interaction.reply_privately(
                "I can't tell how many are in a pack. Give pieces, or name the supplier."
            )
        quantity *= as_quantity(size)
    intent = reorder.hand_order(
        assessment,
        inventory.account.target,
        sku=item.sku,
        quantity=as_asked(quantity),
        supplier=supplier,
    )
    return await propose.propose_or_say_why(interaction, intent)


def _offers_of(name: str, offers: Sequence[Offer]) -> list[Offer]:
    """Return the offers from the supplier of this name, or else from any whose name holds it."""
    exact = [offer for offer in offers if offer.supplier.casefold() == name.casefold()]
    return exact or [offer for offer in offers if name.casefold() in offer.supplier.casefold()]


async def make_it(interaction: Interaction, typed: str, unit: str | None) -> None:
    """Change the quantity on the one single-item order nearby, or propose it anew if rejected.

    Anything less clear goes to the agent.
    """
    cards = [shown.case for shown in await cards_nearby(interaction)]
    unit = unit or ""
    plain = len(cards) == 1 and re.fullmatch(f"|{PACKS}|{PIECES}|{UNIT_WORDS}", unit, re.IGNORECASE)
    if (
        not plain
        or cards[0].proposal.operation != PURCHASE_ORDER
        or len(cards[0].proposal.preview.lines) != 1
    ):
        if interaction.bot.model:
            return await converse(interaction)
        return await interaction.reply_privately(
            "Mention me with that in the thread of an order of one item, or press Edit."
        )
    case = cards[0]
    proposal, line = case.proposal, case.proposal.preview.lines[0]
    if isinstance(quantity := _new_quantity(line, typed, unit), Refusal):
        return await interaction.reply_privately(quantity.reason)
    items = [{"sku": line.key, "quantity": as_asked(quantity)}]
    arguments = {**proposal.preview.arguments, "items": items}
    if case.status.state is State.REJECTED:
        again = Intent(
            proposal.target, PURCHASE_ORDER, arguments, Grounds(sources=proposal.choice_sources)
        )
        again = await explain(interaction.bot, interaction.person.accounts, again)
        return await propose.propose_or_say_why(interaction, again)
    entry = await propose.draft_edit(interaction, case, arguments)
    return await interaction.commit_and_reply(lambda tx: propose.store(interaction, tx, [entry]))


def _new_quantity(line: Line, typed: str, unit: str) -> Decimal | Refusal:
    """Return what was typed for a card's line, in the item's own unit."""
    if isinstance(quantity := read_quantity(typed), Refusal):
        return quantity
    if not is_pack(unit):
        return in_item_unit(quantity, unit, name=line.name, unit=line.unit)
    if not line.pack_size:
        return Refusal(f"I don't know how many are in a pack. Give it in {line.unit or 'pieces'}.")
    return quantity * line.pack_size
