"""Running a SELECT with the rights of some accounts."""

from collections.abc import Sequence

from okayed.bot.domain import limits
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.domain.results import SelectResult
from okayed.bot.flows.bot import Bot
from okayed.bot.ports.read import TableReader


async def select_as(
    bot: Bot,
    accounts: Sequence[Account],
    query: str,
    *,
    most_rows: int = limits.RESULT_ROWS,
    also: Sequence[TableReader] = (),
) -> SelectResult | Refusal:
    """Run a SELECT over all that these accounts may read. A refusal always has its sources.

    `also` adds readers of tables that no target holds.
    """
    readers = [bot.targets[a.target].reader(a.login) for a in accounts if a.target in bot.targets]
    now = bot.gate.clock().astimezone(bot.settings.timezone)
    try:
        return await bot.selects.run(query, [*readers, *also], now=now, most_rows=most_rows)
    except TargetUnreachable:
        no_answer = "A system that this query reads gave no answer. Try again in a minute."
        return Refusal(no_answer, Cause.UNAVAILABLE, sources=())
