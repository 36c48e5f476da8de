"""The kind of sweep that posts a report or, as an alert, only the rows that are new to it."""

import asyncio
import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Literal, Self

from pydantic import Field, StrictBool, model_validator

from okayed.bot.cards.results import chart_of
from okayed.bot.domain import limits
from okayed.bot.domain.cards import Text
from okayed.bot.domain.messages import Content
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.reports import Report
from okayed.bot.domain.results import ReportResult, SelectResult, Value, identity_of
from okayed.bot.domain.wording import clipped, counted, listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.feature import SweepKind, SweepResult
from okayed.bot.flows.reports.checking import columns_of_query
from okayed.bot.flows.reports.finding import Reports
from okayed.bot.flows.reports.running import run_report
from okayed.bot.flows.results import result_replies
from okayed.bot.flows.schedules.reading import read_pinned
from okayed.bot.flows.schedules.sweep import OwnedSweep
from okayed.bot.ports.read import Schema
from okayed.bot.settings import Section, Settings, Sweep
from okayed.store import key_values


class ChartOptions(Section):
    labels: str
    values: tuple[str, ...] = Field(min_length=1, max_length=5)
    style: Literal["bars", "line"] = "bars"


class ReportOptions(Section):
    report: str = ""
    query: str = ""
    title: str = ""
    only_new: StrictBool = False
    key: str = ""
    """The column that says when two rows are the same one. Without it, all of them must agree."""
    chart: ChartOptions | None = None

    @model_validator(mode="after")
    def _says_what_to_run(self) -> Self:
        if bool(self.report) == bool(self.query):
            raise ValueError("give either report or query")
        if self.key and not self.only_new:
            raise ValueError("key means nothing without only_new")
        return self

    @property
    def columns_named(self) -> dict[str, Sequence[str]]:
        """The result's columns that these options rely on, by the option's key."""
        drawn = (self.chart.labels, *self.chart.values) if self.chart else ()
        return {"key": [self.key] if self.key else [], "chart": drawn}


def _report_of(reports: Reports, name: str, options: ReportOptions) -> Report | None:
    report = Report(name, name, options.query) if options.query else reports.named(options.report)
    return replace(report, title=options.title or report.title) if report else None


def _missing_column(options: ReportOptions, columns: Collection[str]) -> str:
    for key, names in options.columns_named.items():
        if unknown := [name for name in names if name not in columns]:
            return f"{key}: the query gives no column named {listed(unknown, joiner='or')}."
    return ""


async def _check(bot: Bot, settings: Settings, sweep: Sweep, schemas: Mapping[str, Schema]) -> str:
    options, reports = sweep.options(ReportOptions), Reports(bot, [sweep.run_as.target], settings)
    if (report := _report_of(reports, "", options)) is None:
        known = listed(list(reports.by_name), joiner="or", most=40) or "one under [reports]"
        return f"report: there is no '{clipped(options.report, 60)}'. Use {known}."
    if report.parts:
        wants_one = options.only_new or options.chart
        return "report: only_new and chart need a report with one query." if wants_one else ""
    query = report.query.replace("{day}", "current_date") if report.last_day else report.query
    columns = await columns_of_query(bot, query, schemas)
    if isinstance(columns, Refusal):
        return f"query: {columns.reason}"
    return _missing_column(options, [column.name for column in columns]) if columns else ""


async def _run(bot: Bot, name: str, sweep: Sweep, day: date) -> SweepResult | Refusal:
    options = sweep.options(ReportOptions)
    if (report := _report_of(Reports.of(bot, sweep.accounts), name, options)) is None:
        return Refusal(f"There is no report named “{options.report}”.", sources=())
    # Before the rows, so that a run which overtakes this one is always noticed.
    told = await bot.store.read(lambda tx: key_values.get(tx, told_key(name)))
    if isinstance(sweep, OwnedSweep):
        results = await read_pinned(bot, sweep.schedule.definition)
    else:
        results = await run_report(bot, sweep.accounts, report)
    if isinstance(results, Refusal):
        return results
    first = results[0].result
    if fault := _missing_column(options, [column.name for column in first.columns]):
        return Refusal(fault, sources=first.sources)
    if not options.only_new:
        digest = await asyncio.to_thread(_digest, report.title, results, options)
        return SweepResult(digest, checked=sum(len(one.result.rows) for one in results))
    if first.truncated:
        too_many = f"An alert can watch at most {limits.RESULT_ROWS:,} rows. Narrow its query."
        return Refusal(too_many, sources=first.sources)
    new, now_told = await asyncio.to_thread(_new_rows, first, options.key, told)
    shown = [replace(results[0], result=new)]
    return SweepResult(
        await asyncio.to_thread(_digest, report.title, shown, options) if new.rows else [],
        checked=len(first.rows),
        overtaken=lambda tx: key_values.get(tx, told_key(name)) != told,
        remember=lambda tx: key_values.put(tx, told_key(name), now_told),
    )


def told_key(name: str) -> str:
    """Return the key under which an alert keeps a digest of each row of its last whole run."""
    return f"alerted/{name}"


def _new_rows(result: SelectResult, key: str, told: str | None) -> tuple[SelectResult, str]:
    """Return the rows that the last run did not have, and what to keep for the next run.

    A row is known by its key or, if it has none, by all its cells.
    """
    places = [n for n, column in enumerate(result.columns) if column.name == key]

    def digest(row: Sequence[Value]) -> str:
        known_by = [row[place] for place in places if row[place] is not None]
        cells = json.dumps([identity_of(cell) for cell in known_by or row])
        return hashlib.sha256(cells.encode()).hexdigest()[:16]

    before, digests = set((told or "").split()), [digest(row) for row in result.rows]
    new = [row for row, one in zip(result.rows, digests, strict=True) if one not in before]
    # Spreadsheet runs a long result's query again, and totals are those of every row.
    whole = len(new) > limits.ROWS_PER_READ or (result.remarks and len(new) < len(result.rows))
    caveat = ["Any totals, and a long spreadsheet, cover old rows as well."] if whole else []
    only_new = replace(result, rows=tuple(new), remarks=(*result.remarks, *caveat))
    return only_new, " ".join(sorted(set(digests)))


def _digest(title: str, results: Sequence[ReportResult], options: ReportOptions) -> list[Content]:
    titled = [result.titled() for result in results]
    count = counted(len(results[0].result.rows), "new row")
    news = [Text(f"{count} since the last check.")] if options.only_new else []
    drawn = options.chart and chart_of(titled[0], **dict(options.chart))
    charts = [drawn] if drawn and not isinstance(drawn, Refusal) else []
    return result_replies(title, titled, lead=[*news, *charts])


REPORT = SweepKind(_run, ReportOptions, check=_check)
