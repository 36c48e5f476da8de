"""Offering to add the unknown supplier of a bill, by a proposal of its own."""

from dataclasses import replace

from okayed.bot.buying.flows import sent_files
from okayed.bot.buying.flows.document_commands import targets_offering
from okayed.bot.buying.model.operations.suppliers import ADD_SUPPLIER
from okayed.bot.domain.cards import Action, Card, Form, Input, Notice, Response
from okayed.bot.domain.proposals import Grounds, Intent
from okayed.bot.flows import propose
from okayed.bot.flows.interaction import Interaction
from okayed.bot.ports.chat import Click
from okayed.store.buying.waiting_files import WaitingFile

FORM = "new-supplier"
BUTTON = {"Add supplier": FORM}
INVITATION = "“Add supplier” proposes a new one. Press Answer once that is approved."


def is_offered(interaction: Interaction, waiting: WaitingFile) -> bool:
    """Whether a bill waits for its supplier, and one of the sender's targets could add them."""
    asks_who = any(field.name == "supplier" for field in waiting.gap.inputs)
    return asks_who and not waiting.captured.is_delivery and bool(_targets(interaction))


async def offer(interaction: Interaction, click: Click) -> Response:
    """Open the form for the supplier's name or, once it is submitted, propose adding them."""
    waiting = await sent_files.waiting_for(interaction, click.ref.partition(":")[2], WaitingFile)
    if isinstance(waiting, Notice):
        return waiting
    if not (targets := _targets(interaction)):
        return Notice("None of your systems adds suppliers from chat. Nothing changed.")
    file, typed = waiting.captured.name, (click.values or {}).get("name", "").strip()
    name = typed or waiting.captured.stated("supplier")
    inputs = (Input("name", "Supplier's name", value=name, required=True),)
    intro = Card.saying(f"{file} waits meanwhile. Check the spelling against the bill.")
    form = Form(Action.COMPOSE, click.ref, "Add a supplier", "Propose", inputs, intro)
    if click.values is None:
        return form
    interaction.text, interaction.place = waiting.text, waiting.place
    grounds = Grounds(
        "A bill from them is waiting. Once they are added, its sender presses Answer."
    )
    intent = Intent(targets[0], ADD_SUPPLIER.name, {"name": name}, grounds)
    refusal = await propose.propose(interaction, intent)
    return replace(form, error=refusal.reason) if refusal else None


def _targets(interaction: Interaction) -> list[str]:
    return targets_offering(interaction.bot, interaction.person, ADD_SUPPLIER.name)
