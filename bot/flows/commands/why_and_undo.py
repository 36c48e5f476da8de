"""The commands that explain how a document came about, and propose undoing it."""

from okayed.bot.cards.details import explanation
from okayed.bot.domain.cards import Part
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.flows.propose import propose_or_say_why
from okayed.bot.gate.undo import plan_undo
from okayed.store import case_queries


async def why(interaction: Interaction, number: str) -> None:
    """Reply with how a document came about.

    A document that the asker may not see gets the same reply as one that does not exist.
    """
    bot, person = interaction.bot, interaction.person
    audience = Audience.of_person(bot, person)
    parts: list[Part] = []
    sources: list[Source] = []
    for case in await bot.store.read(lambda tx: case_queries.by_document(tx, number)):
        if shown := await audience.case_view(case):
            parts += explanation(shown, most_lines=10)
            sources += shown.sources
    if not parts:
        return await interaction.reply_privately(
            f"I know of no {clipped(number, 60)} that you may see. "
            "Give its whole number, as its card shows it."
        )
    return await interaction.reply(notes(f"Why {number.upper()}", parts, sources))


async def undo(interaction: Interaction, number: str) -> None:
    await propose_or_say_why(
        interaction, await plan_undo(interaction.bot.gate, interaction.person, number)
    )
