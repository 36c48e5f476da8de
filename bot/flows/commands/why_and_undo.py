"""The commands that need only a document's number: explain it, take it further, or undo it."""

from okayed.bot.cards.details import explanation
from okayed.bot.domain import buying
from okayed.bot.domain.cards import Part
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Intent
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.interaction import Occasion, notes
from okayed.bot.flows.propose import propose_or_say_why
from okayed.bot.gate.undo import plan_undo
from okayed.store import case_queries


async def why(occasion: Occasion, number: str) -> None:
    """A document that the asker may not see reads the same as one that does not exist."""
    bot, person = occasion.bot, occasion.person
    audience = Audience.of_person(bot, person)
    parts: list[Part] = []
    sources: list[Source] = []
    for case in await bot.store.read(lambda tx: case_queries.behind(tx, number)):
        if shown := await audience.showing(case):
            parts += explanation(shown, most_lines=10)
            sources += shown.sources
    if not parts:
        return await occasion.tell(
            f"I know of no {clipped(number, 60)} that you may see. "
            "Give its whole number, as its card shows it."
        )
    return await occasion.reply(notes(f"Why {number.upper()}", parts, sources))


async def undo(occasion: Occasion, number: str) -> None:
    await propose_or_say_why(occasion, await plan_undo(occasion.bot.gate, occasion.person, number))


def _offering(occasion: Occasion, operation: str) -> list[str]:
    gate = occasion.bot.gate
    return [a.target for a in occasion.person.accounts if gate.operation(a.target, operation)]


async def propose_on(occasion: Occasion, number: str, operation: str, **arguments: object) -> None:
    """In the target that okayed made the document in, if it made it."""
    made = await occasion.bot.store.read(lambda tx: case_queries.behind(tx, number))
    targets = _offering(occasion, operation)
    targets = [case.proposal.target for case in made if case.proposal.target in targets] or targets
    unoffered = Refusal("None of your systems offers that.")
    await propose_or_say_why(
        occasion, Intent(targets[0], operation, arguments) if targets else unoffered
    )


async def submit(occasion: Occasion, number: str) -> None:
    made = await occasion.bot.store.read(lambda tx: case_queries.behind(tx, number))
    if made and made[0].proposal.operation == buying.GOODS_RECEIPT:
        return await propose_on(occasion, number, buying.POST_RECEIPT, receipt=number)
    return await propose_on(occasion, number, buying.SUBMIT_ORDER, order=number)


async def close(occasion: Occasion, number: str) -> None:
    await propose_on(occasion, number, buying.CLOSE_ORDER, order=number)


async def message(occasion: Occasion, supplier: str, text: str) -> None:
    await propose_on(
        occasion, "", buying.MESSAGE_SUPPLIER, supplier=supplier.strip(), text=text.strip()
    )
