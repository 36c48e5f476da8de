"""Starting the worker: what is the same for every query is done once, before the first fork."""

from datetime import UTC, datetime
from functools import partial

from okayed.bot.answers.worker.database import Database
from okayed.bot.answers.worker.dialect import DIALECT
from okayed.bot.answers.worker.job import answer
from okayed.bot.answers.worker.parsing import parse
from okayed.bot.answers.worker.tables import Tables
from okayed.bot.processes.serving import serve

# sqlglot builds its tables the first time that they are used.
parse("SELECT 1", Tables({}), now=datetime.now(UTC)).tree.sql(DIALECT)
serve(partial(answer, Database()))
