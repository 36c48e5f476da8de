"""The commands that look at stock, and finding the item that someone means."""

import asyncio

from okayed.bot.domain import reorder
from okayed.bot.domain.buying import Item
from okayed.bot.domain.cards import Bullets, Entry, Part, Text
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.interaction import Occasion, notes
from okayed.bot.flows.shelf import Shelf, shelves_of
from okayed.bot.gate.rights import answered

NO_STOCK = Refusal("None of your accounts is in a system that keeps stock.")
_SHOWN = 10


async def find_items(occasion: Occasion, text: str) -> list[tuple[Shelf, Item]] | Refusal:
    shelves = shelves_of(occasion.bot, occasion.person)
    for shelf in shelves:
        search = shelf.buying.find_items(text.strip("\"'“”‘’ ")[:200])
        items = await answered(occasion.bot.gate, shelf.account.target, search)
        if isinstance(items, Refusal):
            return items
        if items:
            return [(shelf, item) for item in items]
    return [] if shelves else NO_STOCK


async def settle_on_one(
    occasion: Occasion, text: str, found: list[tuple[Shelf, Item]] | Refusal
) -> tuple[Shelf, Item] | None:
    """The one item meant. Otherwise the occasion has been answered."""
    if isinstance(found, Refusal):
        await occasion.tell(found.reason)
    elif len(found) == 1:
        return found[0]
    elif found:
        names = "\n".join(f"{item.sku}: {item.name}" for _, item in found[:_SHOWN])
        more = "\n…and more." if len(found) > _SHOWN else ""
        await occasion.tell(f"Several items match. Say it again with one's SKU:\n{names}{more}")
    elif occasion.bot.model and len(text.split()) > 2:
        await converse(occasion)  # It only began like a command.
    else:
        await occasion.tell(
            f"No item matches “{clipped(text, 80)}”. Try its SKU or part of its name."
        )
    return None


async def stock_of(occasion: Occasion, text: str) -> None:
    text = text.removeprefix("of ")
    if not (found := await settle_on_one(occasion, text, await find_items(occasion, text))):
        return None
    shelf, item = found
    assessment = await shelf.assess(skus=[item.sku])
    if isinstance(assessment, Refusal):
        return await occasion.tell(assessment.reason)
    words, chart = reorder.outlook(assessment, item.sku)
    parts: list[Part] = [Text(words[:1].upper() + words[1:]), *([chart] if chart else [])]
    parts += [Text(note, tone="quiet") for note in assessment.caveats]
    sources = assessment.survey.position.stock_sources
    return await occasion.reply(notes(f"{item.name} ({item.sku})", parts, sources))


async def low_stock(occasion: Occasion) -> None:
    replies = []
    for shelf in shelves_of(occasion.bot, occasion.person):
        assessment = await shelf.assess()
        if isinstance(assessment, Refusal):
            replies.append(occasion.privately(assessment.reason))
            continue
        low = await asyncio.to_thread(reorder.low_stock, assessment, most=_SHOWN)
        rows = [dict(zip(low.columns, row, strict=True)) for row in low.rows]
        entries = [
            Entry(f"{r['name']} ({r['sku']})", reorder.outlook(assessment, str(r["sku"]))[0])
            for r in rows
        ]
        remarks = [f"These are the {len(rows)} most urgent."] * low.truncated + assessment.caveats
        parts: list[Part] = [Bullets(tuple(entries)), *(Text(r, tone="quiet") for r in remarks)]
        replies += notes(low.title, parts, low.sources)
    await occasion.reply(replies or [occasion.privately(NO_STOCK.reason)])
