"""okayed's own target: its record as tables, and the operations that start and stop a schedule.

Nobody links to it. A person's login there is their chat id.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from okayed.bot.domain.chat_schedules import OPERATIONS, UNSCHEDULE, Definition, Stopping
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence, Plan, Source
from okayed.bot.domain.proposals import Document, Intent
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.commands.operator import NOT_AN_OPERATOR
from okayed.bot.flows.dialogs import NOT_FOR_YOU
from okayed.bot.flows.record_tables import RECORD, TABLES, RecordReader
from okayed.bot.flows.schedules import previews
from okayed.bot.gate.rights import unusable
from okayed.bot.ports.health import Finding
from okayed.bot.ports.read import Schema, TakePage
from okayed.store import identities, schedules

_ONLY_SELECTS = Refusal("okayed's own record is read with a SELECT.", sources=())


def not_running(name: str) -> Refusal:
    reason = (
        f"No schedule named “{clipped(name, 60)}” is running. “schedules” lists those that are."
    )
    return Refusal(reason, sources=())


async def _accounts_of(bot: Bot, chat_id: str) -> tuple[Account, ...]:
    return await bot.store.read(lambda tx: identities.accounts_of(tx, chat_id))


async def why_not_operator(bot: Bot, chat_id: str) -> Refusal | None:
    accounts = await _accounts_of(bot, chat_id)
    operator = next((account for account in accounts if account in bot.settings.operators), None)
    return await unusable(bot.gate, operator) if operator else NOT_AN_OPERATOR


async def why_cannot_stop(bot: Bot, chat_id: str, name: str) -> Refusal | None:
    """Refuse anyone but a running schedule's owner or an operator."""
    schedule = await bot.store.read(lambda tx: schedules.find(tx, name))
    if schedule is None:
        return not_running(name)
    refusal = schedule.definition.owner != chat_id and await why_not_operator(bot, chat_id)
    # Stopping is always safe, and is most wanted when a target is in trouble.
    if refusal and refusal.cause is not Cause.UNAVAILABLE:
        return Refusal("Only its owner or an operator can stop a schedule.", Cause.FORBIDDEN)
    return None


@dataclass(frozen=True)
class OwnTarget:
    bot: Bot
    name: str = RECORD
    label: str = RECORD
    currency: None = None
    linker: None = None

    @property
    def operations(self) -> Mapping[str, Operation]:
        return OPERATIONS

    def reader(self, login: str) -> "OwnReader":
        return OwnReader(self.bot, Account(RECORD, login))

    async def diagnose(self) -> list[Finding]:
        return []

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        """Refuse unless the person with this chat id may approve this change."""
        arguments = operation.parse(preview.arguments)
        if isinstance(arguments, Stopping):
            return await why_cannot_stop(self.bot, login, arguments.name)
        assert isinstance(arguments, Definition)
        if not arguments.needs_operator:
            only_owner = "Only the person whose rights it would read with can approve this."
            return None if login == arguments.owner else Refusal(only_owner, Cause.FORBIDDEN)
        if refusal := await why_not_operator(self.bot, login):
            return refusal
        audience = Audience(self.bot, await _accounts_of(self.bot, login), person=login)
        if await audience.may_see(preview.sources):
            return None
        return audience.unanswered[0] if audience.unanswered else NOT_FOR_YOU


@dataclass(frozen=True)
class OwnReader:
    bot: Bot
    account: Account

    async def schema(self) -> Schema:
        return Schema(TABLES)

    async def stream(self, plan: Plan, take: TakePage) -> Evidence | Refusal:
        accounts = await _accounts_of(self.bot, self.account.login)
        return await RecordReader(self.bot, accounts).stream(plan, take)

    async def read(self, plan: Plan) -> Refusal:
        return _ONLY_SELECTS

    async def ask(self, query: str, arguments: BaseModel) -> Refusal:
        return _ONLY_SELECTS

    async def may_see(self, sources: Sequence[Source]) -> bool:
        return all(source.account == self.account for source in sources)

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        if isinstance(arguments, Definition):
            return await previews.preview(self.bot, arguments)
        assert isinstance(arguments, Stopping)
        name = arguments.name
        return await why_cannot_stop(self.bot, self.account.login, name) or Preview(
            f"Stop the schedule {name}", "it never runs again.", {"name": name}, (), undoes=(name,)
        )

    async def plan_undo(self, number: str, made: Document | None) -> Intent | Refusal:
        if made is None:
            return not_running(number)
        return Intent(RECORD, UNSCHEDULE.name, {"name": made.number})
