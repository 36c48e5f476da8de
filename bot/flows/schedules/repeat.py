"""The Repeat button on a table, and its form."""

from okayed.bot.domain.cards import Action, Form, Input, Notice, Response
from okayed.bot.domain.chat_schedules import Repetition
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows import propose
from okayed.bot.flows.dialogs import sent_back
from okayed.bot.flows.interaction import Interaction
from okayed.bot.flows.results import pressed_note
from okayed.bot.flows.schedules.making import HERE, ME, places_for, schedule_intent
from okayed.bot.ports.chat import Click
from okayed.store import outbox

_WHOLE, _ONLY_NEW = "The whole table", "Only new rows"
_WHEN = "Such as: mon 09:00, weekdays 07:30, 1st 09:00, last day 17:00 or every 1h."
_KEY = "For new rows only. With none, a row is new again whenever any of its cells changes."
_MOST_CHOICES = 100


async def repeat(interaction: Interaction, click: Click) -> Response:
    """Show or submit the form that proposes a table's schedule."""
    note = await pressed_note(interaction, click.ref, "repeat")
    if isinstance(note, Notice):
        return note
    if not note.is_repeatable:
        return Notice("That can't be repeated.")
    # A form may open in the direct chat, so only the table says where they asked.
    table = await interaction.bot.store.read(lambda tx: outbox.load(tx, click.ref))
    if table and not table.place.person:
        interaction.place = table.place
    places = _choices(interaction)
    columns = {clipped(name, 70): name for name in note.results[0].read.columns[:_MOST_CHOICES]}
    title = note.title or note.results[0].title
    inputs = (
        Input("when", "When", value="mon 09:00", required=True, hint=_WHEN),
        Input("send", "Send", "choice", _WHOLE, (_WHOLE, _ONLY_NEW), required=True),
        Input("key", "A row is known by", "choice", choices=tuple(columns), hint=_KEY),
        Input("to", "To", "choice", next(iter(places)), tuple(places), required=True),
        Input("title", "Title", value=clipped(title, 140), required=True),
    )
    form = Form(Action.REPEAT, click.ref, "Repeat", "Propose", inputs)
    if (values := click.values) is None:
        return form
    wish = Repetition(
        when=values.get("when", ""),
        to=places.get(values.get("to", ""), ""),
        only_new=values.get("send") == _ONLY_NEW,
        key=columns.get(values.get("key", ""), ""),
    )
    interaction.text = "Repeat"
    intent = await schedule_intent(
        interaction, note.results, wish, title=values.get("title", ""), sources=note.sources or ()
    )
    refusal = intent if isinstance(intent, Refusal) else await propose.propose(interaction, intent)
    return sent_back(form, values, refusal) if refusal else None


def _choices(interaction: Interaction) -> dict[str, str]:
    """Return the name of each place by its label, with the place where they pressed first."""
    places = places_for(interaction)
    choices = {} if interaction.place.person else {"This channel": HERE}
    choices["My direct chat"] = ME
    for name, place in places.items():
        if place not in (places[ME], places[HERE]) and len(choices) < _MOST_CHOICES:
            choices[f"The {clipped(name, 50)} channel"] = name
    return choices
