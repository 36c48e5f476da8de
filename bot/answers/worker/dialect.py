"""DuckDB's dialect of SQL, with two types widened so that a cast cannot lose pennies."""

from sqlglot import exp
from sqlglot.dialects.dialect import build_default_decimal_type
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.parsers.duckdb import DuckDBParser


class _Parser(DuckDBParser):
    # DuckDB's own FLOAT keeps only seven digits, and its bare DECIMAL only three places.
    TYPE_CONVERTERS = DuckDBParser.TYPE_CONVERTERS | {
        exp.DType.FLOAT: lambda _: exp.DataType.build("DOUBLE"),
        exp.DType.DECIMAL: build_default_decimal_type(precision=38, scale=10),
    }


class _WiderDuckDB(DuckDB):
    Parser = _Parser


DIALECT = _WiderDuckDB()
