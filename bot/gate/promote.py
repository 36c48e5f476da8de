"""Approving under a standing approval, which is off by default and the only way without a click."""

from dataclasses import dataclass
from datetime import timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Actor
from okayed.bot.domain.proposals import Approval, Case, Proposal, State
from okayed.bot.gate import rights, switches
from okayed.bot.gate.claim import claim, signed
from okayed.bot.gate.execute import execute
from okayed.bot.gate.gate import Gate
from okayed.bot.settings import Promotion
from okayed.store import case_queries, key_values

REJECTION_HOLDS_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class PromotionStatus:
    """How an operation's past decisions compare with what a promotion needs."""

    operation: str
    decisions: int
    needed: int
    unedited: float
    qualifies: bool
    promotion: str
    """One of none, active, suspended, expired, or waiting for enough decisions."""

    @property
    def sentence(self) -> str:
        if self.promotion == "suspended":
            return f"Suspended by an undo, until an operator says “resume {self.operation}”."
        if self.promotion in ("active", "expired"):
            return f"Its standing approval is {self.promotion}."
        verdict = "It qualifies" if self.qualifies else "It does not qualify yet"
        record = f"{self.decisions} of {self.needed} decisions"
        return f"{verdict}: {record}, {self.unedited:.0%} of them approved unedited."


def promotion_status(gate: Gate, tx: Tx, operation: str) -> PromotionStatus:
    """Return an operation's status, judged by the default thresholds if it has no promotion."""
    promotion = _promotion_of(gate, operation)
    needed, share = (
        getattr(promotion, name) if promotion else Promotion.model_fields[name].default
        for name in ("min_decisions", "min_unedited")
    )
    decisions, unedited = case_queries.decision_counts(tx, operation=operation, most=needed)
    qualifies = decisions >= needed and unedited >= round(share * decisions, 6)
    if promotion is None:
        state = "none"
    elif gate.today() > promotion.expires:
        state = "expired"
    elif switches.promotion_suspended(tx, operation):
        state = "suspended"
    else:
        state = "active" if qualifies else "waiting"
    unedited_share = unedited / decisions if decisions else 0.0
    return PromotionStatus(operation, decisions, needed, unedited_share, qualifies, state)


async def promote(gate: Gate, case: Case) -> bool:
    """Approve a new proposal under its operation's promotion, if every condition holds."""
    proposal, policy = case.proposal, gate.policy
    promotion = _promotion_of(gate, proposal.full_name)
    approver = promotion and _approver(promotion, proposal)
    if not (promotion and approver and _needs_nobody(gate, case) and proposal.preview.amount):
        return False
    currency = gate.targets[proposal.target].currency or proposal.preview.amount.currency
    amount = gate.rulebook.convert(proposal.preview.amount, currency)
    if amount is None or abs(amount) > promotion.max_amount:
        return False
    for account in {promotion.owner, approver.account}:
        if await rights.target_refusal(gate, account.login, proposal):
            return False
    status = signed(gate, case, (Approval(approver, gate.clock(), standing=True),))
    cap = f"promoted/{proposal.full_name}"

    def claim_within_cap(tx: Tx) -> Case | None:
        fits = key_values.total_on(tx, cap, gate.today()) + abs(amount) <= promotion.daily_amount
        if not fits or promotion_status(gate, tx, proposal.full_name).promotion != "active":
            return None
        if _recently_rejected(gate, tx, proposal):
            return None
        claimed = claim(gate, tx, case, status, checked_under=policy)
        if not isinstance(claimed, Case):
            return None
        key_values.add_to_total(tx, cap, gate.today(), abs(amount))
        return claimed

    claimed = await gate.change(claim_within_cap)
    if claimed and claimed.status.state is State.EXECUTING:
        await execute(gate, claimed)
    return claimed is not None


def _recently_rejected(gate: Gate, tx: Tx, proposal: Proposal) -> bool:
    """Return whether a person has lately rejected the same thing, which no promotion overrules."""
    keys = {line.key for line in proposal.preview.lines}
    return any(
        case.proposal.full_name == proposal.full_name
        and (not keys or any(line.key in keys for line in case.proposal.preview.lines))
        for case in case_queries.rejections(tx, since=gate.clock() - REJECTION_HOLDS_FOR)
    )


def _promotion_of(gate: Gate, operation: str) -> Promotion | None:
    return next((p for p in gate.settings.promotions if p.operation == operation), None)


def _approver(promotion: Promotion, proposal: Proposal) -> Actor | None:
    """Return the account in whose name a promotion would approve, or None if it may not.

    Whatever a model wrote runs only with the rights of the person who asked for it.
    """
    if proposal.origin.kind == "sweep":
        return Actor(promotion.owner)
    return (
        proposal.origin.requester if proposal.origin.kind == "agent" and promotion.agent else None
    )


def _needs_nobody(gate: Gate, case: Case) -> bool:
    """True for a routine proposal that nobody has touched, and to which no rule applies."""
    return case.step == 0 and case.is_routine and not gate.rulebook.requirement(case.proposal).rules
