"""Finding the intent that reverses a document. An undo is then a proposal like any other."""

from functools import partial

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Person
from okayed.bot.domain.proposals import Intent, Proposal, State
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.gate.after_write import lasting_writes
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import call_target
from okayed.store import case_queries


async def plan_undo(gate: Gate, person: Person, number: str) -> Intent | Refusal:
    """Return the intent that would undo a document, as its target plans it for this person.

    `number` is NUMBER, or TARGET:NUMBER where two targets use the same numbers.
    """
    named, _, rest = number.partition(":")
    accounts = [
        account
        for account in (*person.accounts, *person.without_link)
        if account.target in gate.targets
    ]
    if only := [account for account in accounts if account.target == named]:
        accounts, number = only, rest
    made = {
        account: await gate.store.read(
            partial(lasting_writes, gate, target=account.target, number=number)
        )
        for account in accounts
    }
    known = {
        c.proposal.target
        for c in await gate.store.read(lambda tx: case_queries.by_document(tx, number))
    }
    likely = [account for account in accounts if account.target in known] or accounts
    plans = []
    for account in likely:
        document = made[account][-1].status.document if made[account] else None
        reader = gate.targets[account.target].reader(account.login)
        plan = reader.plan_undo(document.number if document else number, document)
        plans.append(await call_target(gate, account.target, plan))
    intents = [plan for plan in plans if isinstance(plan, Intent)]
    if len(intents) > 1:
        return Refusal(f"Several systems have a {number}. Say “undo {intents[0].target}:{number}”.")
    if not plans:
        return Refusal("You aren't linked to any account.", code=Code.NOT_LINKED)
    return intents[0] if intents else plans[0]


def undone_already(gate: Gate, tx: Tx, undo: Proposal) -> bool:
    """Return whether this undo repeats one that is done or under way.

    A target without receipts cannot tell that a second undo is a repeat, so the store must.
    """
    if not undo.preview.undoes or gate._writers[undo.target].keeps_receipts:
        return False
    number = undo.preview.undoes[-1]
    under_way = any(
        case.status.state is not State.PENDING
        and case.proposal.target == undo.target
        and number in case.proposal.preview.undoes
        for _, case in case_queries.unsettled(tx)
    )
    return under_way or not lasting_writes(gate, tx, target=undo.target, number=number)
