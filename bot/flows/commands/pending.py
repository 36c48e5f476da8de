"""Listing what a person can decide, oldest first, for `pending` and for the Home tab."""

import asyncio
from functools import partial

from okayed.bot.cards.listing import listing_card
from okayed.bot.domain.cards import Card, Text
from okayed.bot.domain.messages import ROWS_PER_LISTING, Visibility, listings
from okayed.bot.domain.people import Person, platform_of
from okayed.bot.domain.proposals import Approval, Case, State
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import counted
from okayed.bot.flows.audience import Audience, case_view
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.identify import identify, not_linked
from okayed.bot.flows.interaction import Interaction
from okayed.bot.gate import rights
from okayed.store import case_queries

TITLE = "Waiting for you"
# Each case costs a call to its target, so they are checked a few at a time, and only so many.
_AT_ONCE = 10
_MOST_CHECKED = 2_000


async def list_pending(interaction: Interaction) -> None:
    rows, remarks = await _decidable(interaction.bot, interaction.person, most=3 * ROWS_PER_LISTING)
    if not rows:
        return await interaction.reply_privately(remarks)
    frame = Card(TITLE, (Text(remarks),))
    return await interaction.reply(listings(frame, [case.proposal.id for case, _ in rows]))


async def show_home(bot: Bot, chat_id: str) -> None:
    person = await identify(bot, chat_id)
    if isinstance(person, Refusal) or not person.accounts:
        card = Card.saying(person.reason if isinstance(person, Refusal) else not_linked(chat_id))
    else:
        rows, remarks = await _decidable(bot, person, most=ROWS_PER_LISTING)
        shown = [case_view(bot, case, view, to=chat_id) for case, view in rows]
        card = listing_card(Card(TITLE, (Text(remarks),)), shown)
    await bot.chats[platform_of(chat_id)].show_home(chat_id, card)


async def _decidable(
    bot: Bot, person: Person, *, most: int
) -> tuple[list[tuple[Case, Visibility]], str]:
    """Return the oldest cases that a person can decide, and a remark to put above them."""
    rows: list[tuple[Case, Visibility]] = []
    own = unchecked = after = 0
    for _ in range(_MOST_CHECKED // _AT_ONCE):
        batch = await bot.store.read(partial(case_queries.unsettled, after=after, most=_AT_ONCE))
        verdicts = await asyncio.gather(*(_verdict(bot, person, case) for _, case in batch))
        for (_, case), verdict in zip(batch, verdicts, strict=True):
            if isinstance(verdict, Visibility):
                if verdict is not Visibility.HIDDEN:
                    rows.append((case, verdict))
            elif verdict.cause is Cause.UNAVAILABLE:
                unchecked += 1
            elif case.proposal.origin.requester.account in (*person.accounts, *person.without_link):
                own += 1
        if len(batch) < _AT_ONCE or len(rows) > most or unchecked >= _AT_ONCE:
            break
        after = batch[-1][0]
    else:
        cut_short = f"I checked only the oldest {_MOST_CHECKED:,} open proposals"
        return rows, f"{cut_short}, and you can decide {len(rows) or 'none'} of them."
    return rows[:most], _remarks(len(rows), most, own, unchecked)


async def _verdict(bot: Bot, person: Person, case: Case) -> Visibility | Refusal:
    """Return how much of a case the person may see if they can decide it, or why they cannot."""
    gate, actor = bot.gate, person.actor_in(case.proposal.target)
    if actor and case.status.state is State.UNKNOWN:
        refusal: Approval | Refusal | None = await rights.approver_refusal(gate, actor, case)
    elif actor and case.is_open(gate.clock()):
        refusal = await rights.signature(gate, actor, case)
    else:
        return Visibility.HIDDEN
    if isinstance(refusal, Refusal):
        return refusal
    audience = Audience.of_person(bot, person)
    view = await audience.view_of(case.proposal)
    return audience.unanswered[0] if view is Visibility.HIDDEN and audience.unanswered else view


def _remarks(found: int, most: int, own: int, unchecked: int) -> str:
    if found > most:
        return f"The oldest {most}. More will show as you decide these."
    told = []
    if found:
        told.append(f"{counted(found, 'proposal')}, oldest first.")
    elif not unchecked:
        told.append("Nothing is waiting for you.")
    if unchecked:
        told.append("A system gave no answer, so there may be some that I can't show.")
    if own:
        told.append(f"Waiting for someone else: {counted(own, 'request')} of your own.")
    return " ".join(told)
