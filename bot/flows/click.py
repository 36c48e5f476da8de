"""Handling a click: each button's action has one handler here, or in `dialogs`."""

from collections.abc import Awaitable, Callable

from okayed.bot.cards.details import details_card
from okayed.bot.domain.cards import Action, Dialog, Notice, Picture, Response
from okayed.bot.domain.messages import Listing, ProposalCard, Visibility, Whisper, proposals_in
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Case, State
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows import dialogs, results
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.commands import link, why_and_undo
from okayed.bot.flows.dialogs import NOT_FOR_YOU, notice
from okayed.bot.flows.identify import not_linked
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.outbox.render import FRAME, judge, shown_cases
from okayed.bot.flows.results import SENT_PRIVATELY
from okayed.bot.flows.schedules.listing import stop_pressed
from okayed.bot.flows.schedules.repeat import repeat
from okayed.bot.gate import decide, revise
from okayed.bot.gate.find_case import find_case, refused
from okayed.bot.ports.chat import Click
from okayed.store import outbox

_SEES_THE_CHANGE = (Visibility.FULL, Visibility.WITHOUT_GROUNDS)


async def handle(interaction: Interaction, click: Click) -> Response:
    person = interaction.person
    if not person.accounts and click.action is not Action.LINK:
        refusal = Refusal(not_linked(person.chat_id) + ".", Cause.FORBIDDEN, code=Code.NOT_LINKED)
        return notice(await refused(interaction.bot.gate, person, click.ref, click.action, refusal))
    return await _HANDLERS[click.action](interaction, click)


async def _approve(interaction: Interaction, click: Click) -> Response:
    outcome = await decide.approve(interaction.bot.gate, interaction.person, click.ref)
    if isinstance(outcome, Refusal):
        return notice(outcome)
    done = outcome.status.state in (State.APPLIED, State.MARKED)
    return None if done and not click.from_home else Notice(_result(interaction, outcome))


def _result(interaction: Interaction, case: Case) -> str:
    """Return the sentence that tells an approver what their click did."""
    status = case.status
    match status.state:
        case State.APPLIED if status.document:
            return f"Approved: {status.document.number}."
        case State.MARKED:
            return "Your approval is recorded. Nothing was sent or written."
        case State.PENDING:
            requirement = interaction.bot.gate.rulebook.requirement(case.proposal)
            return f"You have signed. It still needs {requirement.describe(status.approvals)}."
        case State.SUPERSEDED:
            return (
                "This card is out of date, so nothing was written. A fresh card shows what changed."
            )
        case _:
            return "No answer came in time. The card will show how it ends, so don't ask again."


async def _approve_all(interaction: Interaction, click: Click) -> Response:
    """Approve each row that a digest's button covers, as an ordinary approval with every check."""
    bot, (key, _, covered) = interaction.bot, click.ref.partition(".")
    message = await bot.store.read(lambda tx: outbox.load(tx, key))
    content = message and message.content
    if not isinstance(content, Listing) or len(covered) != len(content.proposal_ids):
        return notice(
            Refusal("That button doesn't match any digest of mine.", code=Code.UNKNOWN_BUTTON)
        )
    ids = [i for i, mark in zip(content.proposal_ids, covered, strict=True) if mark == "1"]
    audience = Audience.of_person(bot, interaction.person)

    async def one(case: Case) -> str:
        proposal = case.proposal
        if await audience.view_of(proposal) not in _SEES_THE_CHANGE:
            await refused(bot.gate, interaction.person, case.ref, "approve", NOT_FOR_YOU)
            return NOT_FOR_YOU.with_outcome
        name = clipped(proposal.preview.party or proposal.preview.title, 60)
        if not case.is_routine:
            return f"{name}: left out, because it needs a second look."
        outcome = await decide.approve(bot.gate, interaction.person, case.ref)
        if isinstance(outcome, Refusal):
            return f"{name}: {outcome.with_outcome}"
        return f"{name}: {_result(interaction, outcome)}"

    cases = await bot.store.read(lambda tx: shown_cases(tx, ids))
    results = [await one(case) for case in cases]
    return Notice("\n".join(dict.fromkeys(results)) or "Nothing was left to approve.")


