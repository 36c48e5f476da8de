"""The commands that look at stock, and finding the item that someone means."""

import asyncio

from okayed.bot.buying import reorder
from okayed.bot.buying.flows.digests import imbalance_notice
from okayed.bot.buying.flows.inventory import Inventory, inventories_of
from okayed.bot.buying.model.records import Item
from okayed.bot.domain.cards import Bullets, Entry, Part, Text
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.gate.rights import call_target

NO_STOCK = Refusal("None of your accounts is in a system that keeps stock.")
_SHOWN = 10


async def find_items(interaction: Interaction, text: str) -> list[tuple[Inventory, Item]] | Refusal:
    """Return the items that match the text, from the first of the person's targets with any."""
    inventories = inventories_of(interaction.bot, interaction.person)
    for inventory in inventories:
        search = inventory.buying.find_items(text.strip("\"'“”‘’ ")[:200])
        items = await call_target(interaction.bot.gate, inventory.account.target, search)
        if isinstance(items, Refusal):
            return items
        if items:
            return [(inventory, item) for item in items]
    return [] if inventories else NO_STOCK


async def settle_on_one(
    interaction: Interaction, text: str, found: list[tuple[Inventory, Item]] | Refusal
) -> tuple[Inventory, Item] | None:
    """Return the one item that was found. Otherwise answer the person, and return None."""
    if isinstance(found, Refusal):
        await interaction.reply_privately(found.reason)
    elif len(found) == 1:
        return found[0]
    elif found:
        names = "\n".join(f"{item.sku}: {item.name}" for _, item in found[:_SHOWN])
        more = "\n…and more." if len(found) > _SHOWN else ""
        await interaction.reply_privately(
            f"Several items match. Say it again with one's SKU:\n{names}{more}"
        )
    elif interaction.bot.model and len(text.split()) > 2:
        await converse(interaction)  # It only began like a command.
    else:
        await interaction.reply_privately(
            f"No item matches “{clipped(text, 80)}”. Try its SKU or part of its name."
        )
    return None


async def stock_of(interaction: Interaction, text: str) -> None:
    """Reply with one item's sales, cover and chart."""
    text = text.removeprefix("of ")
    if not (found := await settle_on_one(interaction, text, await find_items(interaction, text))):
        return None
    inventory, item = found
    assessment = await inventory.assess(
        skus=[item.sku], with_costs=await _costs_fit(interaction, inventory)
    )
    if isinstance(assessment, Refusal):
        return await interaction.reply_privately(assessment.reason)
    words, chart = reorder.outlook(assessment, item.sku)
    parts: list[Part] = [Text(words[:1].upper() + words[1:]), *([chart] if chart else [])]
    parts += [Text(note, tone="quiet") for note in assessment.caveats]
    sources = assessment.table.sources
    return await interaction.reply(notes(f"{item.name} ({item.sku})", parts, sources))


async def low_stock(interaction: Interaction) -> None:
    """Reply with the most urgent items that are low, for each of the person's targets."""
    replies = []
    for inventory in inventories_of(interaction.bot, interaction.person):
        assessment = await inventory.assess(with_costs=await _costs_fit(interaction, inventory))
        if isinstance(assessment, Refusal):
            replies.append(interaction.privately(assessment.reason))
            continue
        low = await asyncio.to_thread(reorder.low_stock, assessment, most=_SHOWN)
        rows = [dict(zip(low.columns, row, strict=True)) for row in low.rows]
        entries = [
            Entry(f"{r['name']} ({r['sku']})", reorder.outlook(assessment, str(r["sku"]))[0])
            for r in rows
        ]
        remarks = [f"These are the {len(rows)} most urgent."] if low.truncated else []
        remarks += assessment.caveats
        uneven = imbalance_notice(await asyncio.to_thread(reorder.imbalances, assessment))
        parts: list[Part] = [
            Bullets(tuple(entries)),
            *uneven,
            *(Text(r, tone="quiet") for r in remarks),
        ]
        replies += notes(low.title, parts, low.sources)
    await interaction.reply(replies or [interaction.privately(NO_STOCK.reason)])


async def _costs_fit(interaction: Interaction, inventory: Inventory) -> bool:
    """Return whether an answer that rests on costs could be shown where this was asked."""
    if interaction.place.person:
        return True
    snapshot = await inventory.snapshot(skus=[])
    audience = await Audience.of_place(interaction.bot, interaction.place)
    return not isinstance(snapshot, Refusal) and await audience.may_see(snapshot.cost_sources)
