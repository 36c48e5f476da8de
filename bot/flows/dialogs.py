"""The buttons that open a form, and each form's submission, at which the gate checks again."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from okayed.bot.cards.forms import arguments_from, inputs_for
from okayed.bot.domain.cards import (
    Action,
    Button,
    Buttons,
    Card,
    Form,
    Input,
    Notice,
    Part,
    Response,
    Text,
)
from okayed.bot.domain.operations import Line, Preview
from okayed.bot.domain.proposals import Case, Intent
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows import propose
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.gate import recover, rights
from okayed.bot.gate import reject as rejection
from okayed.bot.gate.find_case import find_case, open_case, refused
from okayed.bot.ports.chat import Click

NOT_FOR_YOU = Refusal(
    "Your account may not see this, or I couldn't check that it may.",
    Cause.FORBIDDEN,
    code=Code.MAY_NOT_SEE,
)
NO_LINES_LEFT = Refusal(
    "That drops every line. Keep at least one, or close this form and press Reject."
)

# A platform allows three seconds for opening a dialog.
QUICK_CHECK_SECONDS = 0.7


def notice(refusal: Refusal) -> Notice:
    return Notice(refusal.with_outcome)


def sent_back(form: Form, values: Mapping[str, str], refusal: Refusal) -> Response:
    """Return the form again with the error and what was typed.

    If the person lacks the right, typing something else could not help, so return a notice.
    """
    if refusal.cause is Cause.FORBIDDEN:
        return notice(refusal)
    inputs = tuple(replace(i, value=values.get(i.name, i.value)[:3_000]) for i in form.inputs)
    return replace(form, inputs=inputs, error=refusal.reason)


async def _case_to_handle(
    interaction: Interaction, click: Click, *, seconds: float | None = None
) -> Case | Refusal:
    """Return the open case behind a form, checking the person's right when the form is opened.

    If the target takes longer than `seconds`, the check is left to the submission.
    """
    gate, person = interaction.bot.gate, interaction.person
    found = await open_case(gate, person, click.ref)
    if isinstance(found, Refusal):
        return await refused(gate, person, click.ref, click.action, found)
    case, actor = found
    if click.values is not None:
        return case
    try:
        async with asyncio.timeout(seconds):
            refusal = await rights.why_cannot_edit(gate, actor, case)
    except TimeoutError:
        return case
    return await refused(gate, person, click.ref, click.action, refusal) if refusal else case


async def _naming(interaction: Interaction, case: Case) -> Card:
    """Return a card with the proposal's title, if a quick check lets this person see it."""
    audience = Audience.of_person(interaction.bot, interaction.person)
    with suppress(TimeoutError):
        async with asyncio.timeout(QUICK_CHECK_SECONDS):
            if shown := await audience.case_view(case):
                return Card.saying(shown.preview.title)
    return Card()


async def reject(interaction: Interaction, click: Click) -> Response:
    case = await _case_to_handle(interaction, click, seconds=QUICK_CHECK_SECONDS)
    if isinstance(case, Refusal):
        return notice(case)
    options = rejection.options_for(interaction.bot.gate, case.proposal)
    inputs = (
        Input(
            "note",
            "Note",
            "paragraph",
            hint="For the requester, and anyone who can see all that you can.",
        ),
        Input("reason", "Quick reason", "choice", choices=options.reasons),
        *options.inputs,
    )
    intro = await _naming(interaction, case)
    form = Form(Action.REJECT, click.ref, "Reject", "Reject", inputs, intro)
    if (values := click.values) is None:
        return form
    outcome = await rejection.reject(interaction.bot.gate, interaction.person, click.ref, values)
    return sent_back(form, values, outcome) if isinstance(outcome, Refusal) else None


def _label(line: Line) -> str:
    packs = f"; packs of {line.pack_size}" if (line.pack_size or 1) > 1 else ""
    measure = f" (in {line.unit or 'pieces'}{packs})" if packs or line.unit else ""
    return f"{line.name}{measure}" if line.name else line.text


