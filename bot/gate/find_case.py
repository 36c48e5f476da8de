"""The steps that every button shares: finding the case behind it, and auditing a refusal."""

from okayed.bot.cards.outcome import too_late
from okayed.bot.domain.people import Actor, Person
from okayed.bot.domain.proposals import Case, State
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import actor_for
from okayed.store import audit, proposals

# A case that is pending and no longer open has expired, although that is not yet recorded.
_TOO_LATE = {
    State.PENDING: Code.EXPIRED,
    State.EXPIRED: Code.EXPIRED,
    State.SUPERSEDED: Code.REPLACED,
}


async def find_case(gate: Gate, person: Person, ref: str) -> tuple[Case, Actor] | Refusal:
    """Return the case that a button names, and the clicker's account in its target."""
    case = await gate.store.read(lambda tx: proposals.load(tx, ref.partition(".")[0]))
    if case is None or case.ref != ref:
        return Refusal("That button doesn't match any proposal of mine.", code=Code.UNKNOWN_BUTTON)
    if case.proposal.target not in gate.targets:
        return Refusal(f"{case.proposal.target} is no longer connected.", code=Code.NOT_OFFERED)
    actor = actor_for(person, case.proposal.target)
    return actor if isinstance(actor, Refusal) else (case, actor)


async def open_case(gate: Gate, person: Person, ref: str) -> tuple[Case, Actor] | Refusal:
    """Find a button's case as `find_case` does, and refuse if it can no longer be decided."""
    found = await find_case(gate, person, ref)
    if isinstance(found, Refusal) or found[0].is_open(gate.clock()):
        return found
    case, _ = found
    return Refusal(too_late(case), code=_TOO_LATE.get(case.status.state, Code.ALREADY_DECIDED))


async def refused(gate: Gate, person: Person, ref: str, attempt: str, refusal: Refusal) -> Refusal:
    """Audit a refusal and return it. `attempt` names what the person tried to do."""
    data = {
        "attempt": attempt,
        "accounts": [*map(str, person.accounts)],
        "code": refusal.code,
        "reason": refusal.reason,
    }
    proposal_id = ref.partition(".")[0][:40]
    await gate.store.write(
        lambda tx: audit.append(
            tx, "refused", gate.clock(), actor=person.chat_id, data=data, proposal=proposal_id
        )
    )
    return refusal
