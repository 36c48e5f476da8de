"""What a sweep makes of rejected orders: it changes the supplier if it can, or else flags them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from okayed.bot.buying import reorder
from okayed.bot.buying.flows.reject_reasons import HOLDING_REASONS, TOO_DEAR, WRONG_SUPPLIER
from okayed.bot.buying.model.records import PURCHASE_ORDER
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Case, Decision, Proposal, State
from okayed.bot.domain.wording import clipped, day, listed
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.settings import Sweep
from okayed.store import case_queries

_REMEMBERED_FOR = timedelta(days=90)


@dataclass(frozen=True, slots=True)
class Rejection:
    """A rejected order, with the decision that rejected it."""

    case: Case
    decision: Decision
    skus: frozenset[str]
    """Its items that nobody has ordered from the same supplier since."""

    @property
    def supplier(self) -> str:
        return self.case.proposal.preview.party


async def rejections_in_force(bot: Bot, target: str) -> list[Rejection]:
    """Return the rejections of orders that still count, newest first."""
    operation, since = f"{target}.{PURCHASE_ORDER}", bot.gate.clock() - _REMEMBERED_FOR

    def read(tx: Tx) -> list[Rejection]:
        rejected = [
            Rejection(case, decision, _skus(case.proposal))
            for case in case_queries.rejections(tx, since=since)
            if case.proposal.full_name == operation
            and (decision := case.status.decision)
            and _counts(case.proposal, decision)
        ]
        earliest = {rejection.supplier: rejection.decision.at for rejection in rejected}
        ordered = {
            supplier: case_queries.open_or_recent(tx, operation=operation, party=supplier, since=at)
            for supplier, at in earliest.items()
        }
        return [_less_reordered(rejection, ordered[rejection.supplier]) for rejection in rejected]

    return [rejection for rejection in await bot.store.scan(read) if rejection.skus]


def objections(rejections: Sequence[Rejection]) -> "reorder.Objections":
    """Return the rejections that another choice of supplier can answer."""

    def offers(reason: str) -> set[tuple[str, str]]:
        given = (r for r in rejections if r.decision.reason == reason)
        return {(sku, rejection.supplier) for rejection in given for sku in rejection.skus}

    return reorder.Objections(wrong=offers(WRONG_SUPPLIER), too_dear=offers(TOO_DEAR))


async def flag_repeats(bot: Bot, sweep: Sweep, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Flag each order that asks a supplier for an item that was rejected from that supplier."""
    rejections = await rejections_in_force(bot, sweep.run_as.target)
    channel = bot.settings.channels.get(sweep.post_to or "")
    readers = Audience(bot, channel.audience if channel else (sweep.run_as,))
    if channel:
        readers = replace(readers, channel=channel.id)
    return [await _flagged(readers, proposal, rejections) for proposal in proposals]


async def _flagged(
    readers: Audience, proposal: Proposal, rejections: Sequence[Rejection]
) -> Proposal:
    if proposal.operation != PURCHASE_ORDER:
        return proposal
    grounds, unflagged = proposal.grounds, _skus(proposal)
    for rejection in rejections:
        if rejection.supplier == proposal.preview.party and (skus := unflagged & rejection.skus):
            unflagged -= skus
            names = [line.name or line.key for line in proposal.preview.lines if line.key in skus]
            flag, sources = await _told(readers, rejection, listed(names, most=3))
            grounds = replace(
                grounds, flags=(*grounds.flags, flag), sources=(*grounds.sources, *sources)
            )
    return replace(proposal, grounds=grounds)


async def _told(
    readers: Audience, rejection: Rejection, items: str
) -> tuple[str, tuple[Source, ...]]:
    """Say as much of who rejected it and why as these readers may see, with the sources of that."""
    if (shown := await readers.case_view(rejection.case)) is None:
        return f"An earlier order for {items} was rejected.", ()
    decision, gate = rejection.decision, readers.bot.gate
    when = day(decision.at.astimezone(gate.settings.timezone).date(), today=gate.today())
    why = f" (“{clipped(shown.note, 200)}”)" if shown.note else ""
    words = [Source.words_of(decision.by.account)] if shown.hears_note else []
    flag = f"Rejected by {decision.by} on {when}{why}: {items}."
    return flag, (*shown.preview.sources, *words)


def _counts(proposal: Proposal, decision: Decision) -> bool:
    """Whether a rejection should weigh on later sweeps.

    One that placed a hold need not, and withdrawing one's own request is no verdict on the order.
    """
    own = decision.by.account == proposal.origin.requester.account
    withdrawn = own and not (proposal.requester_has_right and decision.reason)
    by_hand = bool(proposal.origin.requester.chat_id)
    return decision.reason not in HOLDING_REASONS and not (by_hand and withdrawn)


def _less_reordered(rejection: Rejection, orders: Sequence[Case]) -> Rejection:
    """Drop from a rejection the items that have been ordered since."""
    later = (
        _skus(case.proposal)
        for case in orders
        if case.status.state is State.APPLIED
        and case.status.approvals[-1].at > rejection.decision.at
    )
    return replace(rejection, skus=rejection.skus.difference(*later))


def _skus(proposal: Proposal) -> frozenset[str]:
    return frozenset(line.key for line in proposal.preview.lines if line.quantity)
