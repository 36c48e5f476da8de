"""Checking the reports in the settings against the tables that really exist."""

from collections.abc import Mapping

from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Refusal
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
    reports = Reports(bot, bot.targets, settings)
    schemas = {
        name: Schema(tuple(tables))
        for name, target in bot.targets.items()
        if isinstance(target, KnownTables) and (tables := await target.every_table()) is not None
    }
    for name, report in settings.reports.items():
        if fault := _gathering_fault(report, reports) or await _query_fault(bot, report, schemas):
            raise OkayedError(f"reports.{name}.{fault}")


def _gathering_fault(report: ReportSettings, reports: Reports) -> str:
    single = [name for name, one in reports.by_name.items() if one.query]
    for name in report.reports:
        if not ((part := reports.named(name)) and part.query):
            return f"reports: '{name}' is not a report with a query. Those are {listed(single)}."
    return ""


async def _query_fault(bot: Bot, report: ReportSettings, schemas: Mapping[str, Schema]) -> str:
    if not report.query:
        return ""
    columns = await try_out(bot, report.query, schemas)
    if isinstance(columns, Refusal):
        # Some systems name their tables only to an account, so a table may be theirs.
        unsure = bot.targets.keys() - schemas.keys() and "There is no table" in columns.reason
        return "" if unsure else f"query: {columns.reason}"
    numbers = [column.name for column in columns if column.kind in _NUMBERS]
    if wrong := [name for name in report.totals if name not in numbers]:
        return f"totals: the query gives no column of numbers named {listed(wrong, joiner='or')}."
    return ""
