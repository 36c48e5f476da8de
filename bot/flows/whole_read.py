"""Reading all the rows of a result of which only the first were kept."""

from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.gate.rights import call_target

SPREADSHEET_ROWS = 50_000


async def whole_read(bot: Bot, accounts: Sequence[Account], read: Evidence) -> Evidence | Refusal:
    """Return a read with all its rows, making it again as these accounts if it was cut short.

    The accounts must already have passed its sources. A named query cannot be made again, so it is
    returned as it is.
    """
    if not read.truncated or not read.kinds:
        return read
    source = read.sources[0]
    account = next((a for a in accounts if a.target == source.account.target), None)
    if not (account and source.plan):
        return read
    reader = bot.targets[account.target].reader(account.login)
    plan = source.plan.model_copy(update={"limit": SPREADSHEET_ROWS})
    again = await call_target(bot.gate, account.target, reader.read(plan))
    if isinstance(again, Refusal):
        return again
    return replace(read, rows=again.rows, truncated=again.truncated)
