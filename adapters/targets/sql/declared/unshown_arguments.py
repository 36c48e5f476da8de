"""The arguments that an operation writes, although the operator's sentences leave them out."""

from collections.abc import Iterable, Iterator

from okayed.adapters.targets.sql.declared.fragments import blanks_in, names_in
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, CheckedStep


def untold(
    recipe: CheckedOperation, for_each: str | None, *, sentences: Iterable[str] = ()
) -> set[str]:
    """Among the plain arguments, or those of one list. `sentences` are shown as well."""
    moves = [move for move in recipe.moves if for_each in (None, move.step.for_each)]
    said = (*sentences, *(move.step.says or "" for move in moves))
    told = [name for sentence in said for name in blanks_in(sentence)]
    told += [sql[1:] for move in moves if _spelt_out(move) for sql in _bare(move.shown.values())]
    written = (name for move in moves for sql in _unseen(move) for name in names_in(sql))
    return _arguments(written) - _arguments(told)


def _spelt_out(move: CheckedStep) -> bool:
    return bool(move.step.update or not move.step.says)


def _bare(expressions: Iterable[str]) -> Iterator[str]:
    return (sql for sql in expressions if [sql] == [f":{name}" for name in names_in(sql)])


def _unseen(move: CheckedStep) -> Iterator[str]:
    """The SQL whose result is not on the card."""
    yield move.step.sql or move.step.where or ""
    yield from move.late.values()
    yield from () if _spelt_out(move) else move.shown.values()


def _arguments(names: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in names}
