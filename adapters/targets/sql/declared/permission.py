"""Whether a person's grants cover an operation. Row security is tested only by the write."""

from collections.abc import Iterator

from okayed.adapters.targets.sql.declared.binding import bind
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, CheckedStep, StartupQuery
from okayed.adapters.targets.sql.declared.rights import forbidden
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.wording import listed


def require_right(desk: Desk, recipe: CheckedOperation, operation: Operation) -> None:
    rights, role = desk.rights, recipe.declared.role
    cannot = f"You can't {operation.title}"
    if rights.operations is not None:
        if recipe.name not in rights.operations:
            raise forbidden(f"{cannot}: the settings do not list that for your account.")
        return
    if role and role not in rights.roles:
        raise forbidden(f"{cannot}: that needs the role {role}.")
    lacking = [lack for move in recipe.moves for lack in _lacking(desk, move, operation.reverses)]
    if lacking:
        raise forbidden(f"{cannot}: your role may not {listed(lacking, joiner='or')}.")
    for move in recipe.moves:
        if move.step.sql:
            # Explaining a statement tests its grants, and writes nothing.
            sql = move.step.undo if operation.reverses else move.step.sql
            desk.tx.connection.execute(
                *bind(f"EXPLAIN {sql}", StartupQuery("", "", move.types).scope)
            )


def _lacking(desk: Desk, move: CheckedStep, undoing: bool) -> Iterator[str]:
    if move.relation is None:
        return
    table, step, rights = move.relation.name, move.step, desk.rights
    if not desk.may_read(table, move.relation.key):
        yield f"read the key of {table}"
    columns = [*move.shown, *move.late]
    if step.insert and not undoing:
        if any((table, name) not in rights.insert for name in columns):
            yield f"insert into {table}"
    elif step.insert and not step.undo:
        if table not in rights.delete:
            yield f"delete from {table}"
    elif fixed := [name for name in step.undo or columns if (table, name) not in rights.update]:
        yield f"update {listed(fixed)} in {table}"
