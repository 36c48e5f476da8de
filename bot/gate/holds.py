"""What an order's card says about items that are on hold, and what approving it does to them."""

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.buying import PURCHASE_ORDER
from okayed.bot.domain.proposals import Proposal
from okayed.bot.gate.gate import Gate
from okayed.store import shelves

CUT_BY_AN_EDIT = "cut by an edit"


def flags(gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
    """A sentence for each of an order's items that is on hold now."""
    if proposal.operation != PURCHASE_ORDER:
        return ()
    # Lowering a line of a sweep's order holds the rest of it, and not what the order keeps.
    ignoring = "" if _by_hand(proposal) else CUT_BY_AN_EDIT
    held = shelves.held(tx, proposal.target, gate.today(), ignoring=ignoring)
    effect = "ends the hold" if _by_hand(proposal) else "leaves the hold in place"
    return tuple(
        f"{line.name or line.key} is {held[line.key]}. Approving this {effect}."
        for line in proposal.preview.lines
        if line.key in held
    )


def unmentioned(gate: Gate, tx: Tx, proposal: Proposal) -> tuple[str, ...]:
    """Why a card is out of date, if one of its items has a hold that it does not mention."""
    new = set(flags(gate, tx, proposal)) - set(proposal.flags)
    return ("An item in this order has been put on hold",) if new else ()


def end_for(tx: Tx, applied: Proposal) -> None:
    """End the holds on whatever a person has chosen to order again."""
    if applied.operation == PURCHASE_ORDER and _by_hand(applied):
        shelves.lift_holds(tx, applied.target, (line.key for line in applied.preview.lines))


def _by_hand(proposal: Proposal) -> bool:
    return bool(proposal.origin.requester.chat_id)
