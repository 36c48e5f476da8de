"""Telling a person when approvers will see their request without the agent's rationale."""

from collections.abc import Sequence

from okayed.bot.domain.cards import Card
from okayed.bot.domain.messages import Note, Visibility
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Case
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.store import proposals


async def hidden_rationale_notice(
    bot: Bot, case: Case, approvers: Sequence[str]
) -> tuple[Place, Note] | None:
    """Return a message for the rationale's author, if any of these people may not read it."""
    proposal = case.proposal
    author = proposal.revisions[-1].by if proposal.revisions else proposal.origin.requester
    on_its_card = Source(author.account) in proposal.grounds.sources
    if on_its_card or not author.chat_id or not await _has_new_rationale(bot, case):
        return None
    for chat_id in approvers:
        audience = await Audience.of_place(bot, Place(person=chat_id))
        if await audience.view_of(proposal) is not Visibility.FULL and not audience.unanswered:
            text = (
                "At least one approver will not see the assistant's rationale for "
                f"“{clipped(proposal.preview.title, 150)}”, because it may quote something that "
                "they can't read. Tell them your reasons yourself."
            )
            return Place(person=author.chat_id), Note(Card.saying(text), proposal.preview.sources)
    return None


async def _has_new_rationale(bot: Bot, case: Case) -> bool:
    """Return whether the case has a rationale that approvers are getting for the first time.

    After a signature, or a revision that kept it, it is not new, so nobody is told twice.
    """
    rationale, revisions = case.proposal.grounds.rationale, case.proposal.revisions
    if not rationale or case.status.approvals:
        return False
    if not revisions:
        return True
    earlier = await bot.store.read(lambda tx: proposals.get(tx, revisions[-1].of))
    return earlier.proposal.grounds.rationale != rationale
