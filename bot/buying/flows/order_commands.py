"""Ordering by typing, and changing a card's quantity by replying to it."""

import re
from collections.abc import Sequence

from okayed.bot.buying import reorder
from okayed.bot.buying.flows import stock_commands
from okayed.bot.buying.model.records import PURCHASE_ORDER, Offer
from okayed.bot.domain.proposals import Grounds, Intent, State
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed, whole_number
from okayed.bot.flows import propose
from okayed.bot.flows.assistant.context import cards_nearby
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.assistant.turns import explain
from okayed.bot.flows.interaction import Interaction

_PACKS = r"cases?|packs?|box(?:es)?|cartons?"
_PIECES = r"x|×|pieces?|pcs|units?"
NOT_A_QUANTITY = "A quantity is a whole number above 0, such as 48 or 1,200."


async def order(interaction: Interaction, typed_quantity: str, rest: str) -> None:
    """Propose a typed order, where `rest` names the item and perhaps a unit and a supplier."""
    quantity = whole_number(typed_quantity)
    if quantity is None or quantity < 1:
        return await interaction.reply_privately(NOT_A_QUANTITY)
    for in_packs, text, supplier in _readings(rest):  # noqa: B007
        if found := await stock_commands.find_items(interaction, text):
            break
    if not (chosen := await stock_commands.settle_on_one(interaction, text, found)):
        return None
    inventory, item = chosen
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
    if in_packs:
        sizes = {offer.pack_size for offer in offers}
        if len(sizes) != 1 or not (size := sizes.pop()):
            return await interaction.reply_privately(
                "I can't tell how many are in a pack. Give pieces, or name the supplier."
            )
        quantity = int(quantity * size)
    intent = reorder.hand_order(
        assessment, inventory.account.target, sku=item.sku, quantity=quantity, supplier=supplier
    )
    return await propose.propose_or_say_why(interaction, intent)


def _readings(rest: str) -> list[tuple[bool, str, str | None]]:
    """Return each way to read an order's words: whether in packs, the item and the supplier.

    There can be several, since an item's name may hold "box" or "from".
    """
    starts = [(False, rest)]
    if unit := re.fullmatch(rf"(?:({_PACKS})|{_PIECES})(?: of)? (.+)|of (.+)", rest, re.IGNORECASE):
        # "6 boxes of tea" is more likely six packs than six of an item named "box of tea".
        starts.insert(0 if " of " in rest.lower() else 1, (bool(unit[1]), unit[2] or unit[3]))
    readings: list[tuple[bool, str, str | None]] = []
    for in_packs, text in starts:
        readings.append((in_packs, text, None))
        if split := re.fullmatch(r"(.+) from (.+)", text, re.IGNORECASE):
            readings.append((in_packs, split[1], split[2]))
    return readings


def _offers_of(name: str, offers: Sequence[Offer]) -> list[Offer]:
    """Return the offers from the supplier of this name, or else from any whose name holds it."""
    exact = [offer for offer in offers if offer.supplier.casefold() == name.casefold()]
    return exact or [offer for offer in offers if name.casefold() in offer.supplier.casefold()]


async def make_it(interaction: Interaction, typed_quantity: str, unit: str | None) -> None:
    """Change the quantity on the one single-item order nearby, or propose it anew if rejected.

    Anything less clear goes to the agent.
    """
    cards = [shown.case for shown in await cards_nearby(interaction)]
    in_packs = bool(re.fullmatch(_PACKS, unit or "", re.IGNORECASE))
    plain = len(cards) == 1 and (in_packs or re.fullmatch(f"|{_PIECES}", unit or "", re.IGNORECASE))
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
    case, quantity = cards[0], whole_number(typed_quantity)
    proposal = case.proposal
    line = proposal.preview.lines[0]
    if quantity is None or quantity < 1:
        return await interaction.reply_privately(NOT_A_QUANTITY)
    if in_packs and not line.pack_size:
        return await interaction.reply_privately(
            "I don't know how many are in a pack. Give it in pieces."
        )
    if in_packs and line.pack_size:
        quantity *= line.pack_size
    arguments = {**proposal.preview.arguments, "items": [{"sku": line.key, "quantity": quantity}]}
    if case.status.state is State.REJECTED:
        again = Intent(
            proposal.target, PURCHASE_ORDER, arguments, Grounds(sources=proposal.choice_sources)
        )
        again = await explain(interaction.bot, interaction.person.accounts, again)
        return await propose.propose_or_say_why(interaction, again)
    entry = await propose.draft_edit(interaction, case, arguments)
    return await interaction.commit_and_reply(lambda tx: propose.store(interaction, tx, [entry]))
