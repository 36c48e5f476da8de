"""What an order's card says about items that are on hold, and what approving it does to them."""

from collections.abc import Collection
from datetime import timedelta

from okayed.bot.buying.model.records import PURCHASE_ORDER
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.proposals import Proposal
from okayed.bot.gate.gate import Gate
from okayed.store import audit, proposals
from okayed.store.buying import holds

CUT_BY_AN_EDIT = "cut by an edit"


def flags(gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
    """Return a sentence for each of an order's items that is on hold now."""
    if proposal.operation != PURCHASE_ORDER:
        return ()
    # Lowering a line of a sweep's order holds the rest of it, and not what the order keeps.
    ignoring = "" if _by_hand(proposal) else CUT_BY_AN_EDIT
    held = holds.held(tx, proposal.target, gate.today(), ignoring=ignoring)
    effect = "ends the hold" if _by_hand(proposal) else "leaves the hold in place"
    return tuple(
        f"{line.name or line.key} is {held[line.key]}. Approving this {effect}."
        for line in proposal.preview.lines
        if line.key in held
    )


def unmentioned(gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
    """Say that a card is out of date, if one of its items has a hold that it does not mention."""
    new = set(flags(gate, tx, proposal)) - set(proposal.flags)
    return ("An item in this order has been put on hold",) if new else ()


def end_for(tx: Tx, applied: Proposal) -> None:
    """End the holds on whatever a person has chosen to order again."""
    if applied.operation == PURCHASE_ORDER and _by_hand(applied):
        holds.lift_holds(tx, applied.target, (line.key for line in applied.preview.lines))


def hold_what_was_cut(gate: Gate, tx: Tx, edited: Proposal) -> None:
    """Hold what an edit cut from a sweep's order, so that the next sweep leaves the rest alone."""
    if edited.origin.kind != "sweep":
        return
    target, today = edited.target, gate.today()
    first = proposals.get(tx, edited.revisions[0].of).proposal
    asked, kept = ({x.key: x.quantity or 0 for x in p.preview.lines} for p in (first, edited))
    cut = {sku for sku, quantity in asked.items() if kept.get(sku, 0) < quantity}
    holds.lift_holds(tx, target, asked.keys() - cut, reason=CUT_BY_AN_EDIT)
    until = today + timedelta(days=gate.settings.expire_days)
    holds.hold(
        tx, target, cut - holds.held(tx, target, today).keys(), reason=CUT_BY_AN_EDIT, until=until
    )


def lift(gate: Gate, tx: Tx, target: str, sku: str, *, by: str) -> bool:
    """End an item's hold and audit that. Return False if it had none."""
    if lifted := holds.lift_holds(tx, target, [sku]):
        audit.append(tx, "hold lifted", gate.clock(), actor=by, data={"sku": sku, "target": target})
    return bool(lifted)


async def holds_after_lifting(gate: Gate, skus: Collection[str]) -> list[tuple[str, str, str]]:
    """Lift the holds on these SKUs, and return the target, SKU and reason of each that remains."""

    def lift_all(tx: Tx) -> list[tuple[str, str, str]]:
        for sku in skus:
            if not sum(lift(gate, tx, target, sku, by="operator") for target in gate.targets):
                raise OkayedError(f"{sku} is not on hold. `okayed holds` lists those that are.")
        today = gate.today()
        return [(t, *hold) for t in gate.targets for hold in holds.held(tx, t, today).items()]

    return await gate.store.write(lift_all)


def _by_hand(proposal: Proposal) -> bool:
    """Whether a person asked for this, and not a sweep."""
    return bool(proposal.origin.requester.chat_id)
