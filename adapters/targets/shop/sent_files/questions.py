"""Asking about a file in a form's terms, where the importer speaks of command-line options."""

import re
from pathlib import Path

from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded, Choices
from okayed.adapters.targets.shop.importing.headers import find_header
from okayed.adapters.targets.shop.importing.kinds import KINDS
from okayed.adapters.targets.shop.importing.sheets import sheets_in
from okayed.bot.buying.model.operations.importing import FileImport, OptionsNeeded, column_label
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.fields import fields_of
from okayed.bot.domain.wording import listed

_FIELDS = {field.name: field for field in fields_of(FileImport)}
_OPTION = re.compile(
    rf"(?P<verb>[Pp]ass )?--(?P<name>{'|'.join(_FIELDS).replace('_', '-')})\b"
    r"(?: (?:NAME|DAY)\b| (?P<value>point|comma|dmy|mdy|ymd|keep|skip|now|cp1252|utf-16)\b)?"
)
_COLUMN = re.compile(r"--column (?:'(\w+)=.*?'(?=\.|$)|(\w+)=\S*\w)")


def kind_of(path: Path, choices: Choices) -> str:
    """Return the one kind of file that the headers fit. Raises ChoiceNeeded if there is not one."""
    sheets, fitting, faults = sheets_in(path, choices), [], []
    for kind in KINDS:
        try:
            find_header(sheets, kind, {})
        except ChoiceNeeded as question:
            if question.option == "encoding":
                raise
            fitting += [kind] if question.option == "sheet" else []
        except OkayedError as fault:
            faults.append(fault)
        else:
            fitting.append(kind)
    if len(faults) == len(KINDS):
        raise faults[0]
    if len(fitting) == 1:
        return fitting[0]
    doubt = (
        f"it could hold {listed(fitting, joiner='or')}" if fitting else "its headers are new to me"
    )
    raise ChoiceNeeded(
        f"{doubt}. What kind of file is it?",
        option="kind",
        choices=dict.fromkeys([*fitting, *KINDS]),
    )


class Complaint(Declined):
    """The importer's error as a refusal, or as a question if an option would settle it."""

    def __init__(self, error: OkayedError) -> None:
        text = in_form_terms(str(error))
        super().__init__(text[:1].upper() + text[1:])
        if isinstance(error, ChoiceNeeded):
            mentioned = (found["name"].replace("-", "_") for found in _OPTION.finditer(str(error)))
            self.refusal = OptionsNeeded(
                self.refusal.reason,
                options=tuple(dict.fromkeys([error.option, *mentioned])),
                choices=error.choices,
                column=error.field or "",
            )


def in_form_terms(text: str) -> str:
    """Replace each option, such as --allow-shrink, with its label in the form."""
    text = _COLUMN.sub(lambda found: f"“{column_label(found[1] or found[2])}”", text)
    return _OPTION.sub(_label, text)


def _label(found: re.Match[str]) -> str:
    field = _FIELDS[found["name"].replace("-", "_")]
    value = "yes" if field.type == "boolean" else found["value"]
    verb, label = ("choose ", f"{field.title}: {value}") if value else ("fill in ", field.title)
    verb = {"pass ": verb, "Pass ": verb.capitalize()}.get(found["verb"], "")
    return f"{verb}“{label}”"
