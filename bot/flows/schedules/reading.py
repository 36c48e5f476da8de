"""Reading what a schedule has pinned, and checking that its owner still may."""

from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.agent.column_kinds import with_kinds
from okayed.bot.domain import limits
from okayed.bot.domain.chat_schedules import Definition
from okayed.bot.domain.people import platform_of
from okayed.bot.domain.plans import Plan, Source
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.domain.results import ReportResult, SelectResult
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.identify import identify
from okayed.bot.flows.reports.running import run_report
from okayed.bot.gate.rights import call_target, unusable
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable, Membership


async def lapse(bot: Bot, definition: Definition, sources: Sequence[Source] = ()) -> Refusal | None:
    """Return why the owner's rights do not cover a schedule that reads `sources`, or None.

    The cause is UNAVAILABLE if that cannot be checked just now, and otherwise FORBIDDEN.
    """
    if platform_of(definition.owner) not in bot.chats:
        return Refusal("I can't check its owner without their chat platform.", Cause.UNAVAILABLE)
    if isinstance(owner := await identify(bot, definition.owner), Refusal):
        if owner.cause is not Cause.UNAVAILABLE and await _has_left(bot, definition.owner):
            return _lost("Its owner is no longer a member here.", Code.NOT_A_MEMBER)
        return Refusal("I couldn't check who its owner is.", Cause.UNAVAILABLE, ())
    for account in definition.accounts:
        if account not in owner.accounts:
            return _lost(f"Its owner is no longer linked to {account}.", Code.NOT_LINKED)
        if refusal := await unusable(bot.gate, account):
            closed = _lost(f"The account {account} can no longer be used.")
            return refusal if refusal.cause is Cause.UNAVAILABLE else closed
    audience = Audience(bot, definition.accounts, person=definition.owner)
    if not await audience.may_see(sources):
        gone = _lost("Something that it reads is gone, or is now closed to its owner.")
        return audience.unanswered[0] if audience.unanswered else gone
    target, _, operation = definition.propose.partition(".")
    if definition.propose and not bot.gate.operation(target, operation):
        return _lost(f"{definition.propose} is no longer offered.", Code.NOT_OFFERED)
    return None


async def _has_left(bot: Bot, chat_id: str) -> bool:
    """Whether the platform says so. `identify` also refuses everyone when the bot's token fails."""
    try:
        found = await bot.chats[platform_of(chat_id)].memberships([chat_id])
    except (ChatRefused, ChatUnavailable):
        return False
    return found[chat_id] is not Membership.FULL


def _lost(reason: str, code: Code = Code.NO_RIGHT) -> Refusal:
    return Refusal(reason, Cause.FORBIDDEN, (), code=code)


async def read_pinned(bot: Bot, definition: Definition) -> list[ReportResult] | Refusal:
    """Return a result for each of a schedule's queries, read with its owner's accounts."""
    if definition.plan:
        read = await _read_plan(bot, definition, definition.plan)
        return read if isinstance(read, Refusal) else [_with_units(read, definition)]
    results: list[ReportResult] = []
    for report in definition.reports:
        if isinstance(found := await run_report(bot, definition.accounts, report), Refusal):
            return found
        results += (_with_units(one, definition) for one in found)
    if len(results) == 1:
        return [replace(results[0], title=definition.title)]
    return results


async def _read_plan(bot: Bot, definition: Definition, plan: Plan) -> ReportResult | Refusal:
    (account,) = definition.accounts
    reader = bot.targets[account.target].reader(account.login)
    # Only in a ranking is the limit part of the question. An alert must see every row.
    is_ranking = plan.order_by and not definition.only_new
    whole = plan.model_copy(update={"limit": plan.limit if is_ranking else limits.RESULT_ROWS})
    if isinstance(schema := await call_target(bot.gate, account.target, reader.schema()), Refusal):
        return schema
    if isinstance(read := await call_target(bot.gate, account.target, reader.read(whole)), Refusal):
        return read
    # A stored plan may not have so high a limit.
    read = replace(read, sources=tuple(replace(source, plan=plan) for source in read.sources))
    return ReportResult(definition.title, SelectResult.of(with_kinds(read, plan, schema)))


def _with_units(found: ReportResult, definition: Definition) -> ReportResult:
    columns = tuple(
        replace(column, currency=column.currency or definition.units.get(column.name, ""))
        for column in found.result.columns
    )
    return replace(found, result=replace(found.result, columns=columns))
