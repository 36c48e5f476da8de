"""Printing for people and for programs."""

import csv
import json
import re
import sys
from collections.abc import AsyncIterable, Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, assert_never

import click

if TYPE_CHECKING:
    from okayed.bot.domain.cards import Part

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def inert(value: object) -> str:
    """Replace control characters with spaces, so that people's text cannot steer the terminal."""
    return _CONTROLS.sub(" ", "" if value is None else str(value))


def print_text(text: str) -> None:
    click.echo(inert(text))


def print_json(value: Any) -> None:
    """Print a value as JSON, with decimals and dates as strings."""
    click.echo(json.dumps(value, indent=2, default=str))


async def print_json_list(values: AsyncIterable[Any]) -> None:
    """Print one JSON list, with a line for each value, without holding them all in memory."""
    opening = "[\n"
    async for value in values:
        sys.stdout.write(opening + json.dumps(value, default=str))
        opening = ",\n"
    click.echo("[]" if opening == "[\n" else "\n]")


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
    # A pipe has no width, and a row that is folded there cannot be searched.
    Console(width=None if sys.stdout.isatty() else sys.maxsize).print(table)


def print_parts(parts: Iterable["Part"]) -> None:
    """Print the words of a card, leaving out its pictures and buttons."""
    for part in parts:
        match part.kind:
            case "heading":
                print_text(f"\n{part.text}")
            case "text":
                print_text(f"{part.label}: {part.text}" if part.label else part.text)
            case "bullets":
                for entry in part.entries:
                    print_text("\n  ".join([f"- {entry.text}", *entry.detail.splitlines()]))
            case "grid":
                print_table(part.columns, part.rows)
            case "quote":
                print_text(part.text)
            case "link":
                print_text(f"{part.label}: {part.url}")
            case "chart" | "picture" | "buttons":
                pass
            case _:
                assert_never(part)


def csv_printer(columns: Sequence[str]) -> Callable[[Sequence[object]], None]:
    """Print the header, and return what prints a row. Text never becomes a formula."""
    writer = csv.writer(sys.stdout)
    writer.writerow(columns)

    def cell(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value

    return lambda row: writer.writerow([cell(value) for value in row])


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print_row = csv_printer(columns)
    for row in rows:
        print_row(row)
