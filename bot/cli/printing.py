"""Printing for people and for programs."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import click

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def inert(value: object) -> str:
    """People's text must not steer the terminal."""
    return _CONTROLS.sub(" ", "" if value is None else str(value))


def print_text(text: str) -> None:
    click.echo(inert(text))


def print_json(value: Any) -> None:
    """Decimals and dates become strings."""
    click.echo(json.dumps(value, indent=2, default=str))


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], *, numeric: Collection[str] = ()
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(column, justify="right" if column in numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(inert(cell)) for cell in row))
    Console().print(table)


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    import csv
    import sys

    def cell(value: object) -> object:
        risky = isinstance(value, str) and re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", value)
        return f"'{value}" if risky else value

    writer = csv.writer(sys.stdout)
    writer.writerow(columns)
    writer.writerows([cell(value) for value in row] for row in rows)
