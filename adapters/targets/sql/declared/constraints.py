"""Saying which constraint stopped a write, and which field of the form to change.

The sentences are made from the schema and the declaration, and never hold a value from a row.
"""

import re
from collections.abc import Iterator

from okayed.adapters.targets.sql.declared.fragments import names_in, words_in
from okayed.adapters.targets.sql.declared.previews import label
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, CheckedStep
from okayed.adapters.targets.sql.declared.violations import Violation
from okayed.bot.domain.wording import clipped, listed

_CAST = re.compile(r"::(character varying|double precision|\w+)(\[\])?")
_LITERAL = r"(?:'[^']*'|-?[\d.]+)"
_COMPARISONS = {
    ">=": "be at least",
    ">": "be more than",
    "<=": "be at most",
    "<": "be less than",
    "<>": "not be",
    "!=": "not be",
}


def explained(violation: Violation, recipe: CheckedOperation, *, undoing: bool) -> str:
    if undoing:
        cure = "Put that right in the database, then ask for the undo again."
        return f"That can't be undone. {_cause(violation)} {cure}"
    fields = [f"“{title}”" for title in dict.fromkeys(_fields(violation, recipe))]
    if not fields:
        return f"{_cause(violation)} No field of the form sets that, so tell an operator."
    verb = {"empty": "Fill in", "too long": "Shorten"}.get(violation.kind, "Change")
    return f"{_cause(violation)} {verb} {listed(fields, joiner='or')}."


def _cause(violation: Violation) -> str:
    table, columns = violation.table or "the database", [*map(label, violation.columns)]
    match violation.kind:
        case "duplicate":
            same = listed([name.replace("_", " ") for name in violation.columns]) or "values"
            return f"Another row of {table} already has the same {same}."
        case "too long":
            which = listed(columns, joiner="or")
            return f"The {which} in {table} can have at most {violation.rule} characters."
        case "wrong type":
            return f"The {listed(columns, joiner='or')} in {table} must {violation.rule}."
        case "empty":
            return f"The {listed(columns)} can't be empty in {table}."
        case "missing":
            return f"The {listed(columns, joiner='or')} in {table} must be one that exists."
        case "in use":
            others = f"Rows of {table}" if violation.table else "Other rows"
            return f"{others} would be left referring to a row that does not exist."
        case "rule":
            if len(columns) == 1 and (must := _requirement(violation.rule)):
                return f"The {columns[0]} in {table} must {must}."
            return f"That breaks a rule of {table}: {clipped(_CAST.sub('', violation.rule), 200)}."


def _requirement(rule: str) -> str:
    """A simple check in words, such as "be at least 0". Empty for any other."""
    plain = " ".join(re.sub(r"""('[^']*')|[()\[\]"]""", r" \1", _CAST.sub("", rule)).split())
    if bound := re.fullmatch(rf"\w+ ?(>=|<=|<>|!=|>|<) ?({_LITERAL})", plain):
        return f"{_COMPARISONS[bound[1]]} {_unquoted(bound[2])}"
    if among := re.fullmatch(rf"(?i)\w+ (?:IN|= ANY ARRAY)((?:[ ,]+{_LITERAL})+)", plain):
        choices = [_unquoted(choice) for choice in re.findall(_LITERAL, among[1])]
        return f"be {listed(choices, joiner='or')}"
    return ""


def _unquoted(literal: str) -> str:
    return literal.strip("'") or "empty"


def _fields(violation: Violation, recipe: CheckedOperation) -> Iterator[str]:
    """The titles of the arguments from which the violation's columns are set."""
    for move in recipe.moves:
        arguments = recipe.declared.arguments
        if move.step.for_each:
            arguments = arguments | (arguments[move.step.for_each].lines or {})
        for name in _names(violation, move):
            if argument := arguments.get(own := name.partition(".")[0]):
                yield argument.titled(own)


def _names(violation: Violation, move: CheckedStep) -> list[str]:
    if move.relation:
        written = move.shown | move.late if violation.table in ("", move.relation.name) else {}
        names = [name for column in violation.columns for name in names_in(written.get(column, ""))]
        picked_by = move.step.where if violation.kind == "wrong type" else ""
        if not names and picked_by and words_in(picked_by) & {*map(str.lower, violation.columns)}:
            return [*names_in(picked_by)]
        return names
    statement = str(move.step.sql)
    table = violation.table.lower()
    if violation.kind != "in use" and table and table not in words_in(statement):
        return []
    names = [*names_in(statement)]
    return [name for name in names if name in violation.columns] or names
