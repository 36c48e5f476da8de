"""Putting one request to a whole bot of its own, and noting all that follows."""

import asyncio
from functools import partial

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.bot.ports.model import Reply
from okayed.store import case_queries, inbox
from tests.live.model_requests.outcomes import Outcome
from tests.live.model_requests.requests import CLERK
from tests.support.shop import select
from tests.support.world import open_world


class _Tap:
    """Listens between the spending meter and the model."""

    def __init__(self, model):
        self.told, self.transcript, self.usage = [], [], []
        self._reply, model.reply = model.reply, self.reply

    async def reply(self, system, tools, messages):
        last = messages[-1]
        if not isinstance(last, Reply):
            sent = [last] if isinstance(last, str) else [result.text for result in last]
            self.told += sent
            self.transcript.append({"sent": sent})
        reply = await self._reply(system, tools, messages)
        calls = [[call.name, call.arguments] for call in getattr(reply, "calls", ())]
        self.transcript.append({"text": reply.text, "calls": calls})
        self.usage.append(reply.usage)
        return reply


async def put(request, folder, variables):
    """`variables` name the model. Everything else is on this machine."""
    async with open_world(folder, model=False, environ=variables) as world:
        thread = await request.before(world) if request.before else None
        tap = _Tap(world.bot.model.model)
        shop, cards, seen = await _shop(world), await _cards(world), _seen(world, request.who)
        await world.chat.say(request.who, request.text, thread=thread or "")
        # The turn's own time limit ends this. Looking seldom leaves the CPU to a local model.
        while await world.bot.store.read(inbox.backlog):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await world.idle()
        new = [shown for key, shown in _seen(world, request.who).items() if key not in seen]
        return Outcome(
            seen="\n".join(shown.text for shown in new),
            told="\n".join(tap.told),
            cards=(await _cards(world))[len(cards) :],
            pictures=sum(shown.pictures for shown in new),
            shop_changed=await _shop(world) != shop,
            may_see_costs=request.who != CLERK,
            transcript=tap.transcript,
            usage=tap.usage,
        )


def _seen(world, who):
    return {(shown.id, shown.text): shown for shown in world.seen_by(who, "floor")}


async def _cards(world):
    page = await world.bot.store.read(partial(case_queries.page, after=0))
    return [case.proposal for _, case in page]


async def _shop(world):
    every_table = tables.items.metadata.tables.values()
    return [await select(world.shop, sa.select(table)) for table in every_table]
