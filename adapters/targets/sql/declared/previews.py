"""What a card says about a declared operation, what it pins, and what lies behind it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from okayed.adapters.targets.sql.declared import sources
from okayed.adapters.targets.sql.declared.accepting import BoundStep
from okayed.adapters.targets.sql.declared.cells import Type, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import filled
from okayed.adapters.targets.sql.declared.offers import NAMED, PICKED, WATCHED
from okayed.adapters.targets.sql.declared.recipes import TOTAL, CheckedOperation, CheckedStep
from okayed.adapters.targets.sql.declared.resolving import Given
from okayed.adapters.targets.sql.declared.row_names import RowNames
from okayed.adapters.targets.sql.declared.rows import Found
from okayed.adapters.targets.sql.declared.unshown_arguments import untold
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact, Line, Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import counted, listed

_TITLE_CHARACTERS = 300
"""A card clips a longer one, and so does Details."""


def label(column: str) -> str:
    return column.removesuffix("_id").replace("_", " ")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def shown(desk: Desk, value: Value) -> str:
    return value.spelt(desk.zone) or "empty"


def changes(
    desk: Desk, names: RowNames, row: Found, values: Mapping[str, Value], *, whose: str
) -> Iterator[str]:
    """A line with the before and after of each column, unless both are empty."""
    for column, value in values.items():
        if (row.cells[column], value.stored) != (None, None):
            both = (names.value(row.relation.name, column, v) for v in (row.value(column), value))
            yield _change(desk, whose, column, *both)


def _change(desk: Desk, whose: str, column: str, before: Value, after: Value) -> str:
    old, new = shown(desk, before), shown(desk, after)
    if old == new and before.words and before.stored != after.stored:
        old, new = f"{old} ({before.stored})", f"{new} ({after.stored})"
    return f"{sentence(label(column))} of {whose}: {old} → {new}"


def preview_of(
    desk: Desk, recipe: CheckedOperation, given: Given, actions: Sequence[BoundStep]
) -> Preview:
    declared, names = recipe.declared, RowNames(desk, recipe, given.every_row())
    worth: dict[str, Value] = {}
    amounts = [action.amount for action in actions if action.amount is not None]
    total = None
    if desk.currency and any(step.amount for step in declared.steps):
        total = Money(sum(amounts, Decimal(0)), desk.currency).rounded()
        worth[TOTAL] = Value(None, Type("decimal", ""), str(total))
    # A party and a text to copy outlast the card, so they never depend on others' rights.
    scope = given.scope | worth
    named = names.in_sentence(f"{declared.summary} {declared.afterwards}", given) | worth
    late = [f"“{label(name)}”" for move in recipe.moves for name in _late(move)]
    title = filled(declared.summary, named, desk.zone)
    lines = tuple(_every_line(desk, recipe, given, actions, title, names))
    facts = (*_facts(desk, recipe, given, actions).values(), *_names(desk, names, given, actions))
    return Preview(
        title=title,
        afterwards=filled(declared.afterwards or "", named, desk.zone) or _outcome(desk, actions),
        arguments=given.json,
        sources=tuple(_sources(desk, recipe, given, actions, names)),
        lines=lines,
        party=filled(declared.party or "", scope, desk.zone),
        amount=total,
        facts=facts,
        notes=(f"Filled in at approval: {listed([*dict.fromkeys(late)])}.",) if late else (),
        text_to_copy=filled(declared.mark_only or "", scope, desk.zone),
    )


def _late(move: CheckedStep) -> Iterable[str]:
    """A new line's link to its own heading goes without saying."""
    return move.late if move.step.update else move.step.at_approval


def _outcome(desk: Desk, actions: Sequence[BoundStep]) -> str:
    if not actions:
        return "the decision is on record. Nothing is sent: copy the text to send it."
    rows = Counter(
        ("new row" if action.move.step.insert else "changed row", action.move.relation.name)
        for action in actions
        if action.move.relation
    )
    made = [f"{counted(count, what)} in {table}" for (what, table), count in rows.items()]
    made += ["the changes listed here"] if rows.total() < len(actions) else []
    return f"{desk.label} has {listed(made)}."


def _every_line(
    desk: Desk,
    recipe: CheckedOperation,
    given: Given,
    actions: Sequence[BoundStep],
    title: str,
    names: RowNames,
) -> Iterator[Line]:
    """Nothing that was asked for is written unseen, whatever the operator's sentences say."""
    declared = recipe.declared
    of_lists = {name: untold(recipe, name) for name in given.lines}
    for place, move in enumerate(recipe.moves):
        if move.step.where and move.step.says:
            yield Line(str(place), _said(desk, names, move.step.says, given))
        for action in (action for action in actions if action.place == place):
            yield from _lines(desk, names, action, of_lists.get(move.step.for_each or "", ()))
    heading = declared.summary if len(title) <= _TITLE_CHARACTERS else ""
    left_out = untold(recipe, None, sentences=(heading, declared.afterwards or ""))
    for place, text in enumerate(_labelled(desk, names, given, left_out - given.lines.keys())):
        yield Line(f"argument.{place}", sentence(text))


