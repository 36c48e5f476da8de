"""Dialogs and forms as Slack modals, and what a modal carries back."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date

from okayed.adapters.chat.slack.blocks import Uploads, blocks
from okayed.adapters.chat.slack.text import MOST_IN_BLOCK, Json, plain
from okayed.bot.domain.cards import Card, Dialog, Form, Input, Text
from okayed.bot.domain.places import Place

_MOST_IN_TITLE = 24
_MOST_OPTIONS = 100
_MOST_IN_OPTION = 150


@dataclass(frozen=True, slots=True)
class ModalOrigin:
    """Where the first button was, and for a form, what submitting it means."""

    place: Place
    from_home: bool = False
    ref: str = ""

    @classmethod
    def of(cls, view: Json) -> "ModalOrigin":
        kept = json.loads(view["private_metadata"])
        return cls(Place(**kept["place"]), kept["from_home"], kept["ref"])


def card_of(shown: Dialog | Form) -> Card:
    return shown.card if isinstance(shown, Dialog) else shown.intro


def modal(shown: Dialog | Form, origin: ModalOrigin, uploads: Uploads) -> Json:
    view: Json = {"type": "modal", "title": plain(shown.title, _MOST_IN_TITLE)}
    if isinstance(shown, Dialog):
        view |= {"close": plain("Close"), "blocks": blocks(shown.card, uploads)}
    else:
        origin = replace(origin, ref=shown.ref)
        view |= {
            "callback_id": str(shown.action),
            "submit": plain(shown.submit, _MOST_IN_TITLE),
            "close": plain("Cancel"),
            "blocks": _form(shown, uploads),
        }
    return view | {"private_metadata": json.dumps(asdict(origin))}


def typed_values(view: Json) -> dict[str, str]:
    values = {block.get("block_id", ""): "" for block in view["blocks"] if block["type"] == "input"}
    for name, elements in view.get("state", {}).get("values", {}).items():
        for state in elements.values():
            option = state.get("selected_option") or state
            values[name] = option.get("value") or state.get("selected_date") or ""
    return values


def _form(form: Form, uploads: Uploads) -> list[Json]:
    found = blocks(Card(parts=(Text(form.error, tone="bad"),)), {}) if form.error else []
    if form.intro != Card() or not form.inputs:
        found += blocks(form.intro, uploads)
    return found + [_input(field) for field in form.inputs]


def _input(field: Input) -> Json:
    return {
        "type": "input",
        "block_id": field.name,
        "label": plain(field.label, 2_000),
        "optional": not field.required,
        "element": _element(field) | {"action_id": "value"},
        **({"hint": plain(field.hint, 2_000)} if field.hint else {}),
    }


def _element(field: Input) -> Json:
    if field.kind == "date":
        picker = {"type": "datepicker"}
        with suppress(ValueError):
            picker["initial_date"] = date.fromisoformat(field.value).isoformat()
        return picker
    if field.kind == "choice" and _fit_a_menu(field.choices):
        options = {choice: {"text": plain(choice, 75), "value": choice} for choice in field.choices}
        chosen = {"initial_option": options[field.value]} if field.value in options else {}
        return {"type": "static_select", "options": list(options.values()), **chosen}
    return {
        "type": "plain_text_input",
        "multiline": field.kind == "paragraph",
        "max_length": MOST_IN_BLOCK,
        **({"initial_value": field.value} if field.value else {}),
    }


def _fit_a_menu(choices: tuple[str, ...]) -> bool:
    """Choices that Slack's menu cannot hold are typed instead."""
    return 0 < len(choices) <= _MOST_OPTIONS and all(
        0 < len(choice) <= _MOST_IN_OPTION for choice in choices
    )
