"""The `report` command, which lists the asker's reports or runs one."""

import asyncio

from okayed.bot.domain.cards import Card, Text
from okayed.bot.domain.messages import Note
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.feature import Command
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.reports.finding import Reports, runnable
from okayed.bot.flows.reports.running import find_report, run_report
from okayed.bot.flows.results import result_replies


async def report(interaction: Interaction, name: str | None) -> None:
    bot, accounts = interaction.bot, interaction.person.accounts
    if name is None:
        return await _list_reports(interaction)
    if bot.model and " " in name and not Reports.of(bot, accounts).named(name):
        # It is a sentence, such as "report on last week's sales".
        return await converse(interaction)
    if isinstance(found := await find_report(bot, accounts, name), Refusal):
        return await interaction.reply_privately(found.reason)
    if isinstance(results := await run_report(bot, accounts, found), Refusal):
        failure = Card(found.title, (Text(f"It could not be run. {results.reason}", tone="bad"),))
        return await interaction.reply([Note(failure, results.sources)])
    titled = await asyncio.to_thread(lambda: [result.titled() for result in results])
    return await interaction.reply(result_replies(found.title, titled))


async def _list_reports(interaction: Interaction) -> None:
    offered = await runnable(interaction.bot, interaction.person.accounts)
    if not offered:
        return await interaction.reply_privately("There are no reports that you may run.")
    # Privately, since a title may say something of tables that others here cannot read.
    lines = [f"report {name}: {one.title}" for name, one in offered.items()]
    return await interaction.reply_privately("\n".join(["You can run these reports.", *lines]))


REPORT = Command(
    r"reports?(?: (.+))?",
    report,
    "report [NAME]",
    "Run a saved report, or list them",
    offered=lambda bot, person: bool(Reports.of(bot, person.accounts).by_name),
)
