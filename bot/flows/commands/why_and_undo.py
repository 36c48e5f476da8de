"""The commands that need only a document's number: explain it, take it further, or undo it."""

from okayed.bot.cards.details import explanation
from okayed.bot.domain import buying
from okayed.bot.domain.cards import Part
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.flows.propose import propose_or_say_why
from okayed.bot.gate.undo import plan_undo
from okayed.store import case_queries


async def why(interaction: Interaction, number: str) -> None:
    """A document that the asker may not see reads the same as one that does not exist."""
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


def _offering(interaction: Interaction, operation: str) -> list[str]:
    gate = interaction.bot.gate
    return [a.target for a in interaction.person.accounts if gate.operation(a.target, operation)]


async def propose_on(
    interaction: Interaction, number: str, operation: str, **arguments: object
) -> None:
    """In the target that okayed made the document in, if it made it."""
    made = await interaction.bot.store.read(lambda tx: case_queries.by_document(tx, number))
    targets = _offering(interaction, operation)
    targets = [case.proposal.target for case in made if case.proposal.target in targets] or targets
    unoffered = Refusal("None of your systems offers that.")
    await propose_or_say_why(
        interaction, Intent(targets[0], operation, arguments) if targets else unoffered
    )


async def submit(interaction: Interaction, number: str) -> None:
    made = await interaction.bot.store.read(lambda tx: case_queries.by_document(tx, number))
    if made and made[0].proposal.operation == buying.GOODS_RECEIPT:
        return await propose_on(interaction, number, buying.POST_RECEIPT, receipt=number)
    return await propose_on(interaction, number, buying.SUBMIT_ORDER, order=number)


async def close(interaction: Interaction, number: str) -> None:
    await propose_on(interaction, number, buying.CLOSE_ORDER, order=number)


async def message(interaction: Interaction, supplier: str, text: str) -> None:
    await propose_on(
        interaction, "", buying.MESSAGE_SUPPLIER, supplier=supplier.strip(), text=text.strip()
    )
