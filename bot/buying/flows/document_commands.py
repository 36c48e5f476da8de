"""The commands that propose one operation directly: `submit`, and those that it declares."""

from okayed.bot.buying.model import records
from okayed.bot.buying.model.port import buys
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.people import Person
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.propose import propose_or_say_why
from okayed.store import case_queries


def targets_offering(bot: Bot, person: Person, operation: str) -> list[str]:
    """Return the names of this person's targets that buy, and have this operation."""
    targets = (bot.targets[account.target] for account in person.accounts)
    return [target.name for target in targets if operation in target.operations and buys(target)]


async def propose_on(
    interaction: Interaction, number: str, operation: str, /, **arguments: object
) -> None:
    """Propose an operation on a document, in the target where okayed made it.

    If okayed did not make it, the person's first target with the operation is used.
    """
    made = await interaction.bot.store.read(lambda tx: case_queries.by_document(tx, number))
    targets = targets_offering(interaction.bot, interaction.person, operation)
    targets = [case.proposal.target for case in made if case.proposal.target in targets] or targets
    unoffered = Refusal("None of your systems offers that.")
    await propose_or_say_why(
        interaction, Intent(targets[0], operation, arguments) if targets else unoffered
    )


async def submit(interaction: Interaction, number: str) -> None:
    """Propose posting a goods receipt that okayed made, or else placing a draft order."""
    made = await interaction.bot.store.read(lambda tx: case_queries.by_document(tx, number))
    if made and made[0].proposal.operation == records.GOODS_RECEIPT:
        return await propose_on(interaction, number, records.POST_RECEIPT, receipt=number)
    return await propose_on(interaction, number, records.SUBMIT_ORDER, order=number)


async def propose_typed(operation: Operation, interaction: Interaction, *typed: str | None) -> None:
    """Propose an operation with the words typed, as its arguments in their declared order.

    If the first is the number of a document that okayed made, that chooses the target.
    """
    pairs = zip(operation.arguments.model_fields, typed, strict=False)
    arguments = {name: words.strip() for name, words in pairs if words is not None}
    await propose_on(interaction, next(iter(arguments.values()), ""), operation.name, **arguments)
