"""Writing a query out for DuckDB, with the loaded tables and with arithmetic that suits money."""

from sqlglot import exp

from okayed.bot.answers.worker.database import Database
from okayed.bot.answers.worker.dialect import DIALECT
from okayed.bot.answers.worker.parsing import Query


def runnable(query: Query, database: Database) -> str:
    for mention in query.mentions:
        schema, name = database.load(mention.read).split(".")
        mention.node.set("db", exp.to_identifier(schema))
        mention.node.set("this", exp.to_identifier(name))
    for node in list(query.tree.find_all(exp.Div, exp.Round, exp.Cast)):
        if isinstance(node, exp.Div):
            # Dividing by zero gives an empty cell, where DuckDB would give infinity.
            zero = exp.Literal.number(0)
            node.set("expression", exp.Nullif(this=node.expression, expression=zero))
        elif isinstance(node, exp.Round) or (type(node) is exp.Cast and node.to.is_type("decimal")):
            node.set("this", exp.Anonymous(this="exact_number", expressions=[node.this]))
    return query.tree.sql(DIALECT, comments=False)
