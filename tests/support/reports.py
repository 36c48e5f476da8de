"""Running a bot's reports by name."""

from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.reports.finding import runnable
from okayed.bot.flows.reports.running import run_report


async def every_report(bot, account):
    """Return, by name, the rows of each single report that the account is offered."""
    accounts, rows = [Account.parse(account)], {}
    for name, report in (await runnable(bot, accounts)).items():
        if report.query:
            results = await run_report(bot, accounts, report)
            assert not isinstance(results, Refusal), f"{name}: {results.reason}"
            assert "cost" in results[0].result.note.lower()
            rows[name] = list(results[0].result.rows)
    return rows


def holding(rows, *cells):
    """Return the rows with any of these cells, since a real server keeps other tests' too."""
    return [row for row in rows if any(cell in row for cell in cells)]
