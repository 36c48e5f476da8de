"""Checking the reports in the settings against the tables that really exist."""

from collections.abc import Mapping

from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.domain.results import ResultColumn
from okayed.bot.domain.wording import listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.reports.finding import Reports
from okayed.bot.flows.selecting import try_out
from okayed.bot.ports.read import KnownTables, Schema
from okayed.bot.settings import ReportSettings, Settings

_NUMBERS = ("integer", "quantity", "decimal")


async def check_reports(bot: Bot, settings: Settings) -> None:
    """Raise OkayedError, naming the key, for a report that nobody could run."""
    if not settings.reports:
        return
    reports, schemas = Reports(bot, bot.targets, settings), await known_tables(bot)
    for name, report in settings.reports.items():
        if fault := _gathering_fault(report, reports) or await _query_fault(bot, report, schemas):
            raise OkayedError(f"reports.{name}.{fault}")


async def known_tables(bot: Bot) -> dict[str, Schema]:
    """Return the tables of each target that can name them without an account."""
    return {
        name: Schema(tuple(tables))
        for name, target in bot.targets.items()
        if isinstance(target, KnownTables) and (tables := await target.every_table()) is not None
    }


async def columns_of_query(
    bot: Bot, query: str, schemas: Mapping[str, Schema]
) -> tuple[ResultColumn, ...] | Refusal:
    """Return a query's columns or its fault. There are no columns if it cannot be judged yet."""
    columns = await try_out(bot, query, schemas)
    # Some systems name their tables only to an account, so an unknown table may be theirs.
    unknown = isinstance(columns, Refusal) and columns.code is Code.UNKNOWN_TABLE
    return () if unknown and bot.targets.keys() - schemas.keys() else columns


def _gathering_fault(report: ReportSettings, reports: Reports) -> str:
    single = [name for name, one in reports.by_name.items() if one.query]
    for name in report.reports:
        if not ((part := reports.named(name)) and part.query):
            return f"reports: '{name}' is not a report with a query. Those are {listed(single)}."
    return ""


async def _query_fault(bot: Bot, report: ReportSettings, schemas: Mapping[str, Schema]) -> str:
    if not report.query:
        return ""
    columns = await columns_of_query(bot, report.query, schemas)
    if isinstance(columns, Refusal):
        return f"query: {columns.reason}"
    numbers = [column.name for column in columns if column.kind in _NUMBERS]
    if wrong := [name for name in report.totals if columns and name not in numbers]:
        return f"totals: the query gives no column of numbers named {listed(wrong, joiner='or')}."
    return ""
