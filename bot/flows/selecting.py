"""Running a SELECT with the rights of some accounts."""

from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.domain import limits
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.domain.results import SelectResult
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.record_tables import RECORD, RecordReader
from okayed.bot.ports.read import TableReader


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
