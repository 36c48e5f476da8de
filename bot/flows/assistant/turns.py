"""Giving the agent the readers, operations and features of some accounts, and running a turn."""

from collections.abc import Mapping, Sequence
from functools import partial

from okayed.bot.agent.tools import Additions, SavedReport, Toolbox, open_toolbox
from okayed.bot.agent.turn import run_turn
from okayed.bot.domain import limits
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.reports import Report
from okayed.bot.domain.turns import Request, Turn, TurnFailed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.record_tables import RECORD, TABLES
from okayed.bot.flows.reports.finding import runnable
from okayed.bot.flows.reports.running import run_report
from okayed.bot.flows.selecting import select_as
from okayed.bot.ports.read import Reader, Schema

NO_MODEL = "No model is set up, so I understand only typed commands. Send me “help” to see them."


async def run_agent(bot: Bot, accounts: Sequence[Account], request: Request) -> Turn:
    if bot.model is None:
        return Turn(TurnFailed(NO_MODEL))
    readers, catalogue = _readers(bot, accounts), _catalogue(bot, accounts)
    additions = _additions(bot, accounts)
    return await run_turn(bot.model, readers, catalogue, request, additions=additions)


async def toolbox_for(bot: Bot, accounts: Sequence[Account]) -> Toolbox:
    """Return the agent's tools without its loop, for an outside agent."""
    readers, catalogue = _readers(bot, accounts), _catalogue(bot, accounts)
    return await open_toolbox(readers, catalogue, additions=_additions(bot, accounts))


async def explain(bot: Bot, accounts: Sequence[Account], intent: Intent) -> Intent:
    """Let each feature of the intent's target add its own figures to what a model proposed."""
    for account in (account for account in accounts if account.target == intent.target):
        for feature in bot.features_in(intent.target):
            intent = await feature.explain(bot, account, intent) if feature.explain else intent
    return intent


def _readers(bot: Bot, accounts: Sequence[Account]) -> dict[str, Reader]:
    return {a.target: bot.targets[a.target].reader(a.login) for a in accounts}


def _catalogue(bot: Bot, accounts: Sequence[Account]) -> dict[str, dict[str, Operation]]:
    return {account.target: dict(bot.targets[account.target].operations) for account in accounts}


def _additions(bot: Bot, accounts: Sequence[Account]) -> Additions:
    """Gather what features add for these accounts, and the function that runs their SELECTs."""
    served = [(a, feature) for a in sorted(accounts) for feature in bot.features_in(a.target)]
    return Additions(
        guidance=" ".join(f.guidance for f in bot.features_for(accounts) if f.guidance),
        queries=[(a.target, query) for a, f in served if f.queries for query in f.queries(bot, a)],
        main_operations={(a.target, name) for a, f in served for name in f.main_operations},
        select=partial(select_as, bot, accounts, most_rows=limits.ROWS_PER_READ),
        select_tables={} if RECORD in bot.targets else {RECORD: TABLES},
        reports=partial(_reports, bot, accounts),
        definitions=bot.settings.definitions,
    )


async def _reports(
    bot: Bot, accounts: Sequence[Account], schemas: Mapping[str, Schema]
) -> list[SavedReport]:
    """Return the reports that these accounts may run, but for those with several tables."""

    async def run(report: Report) -> Evidence | Refusal:
        found = await run_report(bot, accounts, report)
        return found if isinstance(found, Refusal) else found[0].titled().read

    offered = (await runnable(bot, accounts, schemas)).items()
    return [SavedReport(name, one.title, partial(run, one)) for name, one in offered if one.query]
