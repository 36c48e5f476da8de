"""Checking the rules and promotions in the settings against the operations that really exist."""

from collections.abc import Mapping

from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.operations import Effect, Operation
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Cause
from okayed.bot.domain.rules import Rule, Rulebook
from okayed.bot.domain.wording import listed
from okayed.bot.gate.gate import Gate
from okayed.bot.gate.rights import unusable
from okayed.bot.ports.read import Target
from okayed.bot.settings import Settings


def rulebook_for(settings: Settings, targets: Mapping[str, Target]) -> Rulebook:
    """Build the rulebook from the settings.

    Raise OkayedError, naming the key, for a rule or promotion that could not work as written.
    """
    rules: list[Rule] = []
    for number, written in enumerate(settings.rules):
        key = f"rules[{number}]"
        target, _ = _find(written.operation, targets, key)
        _same_target(written.approvers, target, f"{key}.approvers")
        currency = written.currency or target.currency
        rule = Rule(
            written.operation,
            written.above,
            currency,
            written.approvals,
            written.approvers,
            written.self_approval,
        )
        for earlier, other in enumerate(rules):
            if _contradict(rule, other):
                raise OkayedError(
                    f"{key}.approvals contradicts rules[{earlier}].approvals: a larger or equal "
                    "amount cannot need fewer of the same approvals. Keep one, or mend the numbers."
                )
        rules.append(rule)
    _check_promotions(settings, targets)
    rates = {(pair[:3], pair[4:]): rate for pair, rate in settings.rates.items()}
    return Rulebook(tuple(rules), rates)


async def check_approvers(gate: Gate, settings: Settings) -> None:
    """Raise OkayedError if a rule names someone who has no working account in a shop.

    Only a shop can say at once who exists. Other targets may not know a person until they link.
    """
    for number, rule in enumerate(settings.rules):
        for account in rule.approvers:
            if settings.targets[account.target].kind == "shop":
                refusal = await unusable(gate, account)
                if refusal and refusal.cause is not Cause.UNAVAILABLE:
                    raise OkayedError(f"rules[{number}].approvers: {refusal.reason}")


def _contradict(one: Rule, other: Rule) -> bool:
    """Return whether two like rules ask fewer approvals for a larger or equal amount."""
    if (one.operation, one.currency, one.approvers) != (
        other.operation,
        other.currency,
        other.approvers,
    ):
        return False
    lower, higher = sorted((one, other), key=lambda rule: (rule.above or 0, -rule.approvals))
    return higher.approvals < lower.approvals and higher.self_approval


def _check_promotions(settings: Settings, targets: Mapping[str, Target]) -> None:
    seen = set()
    for number, promotion in enumerate(settings.promotions):
        key = f"promotions[{number}]"
        target, operation = _find(promotion.operation, targets, key)
        _same_target((promotion.owner,), target, f"{key}.owner")
        if not may_be_promoted(operation):
            raise OkayedError(f"{key}.operation: only a reversible draft can be promoted.")
        if promotion.operation in seen:
            raise OkayedError(f"{key}.operation: {promotion.operation} is promoted twice.")
        seen.add(promotion.operation)


def may_be_promoted(operation: Operation) -> bool:
    """Return whether a standing approval may cover it: only a draft that can be undone."""
    return operation.effect is Effect.DRAFT and bool(operation.reversal) and not operation.reverses


def _find(name: str, targets: Mapping[str, Target], key: str) -> tuple[Target, Operation]:
    target_name, _, short = name.partition(".")
    if (target := targets.get(target_name)) and short in target.operations:
        return target, target.operations[short]
    known = [f"{t.name}.{operation}" for t in targets.values() for operation in t.operations]
    raise OkayedError(
        f"{key}.operation: there is no '{name}'. Use {listed(known, joiner='or', most=30)}."
    )


def _same_target(accounts: tuple[Account, ...], target: Target, key: str) -> None:
    for account in accounts:
        if account.target != target.name:
            raise OkayedError(f"{key}: {account} is not an account in {target.name}.")
