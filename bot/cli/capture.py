"""okayed capture: show what is read from an invoice or a delivery note."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from okayed.bot.cli.options import configured, json_option
from okayed.bot.cli.printing import print_json, print_table, print_text
from okayed.bot.domain import limits
from okayed.bot.domain.errors import OkayedError

if TYPE_CHECKING:
    from okayed.bot.buying.invoices.reading import Reading

_HEADING = ("kind", "supplier", "number", "date", "currency", "order")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--no-model", is_flag=True, help="Keep the file on this machine, even with a key.")
@json_option
@configured
async def capture(_settings: Path, file: Path, no_model: bool, as_json: bool) -> None:
    """Print what is read from an invoice or delivery note. Nothing is stored."""
    from okayed.bot.domain.files import Original
    from okayed.bot.domain.refusals import Refusal
    from okayed.bot.main import capture as composed

    with file.open("rb") as opened:
        content = opened.read(limits.ATTACHMENT_BYTES + 1)  # Enough to be refused.
    original = Original(file.name, "application/octet-stream", content)
    reading = await composed.capture(original, use_model=not no_model)
    if isinstance(reading, Refusal):
        raise OkayedError(reading.reason)
    if as_json:
        print_json(_as_json(reading))
    else:
        _print(reading)


def _as_json(reading: "Reading") -> dict[str, Any]:
    values = asdict(reading)
    shown = {key: values[key] for key in (*_HEADING, "lines", "adjustments", "tax", "total")}
    how = reading.reconciliation
    return shown | {
        **{key: values[key] for key in ("other_orders", "due_on", "paid")},
        "amount_due": reading.amount_due,
        "lines_include_tax": how and how.lines_include_tax,
        "warnings": reading.warnings,
        "blockers": reading.blockers,
        "sources": [source.name.lower() for source in reading.sources],
    }


def _print(reading: "Reading") -> None:
    heading = {field.capitalize(): getattr(reading, field) for field in _HEADING}
    heading["Order"] = ", ".join(reading.orders)
    if reading.due_on:
        heading["Due"] = reading.due_on
    for label, value in heading.items():
        print_text(f"{label:<9} {value or '-'}")
    print_text(f"Read from {', checked against '.join(reading.sources)}\n")
    rows: list[tuple[object, ...]] = [
        (line.code, line.description, line.quantity, line.unit_price, line.amount)
        for line in reading.lines
    ]
    how = reading.reconciliation
    sums = [
        *((each.label, each.amount) for each in reading.adjustments),
        ("Tax, included" if how and how.lines_include_tax else "Tax", reading.tax),
        ("Total", reading.total),
        *([("Paid", reading.paid), ("Due", reading.amount_due)] if reading.paid else []),
    ]
    rows += [(None, label, None, None, amount) for label, amount in sums if amount is not None]
    columns = ("Code", "Description", "Quantity", "Price", "Amount")
    print_table(columns, rows, numeric=columns[2:])
    for doubt in reading.doubts:
        print_text(f"{'Needs an edit' if doubt.blocks else 'Warning'}: {doubt.text}")


COMMANDS = [capture]