async def edit(interaction: Interaction, click: Click) -> Response:
    bot = interaction.bot
    case = await _case_to_handle(interaction, click)
    if isinstance(case, Refusal):
        return notice(case)
    shown = await Audience.of_person(bot, interaction.person).case_view(case)
    if shown is None or shown.operation is None:
        return notice(NOT_FOR_YOU)
    model, preview = shown.operation.arguments, shown.preview
    labels = {line.key: _label(line) for line in preview.lines}
    inputs = inputs_for(model, preview.arguments, labels=labels)
    intro = Card(
        parts=(Text(preview.title), *(Text(b, tone="bad") for b in shown.grounds.blockers[:5]))
    )
    form = Form(Action.EDIT, click.ref, "Edit", "Save", inputs, intro)
    if click.values is None:
        return form
    arguments = arguments_from(model, preview.arguments, click.values, labels=labels)
    if isinstance(arguments, Refusal):
        return sent_back(form, click.values, arguments)
    if _drops_every_line(preview, arguments):
        return sent_back(form, click.values, NO_LINES_LEFT)
    # The gate checks them too, but does not know what this form calls each line.
    if isinstance(parsed := shown.operation.parse(arguments, labels=labels), Refusal):
        return sent_back(form, click.values, parsed)
    refusal = await propose.edit(interaction, case, arguments)
    return sent_back(form, click.values, refusal) if refusal else None


def _drops_every_line(preview: Preview, arguments: Mapping[str, Any]) -> bool:
    """Return whether an edit leaves no lines of quantities, which a target may read as “all”."""
    emptied = any(old and arguments.get(name) == [] for name, old in preview.arguments.items())
    return emptied and any(line.quantity is not None for line in preview.lines)


async def offer_forms(interaction: Interaction) -> None:
    """Answer `new` with a button for each operation that the person can ask for."""
    bot = interaction.bot
    parts: list[Part] = []
    for account in interaction.person.accounts:
        target = bot.targets[account.target]
        buttons = [
            Button(
                Action.COMPOSE,
                clipped(name.replace("_", " ").capitalize(), 60),
                f"{target.name}.{name}",
            )
            for name, operation in target.operations.items()
            if operation.on_request
        ]
        parts += [Text(f"In {target.label}:")] if buttons else []
        parts += [Buttons(tuple(buttons[n : n + 5])) for n in range(0, len(buttons), 5)]
    await interaction.reply(
        notes("What would you like to propose?", parts or [Text("Nothing is offered.")], ())
    )


async def compose(interaction: Interaction, click: Click) -> Response:
    """Show or submit a blank form for any operation, so that none needs a model."""
    # No target's name holds a colon, so a feature's ref cannot be taken for an operation.
    owner, colon, _ = click.ref.partition(":")
    for feature in interaction.bot.features_for(interaction.person.accounts):
        if colon and owner in feature.forms:
            return await feature.forms[owner](interaction, click)
    target, _, name = click.ref.partition(".")
    operation = interaction.bot.gate.operation(target, name)
    if operation is None or not operation.on_request or not interaction.person.actor_in(target):
        return notice(Refusal("That is not offered to you.", code=Code.NOT_OFFERED))
    inputs = inputs_for(operation.arguments, {}, labels={})
    form = Form(Action.COMPOSE, click.ref, "New proposal", "Propose", inputs)
    if click.values is None:
        return form
    arguments = arguments_from(operation.arguments, {}, click.values)
    if isinstance(arguments, Refusal):
        return sent_back(form, click.values, arguments)
    interaction.text = f"new {name.replace('_', ' ')}"
    refusal = await propose.propose(interaction, Intent(target, name, arguments))
    return sent_back(form, click.values, refusal) if refusal else None


async def settle(interaction: Interaction, click: Click) -> Response:
    """Show or submit the form in which an approver records what became of an unknown outcome."""
    gate, person = interaction.bot.gate, interaction.person
    happened, never = "It was done", "It was not done"
    inputs = (
        Input("finding", "What did you find?", "choice", choices=(happened, never), required=True),
        Input("document", "Its number, if it was done"),
        Input("note", "Where you looked", "paragraph"),
    )
    form = Form(Action.SETTLE, click.ref, "What happened?", "Record", inputs)
    if (values := click.values) is None:
        found = await find_case(gate, person, click.ref)
        if isinstance(found, Refusal):
            return notice(found)
        case, actor = found
        refusal = await rights.approver_refusal(gate, actor, case)
        return notice(refusal) if refusal else form
    number = values.get("document", "").strip()
    if (values.get("finding"), bool(number)) not in ((happened, True), (never, False)):
        return sent_back(
            form, values, Refusal("Give a number if it was done, and none if it was not.")
        )
    note = values.get("note", "").strip()
    outcome = await recover.settle(gate, person, click.ref, document=number or None, note=note)
    return sent_back(form, values, outcome) if isinstance(outcome, Refusal) else None
