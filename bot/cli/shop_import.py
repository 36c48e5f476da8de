"""`okayed shop import`: load a CSV or XLSX file into the shop."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from okayed.bot.cli.options import configured, json_option
from okayed.bot.cli.printing import print_json, print_text
from okayed.bot.cli.shop import shop, target_option
from okayed.bot.domain.wording import counted, listed


def _columns(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        field, _sign, header = pair.partition("=")
        if not header.strip():
            raise click.BadParameter(f"write {pair!r} as FIELD=HEADER, such as sku=Code.")
        columns[field.strip().lower()] = header
    return columns


@shop.command("import")
@click.argument("kind", type=click.Choice(["items", "prices", "purchases", "sales", "suppliers"]))
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    callback=_columns,
    help="Where a field is, if its header is unusual. FIELD=- leaves it unread.",
)
@click.option("--sheet", help="Which sheet of a workbook.")
@click.option("--encoding", help="The text's encoding, if not UTF-8.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="Settles 1.234.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="Settles 03/04/2026.")
@click.option("--warehouse", help="The warehouse of items or sales that name none.")
@click.option("--as-of", metavar="DAY", help="The day at whose end items were counted, or now.")
@click.option("--channel", help="Where sales were made. Different channels' sales add up.")
@click.option(
    "--free-lines",
    type=click.Choice(["keep", "skip"]),
    help="Whether lines priced at zero count. They are skipped unless you say.",
)
@click.option("--skip-unknown", is_flag=True, help="Go on although most codes are no item.")
@click.option(
    "--allow-shrink",
    is_flag=True,
    help="Replace stored days even with smaller ones, or another layout's.",
)
@target_option
@json_option
@configured
async def import_(
    config: Path, kind: str, file: Path, target: str | None, as_json: bool, **choices: Any
) -> None:
    """Load a CSV or XLSX file, all or nothing. Import items first.

    \b
    items      sku, name, on_hand, [reserved], [warehouse], [unit]
    prices     supplier, sku, unit_cost, [pack_size], [min_order], [lead_time_days]
    purchases  date, supplier, sku, quantity, unit_cost
    sales      date, sku, quantity, [unit_price], [warehouse],
               [order], [customer], [country]
    suppliers  name, [email], [order_days], [min_order_value],
               [carriage_paid], [payment_days]
    """
    from okayed.bot.main.shop_import import Choices, import_into_shop

    with _progress_bar(f"Importing {kind}") as progress:
        report = await import_into_shop(config, target, kind, file, Choices(**choices), progress)
    if as_json:
        print_json(report.summary())
    else:
        print_text("\n".join(_in_words(report.summary())))


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(label, total=1)
        # The last tenth is the database's, once the file has been read.
        yield lambda share: bar.update(task, completed=0.9 * share)


def _in_words(summary: dict[str, Any]) -> Iterator[str]:
    span = f", {summary['first_day']} to {summary['last_day']}" if summary["first_day"] else ""
    yield f"Imported {counted(summary['imported'], 'line')} of {summary['kind']}{span}."
    if summary["layout"]:
        yield f"It is an export of {summary['layout']}."
    renamed = [
        f"{field} from {title}" for field, title in summary["columns"].items() if field != title
    ]
    if renamed:
        yield f"Read {listed(renamed)}."
    if summary["replaced"]:
        yield f"Replaced {counted(summary['replaced'], 'stored line')}."
    if summary["skipped"]:
        yield f"Skipped {counted(summary['skipped'], 'line')}:"
    for reason in summary["reasons"]:
        examples = f" ({', '.join(reason['examples'])})" if reason["examples"] else ""
        yield f"{reason['lines']:>9,}  {reason['explanation']}{examples}"
    yield from summary["notes"]