def _said(desk: Desk, names: RowNames, says: str, given: Given) -> str:
    return filled(says, names.in_sentence(says, given), desk.zone)


def _labelled(desk: Desk, names: RowNames, given: Given, wanted: Collection[str]) -> list[str]:
    spelt = {n: names.argument(given, n).spelt(desk.zone) for n in given.json if n in wanted}
    return [f"{label(name)}: {words}" for name, words in spelt.items() if words]


def _lines(
    desk: Desk, names: RowNames, action: BoundStep, left_out: Collection[str]
) -> Iterator[Line]:
    step, values = action.move.step, action.values
    texts = [_said(desk, names, step.says, action.given)] if step.says else []
    if row := action.updated:
        whose = names.of(row)
        changed = [*changes(desk, names, row, values, whose=whose)]
        if step.where:
            yield Line(row.address, "; ".join(changed) or whose)
            return
        texts = [*texts, *changed] or ([whose] if step.for_each else [])
    elif not texts:
        spelt = {n: names.value(str(step.insert), n, v).spelt(desk.zone) for n, v in values.items()}
        texts = [f"{label(name)}: {words}" for name, words in spelt.items() if words]
        texts = [sentence(text) for text in ([", ".join(texts)] if step.for_each else texts)]
    if step.for_each is None:
        yield from (Line(f"{action.place}.{n}", text) for n, text in enumerate(texts))
        return
    first, key = next(iter(action.given.json.items()))
    counts = isinstance(action.given.json.get("quantity"), int)
    quantity = Decimal(action.given.json["quantity"]) if counts else None
    yield Line(
        str(key),
        "; ".join([*texts, *_labelled(desk, names, action.given, left_out)]),
        quantity,
        action.amount / quantity if action.amount is not None and quantity else None,
        name=action.given.scope[first].spelt(desk.zone),
    )


def _facts(
    desk: Desk, recipe: CheckedOperation, given: Given, actions: Sequence[BoundStep]
) -> dict[str, Fact]:
    facts = [
        Fact(_cell(column, row), shown(desk, row.value(column)))
        for one in (given, *(action.given for action in actions))
        for name, row in one.rows.items()
        for column in recipe.used[row.relation.name]
        if column == row.named_by or f"{name}.{column}" in recipe.worded
    ]
    for number, action in enumerate(actions, 1):
        step, row = action.move.step, action.updated
        whose = row.address if row else f"the new row of {step.insert}"
        whose += f" ({number})" if len(actions) > 1 and not row else ""
        if step.where:
            facts.append(Fact(whose, "", PICKED))
        for name, value in action.values.items():
            if row:
                facts.append(Fact(_cell(name, row), shown(desk, row.value(name))))
            # What is only an argument is pinned with the arguments.
            if action.move.shown[name].removeprefix(":") not in action.given.json:
                exact = "empty" if value.stored is None else str(value.stored)
                facts.append(Fact(f"The {label(name)} for {whose}", exact))
        for watched in action.watched:
            digests = watched.digests(step.ignore).items()
            facts += [Fact(f"{watched.address}/{n}", digest, WATCHED) for n, digest in digests]
    return {fact.label: fact for fact in facts}


def _names(
    desk: Desk, names: RowNames, given: Given, actions: Sequence[BoundStep]
) -> Iterator[Fact]:
    """The names with which a later card says what has changed.

    That card's sources need not include these rows, so those under row security are left out.
    """
    guarded = desk.rights.guarded
    found = {
        r.address: r.name
        for r in given.every_row()
        if r.named_by and r.relation.name not in guarded
    }
    for action in actions:
        if (row := action.updated) and row.relation.name not in guarded:
            found[row.address] = names.of(row)
            for column in action.values:
                if (value := names.value(row.relation.name, column, row.value(column))).words:
                    found[f"{_cell(column, row)}/{value.stored}"] = value.words
    return (Fact(what, name, NAMED) for what, name in found.items())


def _cell(column: str, row: Found) -> str:
    return f"The {label(column)} of {row.address}"


def _sources(
    desk: Desk,
    recipe: CheckedOperation,
    given: Given,
    actions: Sequence[BoundStep],
    names: RowNames,
) -> Iterator[Source]:
    after: dict[str, dict[str, Value | None]] = {}
    for action in actions:
        if row := action.updated:
            after.setdefault(row.address, {}).update(
                dict.fromkeys(action.move.late), **action.values
            )
    updated = (action.updated for action in actions if action.updated)
    yield from sources.rows_behind(desk, (*given.every_row(), *updated), recipe.used, after)
    yield from names.sources(after)
    yield from sources.whole_tables(desk, recipe.reads)
    yield from sources.written_sources(desk, recipe.writes)
