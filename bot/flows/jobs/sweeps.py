"""Running a sweep: it reads as its own account, and files proposals with one digest."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from okayed.bot.cards.agent_answer import parts_of
from okayed.bot.database.transactions import Tx
from okayed.bot.domain import digests, reorder
from okayed.bot.domain.cards import Card, Text
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.messages import Content, listings
from okayed.bot.domain.people import Actor
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Origin, Proposal
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.turns import Intents, Request, TurnFailed
from okayed.bot.domain.wording import clipped, counted, listed
from okayed.bot.flows import rejections
from okayed.bot.flows.assistant.turns import run_agent
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.figures import explain_order
from okayed.bot.flows.interaction import notes
from okayed.bot.flows.shelf import Inventory
from okayed.bot.gate import intake
from okayed.bot.settings import Sweep
from okayed.store import case_queries, inbox, key_values, outbox


@dataclass(frozen=True)
class SweepResult:
    digest: list[Content]
    checked: int = 0
    proposals: list[Proposal] = field(default_factory=list)
    skipped: list[reorder.Skipped] = field(default_factory=list)
    remember: Callable[[Tx], None] | None = None
    heading: Card | None = None
    """The digest's words, before it is cut into pages."""
    sales_end: date | None = None
    """Set when the sales records stop too long ago to forecast from."""


async def run_sweep(
    bot: Bot, name: str, *, as_of: date | None = None, dry_run: bool = False, event: str = ""
) -> SweepResult:
    """`event` is the inbox key of a scheduled run, which ends with the same transaction."""
    if (sweep := bot.settings.sweeps.get(name)) is None:
        known = listed(list(bot.settings.sweeps)) or "none; add one under [sweeps]"
        raise OkayedError(f"There is no sweep named '{name}'. The settings have {known}.")
    if as_of and not 1900 < as_of.year < 3000:
        raise OkayedError(f"{as_of} is not a day that sales could end on.")
    # Two runs can race, so one that finds itself overtaken starts again from what is now true.
    for _ in range(5):
        mark = await bot.store.read(case_queries.newest)
        result = await _KINDS[sweep.kind](bot, name, sweep, as_of or bot.gate.today())
        if isinstance(result, Refusal):
            raise OkayedError(f"The {name} sweep could not run as {sweep.run_as}. {result.reason}")
        if dry_run or await bot.gate.change(partial(_store, bot, name, result, mark, event)):
            return result
    raise OkayedError(f"Other orders kept overtaking the {name} sweep. Run it again.")


def _store(bot: Bot, name: str, result: SweepResult, mark: int, event: str, tx: Tx) -> bool:
    for proposal in result.proposals:
        since = case_queries.keys_proposed(tx, proposal.full_name, after=mark)
        if any(line.key in since for line in proposal.preview.lines):
            return False
    if event and not inbox.finish(tx, event):
        return True
    for proposal in result.proposals:
        intake.file(bot.gate, tx, proposal)
    if result.remember:
        result.remember(tx)
    if key_values.get(tx, last_run_key(name)) is None:
        key_values.put(tx, last_run_key(name), bot.gate.clock().isoformat())
    post(bot, tx, name, result.digest)
    return True


def last_run_key(name: str) -> str:
    return f"swept/{name}"


def post(bot: Bot, tx: Tx, name: str, contents: list[Content]) -> None:
    sweep = bot.settings.sweeps.get(name)  # It may have been taken out while it ran.
    if sweep and (channel := bot.settings.channels.get(sweep.post_to or "")):
        for content in contents:
            outbox.put(tx, Place(channel.id), content, bot.gate.clock())


def _shelf(bot: Bot, sweep: Sweep) -> Inventory | Refusal:
    return Inventory.of(bot, sweep.run_as) or Refusal(f"{sweep.run_as.target} keeps no stock.")


async def _low_stock(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    if isinstance(inventory := _shelf(bot, sweep), Refusal):
        return inventory
    objections = rejections.objections(
        await rejections.standing_rejections(bot, sweep.run_as.target)
    )
    assessment = await inventory.assess(as_of=day, fill_rate=sweep.fill_rate, objections=objections)
    if isinstance(assessment, Refusal):
        return assessment
    position = assessment.table.position
    if not position.priced:
        return Refusal("That account can't see costs. Set run_as to one that can.")
    origin = Origin("sweep", name, Actor(sweep.run_as))
    proposals, skipped = [], list(assessment.skipped)
    for intent in await asyncio.to_thread(reorder.order_intents, assessment, sweep.run_as.target):
        proposal = await intake.prepare(bot.gate, intent, origin)
        if not isinstance(proposal, Refusal):
            proposals.append(proposal)
        elif proposal.cause is Cause.INVALID:
            skipped += [
                reorder.Skipped(line["sku"], proposal.reason) for line in intent.arguments["items"]
            ]
        else:
            return proposal
    proposals = await rejections.flag_repeats(bot, sweep, proposals)
    frame = digests.low_stock(
        day,
        checked=assessment.checked,
        proposals=proposals,
        waiting=len(await bot.store.read(inventory.orders_in_hand)),
        skipped=[(entry.sku, entry.reason) for entry in skipped],
        late=await asyncio.to_thread(reorder.late_orders, position),
        remarks=assessment.notes,
    )
    sources = (*position.stock_sources, *position.cost_sources)
    digest = listings(frame, [p.id for p in proposals], sources=sources, approve_all=True)
    remember = partial(inventory.remember, assessment=assessment)
    sales_end = position.last_sale if assessment.outdated else None
    return SweepResult(
        [*digest], assessment.checked, proposals, skipped, remember, frame, sales_end
    )


async def _overdue(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    if isinstance(inventory := _shelf(bot, sweep), Refusal):
        return inventory
    if isinstance(position := await inventory.position(as_of=day), Refusal):
        return position
    checked = sum(not order.closed for order in position.open_orders)
    late = await asyncio.to_thread(reorder.late_orders, position)
    card = digests.overdue(day, checked=checked, late=late)
    return SweepResult(notes(card.title, card.parts, position.stock_sources), checked)


async def _question(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    assert sweep.question is not None
    request = Request(sweep.question, day)
    turn = await run_agent(bot, [sweep.run_as], request)
    if isinstance(turn.outcome, TurnFailed):
        return Refusal(turn.outcome.text)
    title = clipped(sweep.question, 140)
    if not isinstance(turn.outcome, Intents):
        return SweepResult(
            notes(title, parts_of(turn.outcome, turn.evidence, request), turn.sources)
        )
    model = bot.model.name if bot.model else ""
    origin = Origin(
        "scheduled-question", name, Actor(sweep.run_as), turn=sweep.question, model=model
    )
    intents = [await explain_order(bot, [sweep.run_as], intent) for intent in turn.outcome.intents]
    prepared = [await intake.prepare(bot.gate, intent, origin) for intent in intents]
    proposals = [proposal for proposal in prepared if not isinstance(proposal, Refusal)]
    refusals = [refusal for refusal in prepared if isinstance(refusal, Refusal)]
    for refusal in refusals:
        if refusal.cause is Cause.UNAVAILABLE or not proposals:
            return refusal
    proposals = await rejections.flag_repeats(bot, sweep, proposals)
    # Only how many: the reasons may hold more than the channel may see.
    remark = Text(f"Left out: {counted(len(refusals), 'change')} that the system refused.")
    frame = Card(title, (remark,) if refusals else ())
    digest = listings(frame, [p.id for p in proposals], sources=turn.sources)
    return SweepResult([*digest], proposals=proposals)


_KINDS = {"low-stock": _low_stock, "overdue": _overdue, "question": _question}
