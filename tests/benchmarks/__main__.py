"""Time what people wait for, each beside its baseline in the same run. See docs/performance.md."""

import importlib
import json
import os
from pathlib import Path

import click

from okayed.bot.cli.printing import print_table

PARTS = (
    *("cycle", "clicks", "sweeping", "importing", "history", "processes", "calls", "starting"),
    *("wide", "questions", "sql_eval", "schedules"),
)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path), envvar="OKAYED_TEST_DATA", required=True
)
@click.option("--json", "as_json", is_flag=True)
def main(parts, data, as_json):
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        del os.environ[name]
    rows = []
    for part in parts or PARTS:
        click.echo(f"Measuring {part}…", err=True)
        rows += importlib.import_module(f"tests.benchmarks.{part}").measure(data.resolve())
    for row in rows:
        row["ratio"] = round(row["ours"] / row["baseline"], 2) if row["baseline"] else None
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    else:
        columns = ("what", "ours", "baseline", "unit", "ratio", "target")
        print_table(columns, [[row[c] for c in columns] for row in rows], numeric=columns[1:3])


if __name__ == "__main__":
    main()
