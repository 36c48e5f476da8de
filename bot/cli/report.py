"""Listing saved reports and running one, with the rights of some accounts."""

from typing import TYPE_CHECKING, BinaryIO

import click

from okayed.bot.cli import query
from okayed.bot.cli.options import json_option, with_bot
from okayed.bot.cli.printing import print_csv, print_json, print_table, print_text

if TYPE_CHECKING:
    from okayed.bot.domain.reports import Report
    from okayed.bot.domain.results import ReportResult
    from okayed.bot.flows.bot import Bot


@click.command()
@click.argument("name", required=False)
@query.accounts_option
@json_option
@query.csv_option
@query.xlsx_option
@with_bot
async def report(
    bot: "Bot",
    name: str | None,
    accounts: tuple[str, ...],
    as_json: bool,
    as_csv: bool,
    xlsx: BinaryIO | None,
) -> None:
    """Run a saved report, or list those that the accounts may run."""
    from okayed.bot.domain.errors import OkayedError
    from okayed.bot.domain.refusals import Refusal
    from okayed.bot.flows.reports.checking import check_reports
    from okayed.bot.flows.reports.finding import runnable
    from okayed.bot.flows.reports.running import find_report, run_report
    from okayed.bot.gate.rights import unusable

    query.one_format(as_json, as_csv, xlsx)
    if xlsx and name is None:
        raise click.UsageError("--xlsx needs the name of a report.")
    readers = query.accounts_named(bot, accounts)
    for account in readers:
        if refusal := await unusable(bot.gate, account):
            raise OkayedError(refusal.reason)
    await check_reports(bot, bot.settings)
    if name is None:
        return _print_list(await runnable(bot, readers), as_json=as_json, as_csv=as_csv)
    found = await find_report(bot, readers, name)
    results = found if isinstance(found, Refusal) else await run_report(bot, readers, found)
    if isinstance(results, Refusal):
        raise OkayedError(results.reason)
    if xlsx:
        return query.save_workbook(xlsx, [result.titled() for result in results])
    if len(results) == 1:
        return query.print_result(results[0].result, as_json=as_json, as_csv=as_csv)
    return _print_several(results, as_json=as_json, as_csv=as_csv)


def _print_list(reports: "dict[str, Report]", *, as_json: bool, as_csv: bool) -> None:
    rows = [(name, one.title) for name, one in reports.items()]
    if as_json:
        print_json([{"name": name, "title": title} for name, title in rows])
    else:
        (print_csv if as_csv else print_table)(("name", "title"), rows)


def _print_several(results: "list[ReportResult]", *, as_json: bool, as_csv: bool) -> None:
    if as_csv:
        raise click.UsageError("That report has several tables. Use --xlsx FILE or --json.")
    if as_json:
        print_json([{"title": one.title, **query.as_object(one.result)} for one in results])
        return
    for one in results:
        print_text(f"\n{one.title}")
        query.print_result(one.result, as_json=False, as_csv=False)


COMMANDS = [report]
