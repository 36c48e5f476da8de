"""Which reports there are, which one a name means, and which some accounts may run."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.reports import Report
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.selecting import schemas_of, try_out
from okayed.bot.ports.read import Schema
from okayed.bot.settings import Settings


class Reports:
    """The reports of the settings, and the ready ones that features bring for some targets.

    One in the settings replaces a ready one of the same name. A ready one may also be called
    TARGET.NAME, and must be if two of the targets have it.
    """

    def __init__(self, bot: Bot, targets: Collection[str], settings: Settings | None = None):
        """`settings` are those to use in place of the ones in force."""
        self._own = {
            name: Report(name, own.title, own.query, own.reports, own.note, own.totals)
            for name, own in (settings or bot.settings).reports.items()
        }
        self._ready = {
            f"{target}.{report.name}": replace(report, target=target)
            for target in sorted(targets)
            for feature in bot.features_in(target)
            for report in feature.reports.get(target, ())
        }
        uses = Counter(report.name for report in self._ready.values())
        self.by_name = self._own | {
            (report.name if uses[report.name] == 1 else full): report
            for full, report in self._ready.items()
            if report.name not in self._own
        }

    @classmethod
    def of(cls, bot: Bot, accounts: Sequence[Account]) -> "Reports":
        return cls(bot, {account.target for account in accounts})

    def named(self, name: str) -> Report | None:
        """Return the report with this name, in any letter case and with spaces for hyphens."""
        name = "-".join(name.lower().split())
        return self.by_name.get(name) or self._ready.get(name)

    def parts_of(self, report: Report) -> list[Report]:
        """Return the reports whose queries this one runs, which may be itself alone."""
        if not report.parts:
            return [report]
        prefix = f"{report.target}." if report.target else ""
        found = (self._own.get(name) or self.named(prefix + name) for name in report.parts)
        return [part for part in found if part and part.query]

    def is_whole(self, report: Report) -> bool:
        """Whether every report that it gathers is here."""
        return len(self.parts_of(report)) >= len(report.parts)


async def runnable(
    bot: Bot, accounts: Sequence[Account], schemas: Mapping[str, Schema] | None = None
) -> dict[str, Report]:
    """Return, by name, the reports whose every table and column these accounts may read.

    `schemas` are the accounts' own, if they are already known.
    """
    reports = Reports.of(bot, accounts)
    if not reports.by_name:
        return {}
    known = await schemas_of(bot, accounts) if schemas is None else schemas
    readable = {
        (target, f"{table.name}.{column.name}")
        for target, schema in known.items()
        for table in schema.tables
        for column in table.columns
    }

    async def may_run(part: Report) -> bool:
        if part.target:
            return all((part.target, need) in readable for need in part.needs)
        return not isinstance(await try_out(bot, part.query, known), Refusal)

    return {
        name: report
        for name, report in reports.by_name.items()
        if reports.is_whole(report) and all([await may_run(p) for p in reports.parts_of(report)])
    }


def no_such_report(name: str, offered: Collection[str]) -> Refusal:
    """Refuse a name in the same words, whether the report does not exist or is closed to them."""
    choice = f"You can run {listed(list(offered), joiner='or', most=40)}." if offered else ""
    reason = f"There is no report named “{clipped(name, 60)}” that you may run. {choice}"
    return Refusal(
        reason.strip(),
    )
