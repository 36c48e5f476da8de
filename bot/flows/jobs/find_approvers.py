"""Finding who could sign a proposal now. A check that went unanswered is not a refusal."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from okayed.bot.domain.people import BUILT_IN, Account, Actor
from okayed.bot.domain.proposals import Approval, Case
from okayed.bot.domain.refusals import Cause
from okayed.bot.gate import rights
from okayed.bot.gate.gate import Gate
from okayed.store import identities

# Each check is a call to the target, which real clicks share.
_AT_ONCE = 4
# Long enough for a limit on calls a second to let more through.
PAUSE_SECONDS = 1


class Approvers(NamedTuple):
    """The people who were found able to sign one case."""

    chat_ids: Sequence[str] = ()
    cut_short: bool = False
    """The target stopped answering, so there may be others."""
    away: bool = False
    """Nobody who is present can sign, and these people are away."""


async def find_approvers(gate: Gate, cases: Sequence[Case]) -> list[Approvers]:
    """Return who can sign each case, leaving out anyone whom the target will not answer for.

    People who are away are sought only when nobody who is present can sign.
    """
    links, away = await gate.store.read(
        lambda tx: (identities.everyone(tx), identities.stand_ins(tx, gate.today()))
    )
    if BUILT_IN not in gate.settings.targets:
        links += [(chat_id, Account(BUILT_IN, chat_id)) for chat_id in dict(links)]
    present = [Actor(account, chat_id) for chat_id, account in links if account not in away]
    absent = [Actor(account, chat_id) for chat_id, account in links if account in away]
    troubled: set[Actor] = set()

    async def find(case: Case) -> Approvers:
        found = await _search(gate, case, present, troubled)
        if found.chat_ids or found.cut_short:
            return found
        found = await _search(gate, case, absent, troubled)
        return found._replace(away=bool(found.chat_ids))

    return [await find(case) for case in cases]


async def _search(gate: Gate, case: Case, present: list[Actor], troubled: set[Actor]) -> Approvers:
    """Return which of these people can sign, asking again for any whose check went unanswered.

    `troubled` gathers those for whom the target fails while it answers for others, so that each
    costs only one pause.
    """
    actors = [actor for actor in present if actor.account.target == case.proposal.target]
    able, unanswered = await _ask(gate, case, actors)
    while unanswered and not (able and troubled.issuperset(unanswered)):
        await asyncio.sleep(PAUSE_SECONDS)
        more, still = await _ask(gate, case, unanswered)
        if still == unanswered:
            answering, _ = await _ask(gate, case, able[:1])
            if not answering:
                return Approvers([actor.chat_id for actor in able], cut_short=True)
            more, still = await _ask(gate, case, unanswered)
        if still == unanswered:
            # Failing both before and after an answer for someone else is no single outage.
            troubled.update(still)
        able, unanswered = able + more, still
    return Approvers([actor.chat_id for actor in able])


async def _ask(gate: Gate, case: Case, actors: list[Actor]) -> tuple[list[Actor], list[Actor]]:
    """Return those who may sign, and those who could not be checked."""
    able, unanswered = [], []
    for start in range(0, len(actors), _AT_ONCE):
        some = actors[start : start + _AT_ONCE]
        answers = await asyncio.gather(*(rights.signature(gate, actor, case) for actor in some))
        for actor, answer in zip(some, answers, strict=True):
            if isinstance(answer, Approval):
                able.append(actor)
            elif answer.cause is Cause.UNAVAILABLE:
                unanswered.append(actor)
    return able, unanswered