async def _review(interaction: Interaction, click: Click) -> Response:
    """Price a request, and send the priced card privately if this place may not see it."""
    bot = interaction.bot
    case = await revise.review(bot.gate, interaction.person, click.ref)
    if isinstance(case, Refusal):
        return notice(case)
    place = Place(person=interaction.person.chat_id)
    here = await Audience.of_place(bot, click.place)
    if click.from_home or await here.view_of(case.proposal) in _SEES_THE_CHANGE:
        return None
    copies = await bot.store.read(lambda tx: outbox.copies(tx, case.proposal.id))
    if not any(copy.place.person == place.person for copy in copies):
        card = ProposalCard(case.proposal.id)
        await bot.gate.change(lambda tx: outbox.put(tx, place, card, bot.gate.clock()))
    return SENT_PRIVATELY


async def _reveal(interaction: Interaction, click: Click) -> Response:
    """Send a person the message that a channel showed only as a stub, if they may see it."""
    bot, person = interaction.bot, interaction.person
    message = await bot.store.read(lambda tx: outbox.load(tx, click.ref))
    if message is None or isinstance(content := message.content, Whisper):
        return Notice("That is no longer kept. Ask again.")
    cases = await bot.store.read(lambda tx: shown_cases(tx, proposals_in(content)))
    views = await judge(Audience.of_person(bot, person), content, cases)
    if views.get(FRAME, next(iter(views.values()))) is Visibility.HIDDEN:
        return notice(await refused(bot.gate, person, "", "review", NOT_FOR_YOU))
    if isinstance(content, ProposalCard):
        content = ProposalCard(cases[0].proposal.id)
    interaction.place = Place(person=person.chat_id)
    await interaction.reply([content])
    return None if click.place.person else SENT_PRIVATELY


async def _details(interaction: Interaction, click: Click) -> Response:
    bot, person = interaction.bot, interaction.person
    proposal_id, fingerprint, page = [*click.ref.split("."), "", ""][:3]
    found = await find_case(bot.gate, person, f"{proposal_id}.{fingerprint}")
    if isinstance(found, Refusal):
        return notice(found)
    case, _ = found
    if not (shown := await Audience.of_person(bot, person).case_view(case)):
        return notice(NOT_FOR_YOU)
    pictures: list[Picture] = []
    for feature in bot.features_in(case.proposal.target):
        pictures += await feature.files.pictures(interaction, shown) if feature.files else ()
    number = int(page) if page.isdecimal() else 0
    return Dialog("Details", details_card(shown, page=number, pictures=pictures))


async def _undo(interaction: Interaction, click: Click) -> Response:
    found = await find_case(interaction.bot.gate, interaction.person, click.ref)
    if isinstance(found, Refusal):
        return notice(found)
    case, _ = found
    if not (document := case.status.document):
        return notice(Refusal("There is nothing to undo."))
    interaction.text = f"undo {document.number}"
    await why_and_undo.undo(interaction, f"{case.proposal.target}:{document.number}")
    return None


_HANDLERS: dict[Action, Callable[[Interaction, Click], Awaitable[Response]]] = {
    Action.APPROVE: _approve,
    Action.APPROVE_ALL: _approve_all,
    Action.REVIEW: _review,
    Action.REVEAL: _reveal,
    Action.DETAILS: _details,
    Action.UNDO: _undo,
    Action.SPREADSHEET: results.spreadsheet,
    Action.ANSWER_DETAILS: results.details,
    Action.REPEAT: repeat,
    Action.STOP: stop_pressed,
    Action.EDIT: dialogs.edit,
    Action.REJECT: dialogs.reject,
    Action.SETTLE: dialogs.settle,
    Action.COMPOSE: dialogs.compose,
    Action.LINK: link.dialog,
}
