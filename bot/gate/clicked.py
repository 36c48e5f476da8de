"""What every button shares: finding the case behind it, and auditing a refusal."""

from okayed.bot.cards.outcome import too_late
from okayed.bot.domain.people import Actor, Person
from okayed.bot.domain.proposals import Case
from okayed.bot.domain.refusals import Refusal
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import actor_for
from okayed.store import audit, proposals


async def find_case(gate: Gate, person: Person, ref: str) -> tuple[Case, Actor] | Refusal:
    """The case that a button names, and the account that the clicker has in its target."""
    case = await gate.store.read(lambda tx: proposals.load(tx, ref.partition(".")[0]))
    if case is None or case.ref != ref:
        return Refusal("That button doesn't match any proposal of mine.")
    if case.proposal.target not in gate.targets:
        return Refusal(f"{case.proposal.target} is no longer connected.")
    actor = actor_for(person, case.proposal.target)
    return actor if isinstance(actor, Refusal) else (case, actor)


async def open_case(gate: Gate, person: Person, ref: str) -> tuple[Case, Actor] | Refusal:
    found = await find_case(gate, person, ref)
    if isinstance(found, Refusal) or found[0].is_open(gate.clock()):
        return found
    return Refusal(too_late(found[0]))


async def refused(gate: Gate, person: Person, ref: str, attempt: str, refusal: Refusal) -> Refusal:
    """Audit a refusal, and hand it back."""
    data = {"attempt": attempt, "accounts": [*map(str, person.accounts)], "reason": refusal.reason}
    proposal_id = ref.partition(".")[0][:40]
    await gate.store.write(
        lambda tx: audit.append(
            tx, "refused", gate.clock(), actor=person.chat_id, data=data, proposal=proposal_id
        )
    )
    return refusal
