"""Listing the items that sweeps leave alone, and lifting a hold."""

from functools import partial

from okayed.bot.buying import reorder
from okayed.bot.buying.flows import stock_commands
from okayed.bot.buying.flows.inventory import Inventory, inventories_of
from okayed.bot.buying.flows.item_holds import lift
from okayed.bot.buying.model.records import Item
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Bullets, Entry, Part, Text
from okayed.bot.domain.messages import Content
from okayed.bot.domain.people import Actor
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import counted
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.gate import intake
from okayed.store.buying import holds

_SHOWN = 50
"""More holds than this would flood a channel. `okayed holds` lists them all."""


async def list_holds(interaction: Interaction) -> None:
    replies = [
        reply
        for inventory in inventories_of(interaction.bot, interaction.person)
        for reply in await _listing(interaction, inventory)
    ]
    await interaction.reply(replies or [interaction.privately(stock_commands.NO_STOCK.reason)])


async def _listing(interaction: Interaction, inventory: Inventory) -> list[Content]:
    if not (held := await _held(inventory)):
        return [interaction.privately("No item is on hold.")]
    shown = sorted(held)[:_SHOWN]
    snapshot = await inventory.snapshot(skus=shown)
    if isinstance(snapshot, Refusal):
        return [interaction.privately(snapshot.reason)]
    entries = (
        Entry(f"{item.name} ({item.sku})", held.get(item.sku, "")) for item in snapshot.items
    )
    advice = "Sweeps do not propose these. “holds lift ITEM” ends a hold."
    if len(held) > len(shown):
        advice = f"These are the first {_SHOWN}. {advice}"
    parts: list[Part] = [Bullets(tuple(entries)), Text(advice, tone="quiet")]
    return notes(f"{counted(len(held), 'item')} on hold", parts, snapshot.stock_sources)


async def lift_hold(interaction: Interaction, text: str) -> None:
    """End an item's hold, for someone who may approve an order for it."""
    found = await stock_commands.find_items(interaction, text)
    if not (chosen := await stock_commands.settle_on_one(interaction, text, found)):
        return None
    inventory, item = chosen
    gate, account = inventory.gate, inventory.account
    if item.sku not in await _held(inventory):
        return await interaction.reply_privately(
            f"{item.name} is not on hold. “holds” lists the items that are."
        )
    if refusal := await _why_not(interaction, inventory, item):
        return await interaction.reply_privately(refusal.reason)

    def end(tx: Tx) -> list[Content]:
        lift(gate, tx, account.target, item.sku, by=str(account))
        return [interaction.privately(f"{item.name} is off hold. Sweeps may propose it again.")]

    return await interaction.commit_and_reply(end)


async def _held(inventory: Inventory) -> dict[str, str]:
    gate = inventory.gate
    return await gate.store.read(
        partial(holds.held, target=inventory.account.target, today=gate.today())
    )


async def _why_not(interaction: Interaction, inventory: Inventory, item: Item) -> Refusal | None:
    """Ask the target about an order for the item, which is never filed."""
    assessment = await inventory.assess(skus=[item.sku])
    if isinstance(assessment, Refusal):
        return assessment
    target = inventory.account.target
    intent = reorder.hand_order(assessment, target, sku=item.sku, quantity=1, supplier=None)
    if isinstance(intent, Refusal):
        return Refusal(f"{intent.reason} The hold stays.")
    origin = interaction.origin("command", Actor(inventory.account))
    order = await intake.prepare(inventory.gate, intent, origin)
    if isinstance(order, Refusal) or order.requester_has_right:
        return order if isinstance(order, Refusal) else None
    return Refusal(f"Only someone who may approve an order for {item.name} can lift its hold.")
