"""Reading all the rows of a result of which only the first were kept."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from okayed.bot.domain import limits
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.selecting import select_as
from okayed.bot.gate.rights import call_target


async def whole_read(bot: Bot, accounts: Sequence[Account], read: Evidence) -> Evidence | Refusal:
    """Return a read with all its rows, making it again as these accounts if it was cut short.

    The accounts must already have passed its sources. A named query, which has no kinds, cannot be
    made again and is returned as it is.
    """
    if not read.truncated or not read.kinds:
        return read
    # An account in any other target could make a table's name ambiguous.
    targets = {source.account.target for source in read.sources}
    accounts = [account for account in accounts if account.target in targets]
    if read.query:
        result = await select_as(bot, accounts, read.query)
        if isinstance(result, Refusal):
            return result
        again = await asyncio.to_thread(replace(result, note=read.note).as_evidence)
        return again.with_units(dict(zip(read.columns, read.units, strict=False)))
    (account,), plan = accounts, read.sources[0].plan
    assert plan
    reader = bot.targets[account.target].reader(account.login)
    unlimited = plan.model_copy(update={"limit": limits.RESULT_ROWS})
    rest = await call_target(bot.gate, account.target, reader.read(unlimited))
    if isinstance(rest, Refusal):
        return rest
    return replace(read, rows=rest.rows, truncated=rest.truncated)
