"""The quick reasons for rejecting an order, and the holds that two of them place on its items."""

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from okayed.bot.buying.model.records import PURCHASE_ORDER
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Input
from okayed.bot.domain.operations import Line
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.hooks import RejectOptions
from okayed.store.buying import holds

TOO_DEAR = "Too dear"
WRONG_SUPPLIER = "Wrong supplier"
NOT_FOR_TWO_WEEKS = "Not for two weeks"
DISCONTINUED = "Discontinued"
HOLDING_REASONS = (NOT_FOR_TWO_WEEKS, DISCONTINUED)
_ITEMS = Input(
    "skus",
    "Only these items",
    hint="For the last two reasons: names or SKUs to stop proposing, with commas between.",
)


def options_for(proposal: Proposal) -> RejectOptions | None:
    """Return the reject form's quick reasons and inputs, if the proposal is a purchase order."""
    if proposal.operation != PURCHASE_ORDER:
        return None
    inputs = (_ITEMS,) if len(proposal.preview.lines) > 1 else ()
    return RejectOptions(("Too many", TOO_DEAR, WRONG_SUPPLIER, *HOLDING_REASONS), inputs)


def hold_for(
    gate: Gate, proposal: Proposal, reason: str, values: Mapping[str, str]
) -> Callable[[Tx], None] | Refusal | None:
    """Return the step that holds the items which this rejection names, if its reason holds any."""
    if proposal.operation != PURCHASE_ORDER or reason not in HOLDING_REASONS:
        return None
    lines, typed = proposal.preview.lines, values.get(_ITEMS.name, "").split(",")
    named = {name: _sku_meant(name, lines) for name in map(str.strip, typed) if name}
    if strangers := [name for name, sku in named.items() if not sku]:
        return Refusal(f"This order has no line for {listed(strangers)}.")
    if not named and reason == DISCONTINUED and len(lines) > 1:
        return Refusal("Say which of this order's items are discontinued.")
    skus = [*named.values()] or [line.key for line in lines]
    until = gate.today() + timedelta(days=14) if reason == NOT_FOR_TWO_WEEKS else None
    return lambda tx: holds.hold(tx, proposal.target, skus, reason=reason.lower(), until=until)


def _sku_meant(typed: str, lines: Sequence[Line]) -> str:
    """Return the SKU of the one line with this SKU or name, or nothing. Digests show only names."""
    wanted = typed.casefold().split()
    fits = {line.key for line in lines if line.key.casefold().split() == wanted}
    fits = fits or {line.key for line in lines if line.name.casefold().split() == wanted}
    return fits.pop() if len(fits) == 1 else ""
