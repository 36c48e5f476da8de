"""Finding the arguments that an operation writes, but that its card's sentences leave out."""

from collections.abc import Iterable, Iterator

from okayed.adapters.targets.sql.declared.fragments import blanks_in, names_in
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, CheckedStep


def untold(
    recipe: CheckedOperation, for_each: str | None, *, sentences: Iterable[str] = ()
) -> set[str]:
    """Return the names of the arguments that are written but not shown.

    It looks among the plain arguments, or those of the list `for_each`. `sentences` are the card's
    other sentences, whose blanks count as shown.
    """
    moves = [move for move in recipe.moves if for_each in (None, move.step.for_each)]
    said = (*sentences, *(move.step.says or "" for move in moves))
    told = [name for sentence in said for name in blanks_in(sentence)]
    told += [sql[1:] for move in moves if _spelt_out(move) for sql in _bare(move.shown.values())]
    written = (name for move in moves for sql in _unseen(move) for name in names_in(sql))
    return _arguments(written) - _arguments(told)


def _spelt_out(move: CheckedStep) -> bool:
    """Whether the card lists the columns that a step sets."""
    return bool(move.step.update or not move.step.says)


def _bare(expressions: Iterable[str]) -> Iterator[str]:
    """Yield the expressions that are a single parameter and nothing else."""
    return (sql for sql in expressions if [sql] == [f":{name}" for name in names_in(sql)])


def _unseen(move: CheckedStep) -> Iterator[str]:
    """Yield the SQL whose result is not on the card."""
    yield move.step.sql or move.step.where or ""
    yield from move.late.values()
    if not _spelt_out(move):
        yield from move.shown.values()


def _arguments(names: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in names}
