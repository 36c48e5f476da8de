"""Undo is a proposal like any other. This finds the intent for it."""

from functools import partial

from okayed.bot.domain.people import Person
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.gate.aftermath import lasting_writes
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import answered


async def plan_undo(gate: Gate, person: Person, number: str) -> Intent | Refusal:
    """NUMBER, or TARGET:NUMBER where two targets use the same numbers."""
    named, _, rest = number.partition(":")
    accounts = [account for account in person.accounts if account.target in gate.targets]
    if only := [account for account in accounts if account.target == named]:
        accounts, number = only, rest
    made = {
        account: await gate.store.read(
            partial(lasting_writes, gate, target=account.target, number=number)
        )
        for account in accounts
    }
    likely = [account for account in accounts if made[account]] or accounts
    plans = []
    for account in likely:
        document = made[account][-1].status.document if made[account] else None
        reader = gate.targets[account.target].reader(account.login)
        plan = reader.plan_undo(document.number if document else number, document)
        plans.append(await answered(gate, account.target, plan))
    intents = [plan for plan in plans if isinstance(plan, Intent)]
    if len(intents) > 1:
        return Refusal(f"Several systems have a {number}. Say “undo {intents[0].target}:{number}”.")
    return (intents or plans or [Refusal("You aren't linked to any account.")])[0]
