"""Running one SELECT with the rights of some accounts."""

from typing import TYPE_CHECKING, BinaryIO

import click

from okayed.bot.cli.options import json_option, with_bot
from okayed.bot.cli.printing import inert, print_csv, print_json, print_table

if TYPE_CHECKING:
    from okayed.bot.domain.people import Account
    from okayed.bot.domain.plans import Evidence
    from okayed.bot.domain.results import SelectResult, TitledResult
    from okayed.bot.flows.bot import Bot

xlsx_option = click.option(
    "--xlsx",
    # Opened only once there is a result, so that a refused query leaves an earlier file alone.
    type=click.File("wb", lazy=True),
    metavar="FILE",
    help="Write an Excel workbook.",
)
accounts_option = click.option(
    "--as",
    "accounts",
    metavar="ACCOUNT",
    multiple=True,
    required=True,
    help="Whose rights to read with, such as shop:viewer. Give one for each target.",
)
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")


@click.command()
@click.argument("sql")
@accounts_option
@json_option
@csv_option
@xlsx_option
@with_bot
async def query(
    bot: "Bot",
    sql: str,
    accounts: tuple[str, ...],
    as_json: bool,
    as_csv: bool,
    xlsx: BinaryIO | None,
) -> None:
    """Run one SELECT, in DuckDB's dialect. A table is TABLE or TARGET.TABLE."""
    from okayed.bot.domain.errors import OkayedError
    from okayed.bot.domain.refusals import Refusal
    from okayed.bot.domain.results import TitledResult
    from okayed.bot.flows.selecting import select_as

    one_format(as_json, as_csv, xlsx)
    result = await select_as(bot, accounts_named(bot, accounts), sql)
    if isinstance(result, Refusal):
        raise OkayedError(result.reason)
    if xlsx:
        save_workbook(xlsx, [TitledResult("Result", result.as_evidence())])
    else:
        print_result(result, as_json=as_json, as_csv=as_csv)


def one_format(*chosen: object) -> None:
    if sum(map(bool, chosen)) > 1:
        raise click.UsageError("Choose one of --json, --csv and --xlsx.")


def accounts_named(bot: "Bot", names: tuple[str, ...]) -> "list[Account]":
    from okayed.bot.domain.errors import OkayedError
    from okayed.bot.domain.people import Account

    try:
        accounts = [Account.parse(name) for name in dict.fromkeys(names)]
    except ValueError as error:
        raise OkayedError(f"--as: {error}.") from None
    targets = [account.target for account in accounts]
    for target in targets:
        if target not in bot.targets:
            raise OkayedError(f"--as: there is no target named '{target}' in the settings.")
        if targets.count(target) > 1:
            raise OkayedError(f"--as: give only one account in {target}.")
    return accounts


def print_result(result: "SelectResult", *, as_json: bool, as_csv: bool) -> None:
    """Print a result's rows, and anything else to know about them on standard error."""
    names = [column.name for column in result.columns]
    if as_json:
        print_json(as_object(result))
        return
    if as_csv:
        print_csv(names, result.rows)
    else:
        names = [f"{c.name} ({c.currency})" if c.currency else c.name for c in result.columns]
        kinds = zip(names, result.columns, strict=True)
        numeric = [name for name, c in kinds if c.kind in ("integer", "quantity", "decimal")]
        print_table(list(map(inert, names)), result.as_evidence().rows, numeric=numeric)
    _print_remarks(result.as_evidence())


def as_object(result: "SelectResult") -> dict[str, object]:
    read = result.as_evidence()
    return {
        "columns": read.columns,
        "rows": read.rows,
        "truncated": read.truncated,
        "remarks": read.sentences,
    }


def save_workbook(file: BinaryIO, results: "list[TitledResult]") -> None:
    """Write a sheet for each result, and anything else to know about them on standard error."""
    from okayed.bot.cards.workbook import workbook

    content = workbook(results)
    file.write(content)
    for result in results:
        _print_remarks(result.read)


def _print_remarks(result: "Evidence") -> None:
    cut_short = [f"Only the first {len(result.rows):,} rows are shown."] if result.truncated else []
    for remark in (*result.sentences, *cut_short):
        click.echo(inert(remark), err=True)


COMMANDS = [query]
