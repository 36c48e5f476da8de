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

_PAGE_ROWS = 2_000


def answer(database: Database, message: bytes) -> None:
    job = json.loads(message)
    tables = Tables(job["tables"], whole=job["whole"])
    try:
        replies = _in_pages(_run(database, tables, job))
        if sum(map(len, replies)) > limits.RESULT_BYTES:
            raise BadQuery(
                f"That result is over {limits.RESULT_BYTES // 2**20} MB. "
                "Select fewer rows or columns."
            )
    except (duckdb.OutOfMemoryException, MemoryError):
        raise MemoryError from None
    except Exception as error:
        unknown = isinstance(error, UnknownTable)
        replies = [json.dumps({"error": explained(error), "unknown_table": unknown})]
    for reply in replies:
        send(reply.encode())


def _in_pages(result: dict[str, Any]) -> list[str]:
    """Return a result's rows in pages, and then the rest, so that no message stalls the server."""
    rows = result.pop("rows")
    pages = ({"page": rows[at : at + _PAGE_ROWS]} for at in range(0, len(rows), _PAGE_ROWS))
    return [json.dumps(message) for message in (*pages, result)]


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
