"""Running a report with the rights of some accounts."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from okayed.bot.cards.results import totals_of
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.reports import Report
from okayed.bot.domain.results import ReportResult
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.reports.finding import Reports, no_such_report, runnable
from okayed.bot.flows.selecting import schemas_of, select_as


async def find_report(bot: Bot, accounts: Sequence[Account], name: str) -> Report | Refusal:
    """Return the named report if these accounts may run it."""
    schemas = await schemas_of(bot, accounts)
    offered = await runnable(bot, accounts, schemas)
    report = Reports.of(bot, accounts).named(name)
    if report and report in offered.values():
        return report
    if unread := [account for account in accounts if account.target not in schemas]:
        return Refusal(
            f"I couldn't find out what {unread[0]} may read. Check the account, or try again.",
            Cause.UNAVAILABLE,
        )
    return no_such_report(name, offered)


async def run_report(
    bot: Bot, accounts: Sequence[Account], report: Report
) -> list[ReportResult] | Refusal:
    """Return a result for each of a report's queries. A refusal always has its sources."""
    results = []
    for part in Reports.of(bot, accounts).parts_of(report):
        own = [account for account in accounts if part.target in ("", account.target)]
        if isinstance(result := await _run(bot, own, part), Refusal):
            return result
        results.append(result)
    return results


async def _run(bot: Bot, accounts: Sequence[Account], report: Report) -> ReportResult | Refusal:
    query, note = report.query, report.note
    sources: tuple[Source, ...] = ()
    if report.last_day:
        if isinstance(found := await select_as(bot, accounts, report.last_day), Refusal):
            return found
        day = last if isinstance(last := found.rows[0][0], date) else bot.gate.today()
        query = query.replace("{day}", f"DATE '{day}'")
        note = note.replace("{day}", f"{day.day} {day:%b %Y}")
        sources = found.sources
    if isinstance(result := await select_as(bot, accounts, query), Refusal):
        return result
    totals = await asyncio.to_thread(totals_of, result, report.totals)
    result = replace(result, sources=(*sources, *result.sources), totals=totals, note=note)
    return ReportResult(report.title, result, report)
