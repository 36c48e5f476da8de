"""The worker's DuckDB, which can reach no file or network, and loading rows into it."""

import json
from typing import Any

import duckdb

from okayed.bot.answers.worker.parsing import BadQuery
from okayed.bot.answers.worker.tables import Field, Read, quoted
from okayed.bot.processes.serving import receive, send

COUNT = "rows (counted)"
"""The column of a grouped read that says how many rows each of its own stands for."""

_TYPES = {"date": "DATE", "datetime": "TIMESTAMPTZ", "boolean": "BOOLEAN"}
_EXPECTED = {"date": "a date", "datetime": "a time", "boolean": "true or false"}
_MOST_PLACES = 12
"""A column with more decimal places than this is one of measurements, and is held as floats."""
LEAST_PLACES = 6
"""Where UNION, CASE or coalesce meets two wide decimals, DuckDB rounds to the fewer places."""
_BATCH_BYTES = 2**20
# A division gives a float, in which 1.005 is a little less and would round down.
_EXACT = """
    CREATE MACRO exact_number(x) AS CASE WHEN typeof(x) IN ('DOUBLE', 'FLOAT')
        THEN CAST(printf('%.15g', CAST(x AS DOUBLE)) AS DECIMAL(38, 15))
        ELSE CAST(x AS DECIMAL(38, 15)) END
"""


class Database:
    def __init__(self) -> None:
        self._duckdb = duckdb.connect(
            config={
                # Only a process with one thread can safely fork. It also keeps rows in one order.
                "threads": 1,
                "async_threads": 0,
                "temp_directory": "",
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "default_null_order": "nulls_last",
            }
        )
        self._duckdb.execute(f"SET enable_external_access = false; CREATE SCHEMA loaded; {_EXACT}")
        # Dividing by zero gives an empty cell, in place of infinity or an error.
        self._duckdb.execute("SET ieee_floating_point_ops = false")
        self._duckdb.execute("SET error_on_division_by_zero = false")
        self._loaded: dict[str, str] = {}

    def lock(self, *, zone: str, memory: int) -> None:
        """Make the last settings. DuckDB's own limit leaves room for what it does not count."""
        self._duckdb.execute("SET TimeZone = ?", [zone])
        self._duckdb.execute(f"SET memory_limit = '{memory * 2 // 3}B'")
        self._duckdb.execute("SET lock_configuration = true")

    @property
    def reads(self) -> int:
        """The number of plans that the bot has answered so far."""
        return len(self._loaded)

    def row(self, sql: str, *values: object) -> tuple[Any, ...]:
        return self._duckdb.execute(sql, values).fetchall()[0]

    def relation(self, sql: str) -> duckdb.DuckDBPyRelation:
        return self._duckdb.sql(sql)

    def load(self, read: Read) -> str:
        """Return the table that holds a read's rows, asking the bot for them the first time."""
        request = json.dumps({"target": read.table.target, "plan": read.plan()})
        if request not in self._loaded:
            fields = {name: read.table.fields[name] for name in (*read.columns, *read.summed)}
            fields |= {COUNT: Field(COUNT, "integer", "")} if read.grouped else {}
            table = self._loaded[request] = f"loaded.t{len(self._loaded)}"
            self._receive(request, width=len(fields))
            self._convert(read, fields, into=table)
        return self._loaded[request]

    def _receive(self, request: str, *, width: int) -> None:
        """Put a plan's cells, as text, into the table `received`."""
        columns = ", ".join(f"c{n} VARCHAR" for n in range(width))
        self._duckdb.execute(f"CREATE OR REPLACE TABLE loaded.received ({columns})")
        cells = ", ".join(f"unnest(page[{n + 1}])" for n in range(width))
        insert = f"""
            INSERT INTO loaded.received SELECT {cells}
            FROM (SELECT unnest(from_json(?, '[[["VARCHAR"]]]')) AS page)
        """
        send(request.encode())
        pages: list[bytes] = []
        while True:
            pages += [page] if (page := receive()) else []
            if pages and (not page or sum(map(len, pages)) > _BATCH_BYTES):
                try:
                    self._duckdb.execute(insert, [f"[{b','.join(pages).decode()}]"])
                except duckdb.OutOfMemoryException:
                    raise
                except duckdb.Error:
                    # The bot is still sending, so it would take no reply.
                    raise SystemExit from None
                pages = []
            if not page:
                return

    def _convert(self, read: Read, fields: dict[str, Field], *, into: str) -> None:
        cells = {
            name: self._cell(f"c{n}", field, by_month=read.by_month)
            for n, (name, field) in enumerate(fields.items())
        }
        selected = ", ".join(f"{cell} AS {quoted(name)}" for name, cell in cells.items())
        # A total of no rows comes as one row, with a count of 0.
        real = f"WHERE {quoted(COUNT)} > 0" if read.grouped else ""
        try:
            # Rows arrive in the order of some index, which could be on a column that is hidden.
            self._duckdb.execute(
                f"CREATE TABLE {into} AS FROM (SELECT {selected} FROM loaded.received) {real} "
                "ORDER BY ALL"
            )
        except duckdb.ConversionException:
            # DuckDB's own message quotes whichever bad cell arrived first.
            bad = next(fields[name] for name, cell in cells.items() if not self._converts(cell))
            raise BadQuery(
                f"{read.table.name}.{bad.name} holds a value that is not "
                f"{_EXPECTED.get(bad.kind, 'a number')}. Mend it there, or leave that column out."
            ) from None

    def _cell(self, text: str, field: Field, *, by_month: bool) -> str:
        """Return the SQL that gives a received column its type."""
        if field.kind == "text":
            return text
        if by_month and field.kind == "date":
            return f"CAST(left(nullif({text}, ''), 7) || '-01' AS DATE)"
        kind = _TYPES.get(field.kind) or self._number_type(text, field)
        return f"CAST(nullif({text}, '') AS {kind})"

    def _number_type(self, text: str, field: Field) -> str:
        """Return a type that holds every digit of a column, since a cast would round in silence."""
        point = f"strpos({text}, '.')"
        places, digits, endless = self.row(
            f"SELECT max(if({point} > 0, strlen({text}) - {point}, 0)), "
            f"max(if({point} > 0, {point}, strlen({text}))), "
            f"bool_or({text} IN ('NaN', 'Infinity', '-Infinity')) FROM loaded.received"
        )
        places, digits = places or 0, digits or 0
        if endless or places > _MOST_PLACES or places + digits > 38:
            return "DOUBLE"
        if not places and field.kind != "decimal":
            return "BIGINT" if digits < 19 else "HUGEINT"
        return f"DECIMAL(38, {max(places, min(LEAST_PLACES, 38 - digits))})"

    def _converts(self, cell: str) -> bool:
        try:
            self.row(f"SELECT max({cell}) FROM loaded.received")
        except duckdb.ConversionException:
            return False
        return True
