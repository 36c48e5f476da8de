"""The operator's rules on who must sign. They only ever add to a target's own permission."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from okayed.bot.domain.money import Money
from okayed.bot.domain.people import Account
from okayed.bot.domain.proposals import Approval, Proposal
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.domain.wording import counted, listed


@dataclass(frozen=True, slots=True)
class Rule:
    """The approvals that one operation needs, at any amount or only above a given one."""

    operation: str
    above: Decimal | None = None
    currency: str | None = None
    approvals: int = 1
    approvers: tuple[Account, ...] = ()
    """If any accounts are named here, only they count towards `approvals`."""
    self_approval: bool = True

    def missing(self, approvals: Sequence[Approval]) -> int:
        """Return how many more approvals this rule needs."""
        seats = {seat for approval in approvals if (seat := self.seat_of(approval))}
        return max(0, self.approvals - len(seats))

    def seat_of(self, approval: Approval) -> Account | None:
        """Return the account that an approval counts for, or None if this rule ignores it.

        A person and their stand-in count as one approver.
        """
        own = approval.approver.account
        if not self.approvers or own in self.approvers:
            return own
        return approval.stands_in_for if approval.stands_in_for in self.approvers else None


@dataclass(frozen=True, slots=True)
class Requirement:
    """The rules that cover one proposal."""

    rules: tuple[Rule, ...] = ()
    barred: frozenset[Account] = frozenset()
    """The accounts that may not approve, because they requested or edited the proposal."""
    veiled: bool = False
    """Which rules apply would give away a hidden amount, so the card does not say."""

    def missing(self, approvals: Sequence[Approval]) -> int:
        """Return how many more approvals the least satisfied rule needs.

        With no rules, one approval is enough.
        """
        counting = [a for a in approvals if a.approver.account not in self.barred]
        return max((rule.missing(counting) for rule in self.rules), default=0 if counting else 1)

    def needs_only_one(self, approvals: Sequence[Approval]) -> bool:
        """Whether the next signature will be the last, whoever is allowed to give it."""
        lists = {frozenset(rule.approvers) for rule in self.rules if rule.missing(approvals)}
        return not self.veiled and self.missing(approvals) <= 1 and len(lists) <= 1

    def awaited(self, approvals: Sequence[Approval]) -> tuple[Account, ...]:
        """Return the named approvers whose approval would still count."""
        open_rules = [rule for rule in self.rules if rule.missing(approvals)]
        waiting = (
            account
            for rule in open_rules
            for account in rule.approvers
            if account not in self.barred and all(rule.seat_of(a) != account for a in approvals)
        )
        return tuple(dict.fromkeys(waiting))

    def refuse(self, approval: Approval, earlier: Sequence[Approval]) -> Refusal | None:
        """Return the reason why this approval cannot be added, or None if it can."""
        account = approval.approver.account
        if account in self.barred:
            return _no(
                "A rule says that someone else must approve what you requested or edited.",
                Code.OWN_REQUEST,
            )
        if not self.missing(earlier):
            return None
        others = [signed for signed in earlier if signed.approver.account != account]
        if any(rule.missing([*others, approval]) < rule.missing(earlier) for rule in self.rules):
            return None
        if len(others) < len(earlier):
            return _no(
                "You have already signed. It needs someone else's approval as well.",
                Code.ALREADY_SIGNED,
            )
        if not self.rules:
            return None
        logins = listed([awaited.login for awaited in self.awaited(earlier)], joiner="or")
        return _no(
            f"A rule says that {logins or 'someone else'} must approve this.", Code.OTHER_APPROVER
        )

    def describe(self, approvals: Sequence[Approval]) -> str:
        """Say who is awaited, for the card. Return "" when any one approver will do."""
        if self.veiled and not approvals:
            return "the approval that the rules ask for a change of this value"
        unmet = [rule for rule in self.rules if rule.missing(approvals)]
        if len({frozenset(rule.approvers) for rule in unmet if rule.approvers}) > 1:
            # Each list of approvers must be satisfied, so they cannot be told as one.
            each = (Requirement((rule,), self.barred).describe(approvals) for rule in unmet)
            return listed([*dict.fromkeys(filter(None, each))])
        missing, named = self.missing(approvals), self.awaited(approvals)
        if not missing:
            # Only a change of rules leaves a case open with every signature that it needs.
            return "one more press of Approve, which a signer may make. The rules have changed"
        if missing == 1 and not (approvals or named or self.barred):
            return ""
        text = counted(missing, "more approval" if approvals else "approval")
        if named:
            among = "from" if len(named) >= missing else "including"
            joiner = "or" if len(named) > missing else "and"
            return f"{text} {among} {listed([a.login for a in named], joiner=joiner)}"
        if self.barred:
            return f"{text}, not from {listed(sorted(a.login for a in self.barred), joiner='or')}"
        return text


def _no(reason: str, code: Code) -> Refusal:
    return Refusal(reason, Cause.FORBIDDEN, code=code)


@dataclass(frozen=True)
class Rulebook:
    """All of a site's rules, and the exchange rates for comparing amounts with them."""

    rules: tuple[Rule, ...] = ()
    rates: Mapping[tuple[str, str], Decimal] = field(default_factory=dict)
    """Exchange rates by pair. (GBP, EUR): 1.20 means that one pound is 1.20 euros."""

    def requirement(self, proposal: Proposal) -> Requirement:
        amount = proposal.preview.amount or proposal.preview.hidden_amount
        covering = self.covering(proposal.full_name, amount)
        if proposal.preview.unpriced:
            # It cannot be approved as it is, and its review will find its tier.
            covering = tuple(rule for rule in covering if rule.above is None)
        strict = any(not rule.self_approval for rule in covering)
        veiled = proposal.preview.hidden_amount is not None and any(
            rule.above is not None for rule in self.rules if rule.operation == proposal.full_name
        )
        return Requirement(covering, proposal.authors if strict else frozenset(), veiled)

    def covering(self, operation: str, amount: Money | None) -> tuple[Rule, ...]:
        return tuple(r for r in self.rules if r.operation == operation and self.covers(r, amount))

    def covers(self, rule: Rule, amount: Money | None) -> bool:
        """Whether a rule applies to an amount.

        It applies to an amount that cannot be compared with its limit, since that is the stricter
        choice.
        """
        if rule.above is None or amount is None:
            return True
        converted = self.convert(amount, rule.currency or amount.currency)
        return converted is None or abs(converted) > rule.above

    def convert(self, money: Money, currency: str) -> Decimal | None:
        """Return the amount in another currency, or None if there is no rate for the pair."""
        if money.currency == currency:
            return money.amount
        if rate := self.rates.get((money.currency, currency)):
            return money.amount * rate
        if rate := self.rates.get((currency, money.currency)):
            return money.amount / rate
        return None
