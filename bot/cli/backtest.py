"""`okayed backtest`: replay past sales to show what the reorder policy would have done."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from okayed.bot.cli.options import json_option, with_bot
from okayed.bot.cli.printing import print_json, print_table, print_text

if TYPE_CHECKING:
    from okayed.bot.buying.reorder.backtest import Backtest, Need
    from okayed.bot.flows.bot import Bot


@click.command()
@click.option(
    "--as", "login", metavar="TARGET:LOGIN", help="Read as this account, not the sweep's."
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the plot to this PNG file. Without --json, the default is backtest.png.",
)
@json_option
@with_bot
async def backtest(bot: "Bot", login: str | None, plot: Path | None, as_json: bool) -> None:
    """Replay past sales under the reorder policy and under min/max."""
    from okayed.bot.main.backtest import run_backtest, write_plot

    if plot and plot.suffix.lower() != ".png":
        raise click.BadParameter("the plot is a PNG, so end its name in .png", param_hint="--plot")
    result = await run_backtest(bot, login)
    if as_json:
        if plot:
            write_plot(result, plot)
        return print_json(_as_json(result))
    _print(result)
    write_plot(result, plot := plot or Path("backtest.png"))
    return print_text(f"The plot is in {plot}.")


def _as_json(result: "Backtest") -> dict[str, Any]:
    def figures(need: "Need | None") -> dict[str, Any] | None:
        if need is None:
            return None
        return {"stock": f"{need.stock:.2f}", "orders_per_item": round(need.orders_per_item, 2)}

    return {
        "items": result.items,
        "days": result.days,
        "currency": result.currency,
        "fill_rate": result.calibration.fill_rate,
        "served": round(result.served, 4),
        "safety": result.calibration.safety,
        "agility": round(result.calibration.agility, 2),
        "needs": [
            {"fill_rate": rate, "policy": figures(policy), "min_max": figures(min_max)}
            for rate, policy, min_max in result.rows()
        ],
    }


def _print(result: "Backtest") -> None:
    from okayed.bot.domain.wording import counted

    def cells(need: "Need | None") -> tuple[str, str]:
        return (
            (f"{need.stock:,.0f}", f"{need.orders_per_item:.1f}") if need else ("not reached", "")
        )

    unit = f"{result.currency} at cost" if result.currency else "pieces"
    print_text(
        f"Replayed {counted(result.days, 'day')} of sales of {counted(result.items, 'item')}.\n"
        f"Stock is the average held, in {unit}. Orders are for each item.\n"
    )
    columns = ("Sales served", "okayed stock", "Orders", "Min/max stock", "Orders")
    rows = [(f"{rate * 100:.3g}%", *cells(ours), *cells(old)) for rate, ours, old in result.rows()]
    print_table(columns, rows, numeric=columns)
    print_text(
        f"\nSweeps aim to serve {result.calibration.fill_rate * 100:.3g}% of sales. "
        f"Their safety stock served {result.served:.1%} here."
    )


COMMANDS = [backtest]
