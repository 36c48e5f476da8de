"""Running a SELECT with the rights of some accounts."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from okayed.bot.answers.engine import schema_of
from okayed.bot.domain import limits
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.domain.results import ResultColumn, SelectResult
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.record_tables import RECORD, TABLES, RecordReader
from okayed.bot.ports.read import Schema, TableReader


async def select_as(
    bot: Bot,
    accounts: Sequence[Account],
    query: str,
    *,
    most_rows: int = limits.RESULT_ROWS,
) -> SelectResult | Refusal:
    """Run a SELECT over all that these accounts may read. A refusal always has its sources.

    That includes okayed's own record, unless a target has taken its name.
    """
    readers: list[TableReader] = [
        bot.targets[a.target].reader(a.login) for a in accounts if a.target in bot.targets
    ]
    if accounts and RECORD not in bot.targets:
        readers.append(RecordReader(bot, tuple(accounts)))
    now = bot.gate.clock().astimezone(bot.settings.timezone)
    try:
        result = await bot.selects.run(query, readers, now=now, most_rows=most_rows)
    except TargetUnreachable:
        no_answer = "A system that this query reads gave no answer. Try again in a minute."
        return Refusal(no_answer, Cause.UNAVAILABLE, sources=())
    if isinstance(result, Refusal):
        # Nobody has an account in the record, so what is private to it is for the asker alone.
        sources = [
            source for source in result.sources or () if source.account.target in bot.targets
        ]
        if len(sources) < len(result.sources or ()):
            sources += map(Source.for_direct_chat, accounts)
        return replace(result, sources=tuple(sources))
    return result


async def schemas_of(bot: Bot, accounts: Sequence[Account]) -> dict[str, Schema]:
    """Return what each account may read, by target. One that is refused or down is left out."""
    readers = [bot.targets[a.target].reader(a.login) for a in accounts if a.target in bot.targets]
    found = zip(readers, await asyncio.gather(*map(schema_of, readers)), strict=True)
    return {reader.account.target: one for reader, one in found if isinstance(one, Schema)}


async def try_out(
    bot: Bot, query: str, schemas: Mapping[str, Schema]
) -> tuple[ResultColumn, ...] | Refusal:
    """Return the columns that a SELECT over these tables would give, or what is wrong with it."""
    record = {} if RECORD in bot.targets else {RECORD: Schema(TABLES)}
    now = bot.gate.clock().astimezone(bot.settings.timezone)
    return await bot.selects.try_out(query, {**schemas, **record}, now=now)
