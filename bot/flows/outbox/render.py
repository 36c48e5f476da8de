"""Turning what a message is to show into a card, as things stand at this moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from okayed.bot.cards.case_view import CaseView
from okayed.bot.cards.listing import listing_card, stub_card
from okayed.bot.cards.proposal import proposal_card
from okayed.bot.cards.results import buttons_of
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Card, Grid, Text
from okayed.bot.domain.messages import Listing, Note, ProposalCard, Visibility, proposals_in
from okayed.bot.domain.proposals import Case
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.audience import Audience, case_view
from okayed.bot.flows.bot import Bot
from okayed.store import proposals
from okayed.store.outbox import Outgoing

FRAME = ""
"""The key, in a message's views, for all of the message that is not a proposal."""


@dataclass(frozen=True, slots=True)
class Rendered:
    """A message's card, and the visibility at which each of its proposals was drawn."""

    card: Card
    views: dict[str, Visibility]
    withheld: bool = False
    """It was found just now that this place may not see all of it."""


def shown_cases(tx: Tx, proposal_ids: Sequence[str]) -> list[Case]:
    """Load the cases to show for these ids. A request that has been priced gives the priced one."""
    cases = [proposals.get(tx, proposal_id) for proposal_id in proposal_ids]
    return [
        proposals.get(tx, case.status.successor)
        if case.status.replaced_because == "review"
        else case
        for case in cases
    ]


async def render(bot: Bot, message: Outgoing, *, small: bool = False) -> Rendered:
    """Draw a message's card as its place may see it. With `small`, draw a shorter one.

    What a place was once found able to see is not checked again, so an outage cannot freeze its
    cards.
    """
    content = message.content
    assert isinstance(content, Note | ProposalCard | Listing)
    if isinstance(content, Note) and content.sources is None:
        return Rendered(_fitted(content.card, small), message.views)
    cases = await bot.store.read(lambda tx: shown_cases(tx, proposals_in(content)))
    keys = [case.proposal.id for case in cases]
    if not isinstance(content, ProposalCard):
        keys.append(FRAME)
    views, unchecked = message.views, False
    if unjudged := not views.keys() >= set(keys):
        audience = await Audience.of_place(bot, message.place)
        views = await judge(audience, content, cases) | views
        unchecked = bool(audience.unanswered)
    whole = all(views[key] is Visibility.FULL for key in keys)
    rows = [await _row(bot, message, case, views[case.proposal.id]) for case in cases]
    card = stub = stub_card(message.key, unchecked=unchecked)
    match content:
        case Note() if whole:
            card = _fitted(content.card, small)
            card = replace(card, parts=(*card.parts, *buttons_of(content, message.key)))
        case ProposalCard() if rows[0]:
            card = proposal_card(
                rows[0],
                lead=content.lead if rows[0].case.proposal.id == content.proposal_id else "",
                small=small,
            )
        case Listing() if whole or (message.place.person and views[FRAME] is Visibility.FULL):
            key = message.key if content.approve_all else ""
            card = listing_card(content.frame, rows, key=key, small=small)
            if unchecked and not all(rows):
                card = replace(card, parts=(*card.parts, *stub.parts))
    if unchecked:
        # What an outage hid is judged again when the message next changes.
        full = {key: view for key, view in views.items() if view is Visibility.FULL}
        views = full | message.views
    return Rendered(card, views, withheld=unjudged and not whole)


async def _row(bot: Bot, message: Outgoing, case: Case, view: Visibility) -> CaseView | None:
    """Return one case as the message's place may see it, or None if it is hidden there."""
    if view is Visibility.HIDDEN:
        return None
    shown = case_view(bot, case, view, to=message.place.person)
    if not (case.status.decision and case.status.decision.note):
        return shown
    # A note is new to this place, which may have changed since it was judged.
    now = await (await Audience.of_place(bot, message.place)).case_view(case)
    return replace(
        shown, hears_note=bool(now and now.hears_note), to_requester=bool(now and now.to_requester)
    )


async def judge(
    audience: Audience, content: Note | ProposalCard | Listing, cases: Sequence[Case]
) -> dict[str, Visibility]:
    """Return how much the audience may see of each proposal in a message, and of its FRAME."""
    views = {case.proposal.id: await audience.view_of(case.proposal) for case in cases}
    if not isinstance(content, ProposalCard):
        views[FRAME] = (
            Visibility.FULL if await audience.may_see(content.sources or ()) else Visibility.HIDDEN
        )
    return views


def _fitted(card: Card, small: bool) -> Card:
    """Return the card, or if `small` only the start of its text and tables, as plain words."""
    if not small:
        return card
    words = " ".join(part.text for part in card.parts if isinstance(part, Text))
    grids = (part for part in card.parts if isinstance(part, Grid))
    words += "".join(f"\n{' | '.join(row)}" for g in grids for row in (g.columns, *g.rows))
    excuse = Text("The rest would not fit here. Ask for less at a time.", tone="quiet")
    return replace(card, parts=(Text(clipped(words, 1_500) or card.headline), excuse))
