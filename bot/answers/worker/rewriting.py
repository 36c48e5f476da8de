"""Writing a query out for DuckDB, with the loaded tables and with arithmetic that suits money."""

from sqlglot import exp

from okayed.bot.answers.worker.database import LEAST_PLACES, Database
from okayed.bot.answers.worker.dialect import DIALECT
from okayed.bot.answers.worker.parsing import Query

_TO_WHOLE = (exp.Floor, exp.Ceil, exp.Trunc)
_TEXT_MAKERS = (exp.DPipe, exp.Concat, exp.ConcatWs, exp.Cast)


def runnable(query: Query, database: Database) -> str:
    for mention in query.mentions:
        schema, name = database.load(mention.read).split(".")
        mention.node.set("db", exp.to_identifier(schema))
        mention.node.set("this", exp.to_identifier(name))
    for node in list(query.tree.find_all(exp.Round, exp.Cast, exp.Mul, *_TO_WHOLE)):
        if _rounds(node):
            node.set("this", exp.Anonymous(this="exact_number", expressions=[node.this]))
        if _rounds(node) or isinstance(node, _TO_WHOLE) or _multiplies_by_fraction(node):
            _keep_places(node)
    return query.tree.sql(DIALECT, comments=False)


def _rounds(node: exp.Expr) -> bool:
    return isinstance(node, exp.Round) or (type(node) is exp.Cast and node.to.is_type("decimal"))


def _multiplies_by_fraction(node: exp.Expr) -> bool:
    if not isinstance(node, exp.Mul) or node.find(exp.Interval):
        return False
    return any(side.is_number and not side.is_int for side in (node.left, node.right))


def _keep_places(node: exp.Expr) -> None:
    """Give a coarse number a stored one's places, or money that shares its column is rounded too.

    One that becomes text is left as it is, since the added zeros would show.
    """
    user = node.parent
    while isinstance(user, exp.Paren):
        user = user.parent
    if not isinstance(user, _TEXT_MAKERS):
        widened = exp.Add(expression=exp.Literal.number(f"{0:.{LEAST_PLACES}f}"))
        node.replace(exp.Paren(this=widened))
        widened.set("this", node)
