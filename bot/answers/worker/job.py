"""One query from start to finish: parse it, ask for its rows, run it and reply."""

import json
from datetime import datetime
from typing import Any

import duckdb

from okayed.bot.answers.worker import filters, letter_case, output, partial_sums, rewriting
from okayed.bot.answers.worker.database import Database
from okayed.bot.answers.worker.parsing import BadQuery, UnknownTable, explained, parse
from okayed.bot.answers.worker.tables import Tables
from okayed.bot.domain import limits
from okayed.bot.processes.serving import send


def answer(database: Database, message: bytes) -> None:
    job = json.loads(message)
    tables = Tables(job["tables"], whole=job["whole"])
    try:
        reply = json.dumps(_run(database, tables, job))
        if len(reply) > limits.RESULT_BYTES:
            raise BadQuery(
                f"That result is over {limits.RESULT_BYTES // 2**20} MB. "
                "Select fewer rows or columns."
            )
    except (duckdb.OutOfMemoryException, MemoryError):
        raise MemoryError from None
    except Exception as error:
        unknown = isinstance(error, UnknownTable)
        reply = json.dumps({"error": explained(error), "unknown_table": unknown})
    send(reply.encode())


def _run(database: Database, tables: Tables, job: dict[str, Any]) -> dict[str, Any]:
    database.lock(zone=job["zone"], memory=job["memory"])
    query = parse(job["query"], tables, now=datetime.fromisoformat(job["now"]))
    headings = output.headings(query)
    comparisons = letter_case.comparisons(query)
    filters.push_down(query, database)
    partial_sums.push_down(query)
    for read in query.reads:
        database.load(read)
    reads = database.reads
    sql = rewriting.runnable(query, database)
    reply = output.result(database, sql, headings, most_rows=job["most_rows"])
    reply["remarks"] += letter_case.remarks(comparisons, database)
    return reply | {"reads": reads}
