"""The process that parses and runs a SELECT. Only this package imports sqlglot and DuckDB.

Rights do not depend on anything here: it is sent only what the asker may read. A column that the
analysis overlooks is simply absent, so the query fails and nothing leaks.
"""
