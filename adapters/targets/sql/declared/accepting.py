"""Running an operation's checks and working out what it would write. This only reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from itertools import groupby

from okayed.adapters.targets.sql.declared import rows
from okayed.adapters.targets.sql.declared.binding import bind
from okayed.adapters.targets.sql.declared.cells import Type, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import filled, names_in
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, CheckedStep
from okayed.adapters.targets.sql.declared.resolving import Given
from okayed.adapters.targets.sql.declared.rows import Found
from okayed.adapters.targets.sql.declared.settings import Check
from okayed.bot.domain import limits
from okayed.bot.domain.declined import Declined


@dataclass(frozen=True)
class BoundStep:
    """One step, for one line if it has lines."""

    place: int
    """Of its step in the declaration."""
    move: CheckedStep
    given: Given
    values: dict[str, Value]
    """Those that the card shows."""
    amount: Decimal | None
    updated: Found | None

    @property
    def watched(self) -> list[Found]:
        """The rows whose change makes the card stale, and afterwards stops an undo."""
        if self.move.step.sql:
            return list(self.given.rows.values())
        return [self.updated] if self.updated else []


def actions_for(
    desk: Desk, recipe: CheckedOperation, given: Given, *, lock: bool
) -> list[BoundStep]:
    """`lock` holds the rows that `where` picks, from now until the commit."""
    desk.must_read(recipe.reads)
    for check in recipe.declared.checks:
        _check(desk, check, given)
    actions = [
        action
        for place, move in enumerate(recipe.moves)
        for action in _actions(desk, place, move, given)
    ]
    if lock and not _hold(desk, actions):
        return actions_for(desk, recipe, given, lock=True)
    _refuse_repeats(actions)
    if recipe.moves and all(map(_changes_nothing, actions)):
        if not actions and any(move.step.where for move in recipe.moves):
            raise Declined("That would change nothing: no row that you can read needs it.")
        raise Declined("That would change nothing: it is already so.")
    return actions


def _check(desk: Desk, check: Check, given: Given) -> None:
    test = f"CASE WHEN ({check.that}\n) THEN 'yes' END", Type.of("text", desk.dialect)
    late = desk.late()
    scopes = [late | one.scope for one in given.each(check.for_each)]
    for scope, result in zip(scopes, desk.evaluate({"holds": test}, scopes), strict=True):
        if not result["holds"].stored:
            raise Declined(filled(check.otherwise, scope, desk.zone))


def typed(move: CheckedStep, values: dict[str, str]) -> dict[str, tuple[str, Type]]:
    columns = move.relation.columns if move.relation else {}
    return {name: (sql, columns[name].type) for name, sql in values.items()}


def _actions(desk: Desk, place: int, move: CheckedStep, whole: Given) -> Iterator[BoundStep]:
    step, expressions = move.step, typed(move, move.shown)
    if step.amount:
        # No column has an empty name.
        expressions[""] = step.amount, Type.of("decimal", desk.dialect)
    if step.where:
        cases = [(whole, *picked) for picked in _picked(desk, move, whole, expressions)]
    else:
        lines = whole.each(step.for_each)
        evaluated = zip(lines, desk.evaluate(expressions, [x.scope for x in lines]), strict=True)
        cases = [(given, given.rows.get(step.update or ""), values) for given, values in evaluated]
    for given, row, values in cases:
        amount = _amount(desk, values.pop("")) if step.amount else None
        for name, sql in move.shown.items():
            if named := given.rows.get(sql.removeprefix(":")):
                values[name] = replace(values[name], words=named.name)
        action = BoundStep(place, move, given, asked_for(move, given, row, values), amount, row)
        left_alone = step.update and not (action.values or move.late)
        if not (left_alone or (step.where and _changes_nothing(action))):
            yield action


def _picked(
    desk: Desk, move: CheckedStep, given: Given, expressions: Mapping[str, tuple[str, Type]]
) -> Iterator[tuple[Found | None, dict[str, Value]]]:
    """The rows that a step's `where` picks, each with the results of the expressions for it."""
    relation, most = desk.layout.relations[str(move.step.update)], limits.LINES_PER_PROPOSAL
    columns = rows.readable(desk, relation)
    selected = [relation.stored(*columns), *(t.result(sql) for sql, t in expressions.values())]
    statement, bound = bind(
        f"SELECT {', '.join(selected)} FROM {relation.sql} WHERE ({move.step.where}\n) "
        f"ORDER BY {', '.join(map(relation.column, relation.key))} LIMIT {most + 1}",
        desk.late() | given.scope,
    )
    found = desk.tx.rows(statement, **bound)
    if len(found) > most:
        raise Declined(
            f"That fits more than {most:,} rows of {relation.name}. Ask for it in parts."
        )
    for cells in found:
        row = replace(Found.of(relation, columns, cells[: len(columns)]), named_by=move.step.by)
        results = zip(expressions.items(), cells[len(columns) :], strict=True)
        yield row, {name: Value(stored, kept_as) for (name, (_, kept_as)), stored in results}


def asked_for(
    move: CheckedStep, given: Given, updated: Found | None, values: dict[str, Value]
) -> dict[str, Value]:
    """Leave out each value that would empty a column only because an argument was omitted."""

    def erases(column: str) -> bool:
        if updated is None or updated.cells[column] is None or values[column].stored is not None:
            return False
        sql = (move.shown | move.late)[column]
        return any(argument.stored is None for argument in _uses(sql, given))

    return {column: value for column, value in values.items() if not erases(column)}


def _uses(sql: str, given: Given) -> list[Value]:
    """The values of the arguments that some SQL names."""
    names = (name.partition(".")[0] for name in names_in(sql))
    return [given.scope[name] for name in names if name in given.scope]


def _hold(desk: Desk, actions: Sequence[BoundStep]) -> bool:
    """Lock the rows that `where` picked. Return whether all are still as they were read."""
    unchanged = True
    for _, group in groupby(actions, key=lambda action: action.place):
        read = [action.updated for action in group if action.updated and action.move.step.where]
        now = rows.held(desk, read[0].relation, read) if read else []
        unchanged &= [row.cells for row in now] == [row.cells for row in read]
    return unchanged


def _amount(desk: Desk, value: Value) -> Decimal:
    """An unknown amount must not pass for a small one, under a rule about large ones."""
    try:
        amount = Decimal(value.spelt(desk.zone))
    except InvalidOperation:
        raise Declined("Its amount can't be worked out. A price may be missing.") from None
    if not amount.is_finite() or amount.adjusted() >= 18:
        raise Declined("Its amount is too large.")
    return amount


def _set_cells(actions: Sequence[BoundStep]) -> Iterator[tuple[Found, str]]:
    for action in actions:
        if action.updated:
            yield from ((action.updated, name) for name in (*action.values, *action.move.late))


def _refuse_repeats(actions: Sequence[BoundStep]) -> None:
    """Both would start from the same value, so the second would silently undo the first."""
    seen = set()
    for row, column in _set_cells(actions):
        if (row.address, column) in seen:
            raise Declined(f"{row.name} is named twice. Make that one line.")
        seen.add((row.address, column))


def _changes_nothing(action: BoundStep) -> bool:
    """A time or a number that is filled in at approval is not by itself a change."""
    row, values, move = action.updated, action.values, action.move
    if not (row and move.shown) or any(row.cells[n] != v.stored for n, v in values.items()):
        return False
    if any(value.stored is not None for value in values.values()):
        return True
    return not any(
        value.stored is not None for sql in move.late.values() for value in _uses(sql, action.given)
    )
