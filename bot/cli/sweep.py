"""Running a sweep by hand, and the holds that sweeps honour."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from okayed.bot.cli.options import json_option, with_bot
from okayed.bot.cli.printing import print_json, print_parts, print_table, print_text
from okayed.bot.domain.plans import as_number

if TYPE_CHECKING:
    from okayed.bot.domain.proposals import Proposal
    from okayed.bot.flows.bot import Bot


@click.command()
@click.argument("name")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), help="Count sales up to this day.")
@click.option("--dry-run", is_flag=True, help="Store and post nothing.")
@json_option
@with_bot
async def sweep(
    bot: "Bot", name: str, as_of: datetime | None, dry_run: bool, as_json: bool
) -> None:
    """Run a sweep now. NAME is one under [sweeps] in the settings, such as low-stock."""
    from okayed.bot.buying.flows.sweeps import LowStockResult
    from okayed.bot.domain.messages import Note
    from okayed.bot.flows.jobs.sweeps import run_sweep

    result = await run_sweep(bot, name, as_of=as_of and as_of.date(), dry_run=dry_run)
    low_stock = result if isinstance(result, LowStockResult) else LowStockResult([])
    if as_json:
        skipped = [{"sku": entry.sku, "reason": entry.reason} for entry in low_stock.skipped]
        orders = [_order(proposal) for proposal in result.proposals]
        return print_json({"checked": result.checked, "orders": orders, "skipped": skipped})
    cards = [result.heading, *(c.card for c in result.digest if isinstance(c, Note))]
    print_parts(part for card in cards if card for part in card.parts)
    if low_stock.sales_end:
        print_text(f"To try the sweep on those sales, add --as-of {low_stock.sales_end}.")
    if result.proposals:
        rows = [
            (p.preview.party or p.preview.title, len(p.preview.lines), p.preview.amount)
            for p in result.proposals
        ]
        first = "Supplier" if result is low_stock else "Proposal"
        print_table((first, "Lines", "Total"), rows, numeric=("Lines", "Total"))
    if dry_run:
        return print_text("This was a dry run: nothing was stored.")
    channel = bot.settings.sweeps[name].post_to
    posted = channel and result.digest
    where = f"`okayed serve` posts the digest to {channel}." if posted else "No digest is posted."
    how = " People decide in chat, where “pending” lists the proposals."
    return print_text(where + how if result.proposals else where)


def _order(proposal: "Proposal") -> dict[str, Any]:
    preview = proposal.preview
    return {
        "supplier": preview.party,
        "total": preview.amount and preview.amount.amount,
        "lines": [
            {
                "sku": line.key,
                "quantity": as_number(line.quantity or 0),
                "unit_cost": line.unit_cost,
            }
            for line in preview.lines
        ],
    }


@click.command()
@click.option("--lift", "lifted", metavar="SKU", multiple=True, help="Propose this item again.")
@json_option
@with_bot
async def holds(bot: "Bot", lifted: tuple[str, ...], as_json: bool) -> None:
    """List the items that rejections told sweeps to leave."""
    from okayed.bot.buying.flows.item_holds import holds_after_lifting

    rows = await holds_after_lifting(bot.gate, lifted)
    if as_json:
        return print_json([dict(zip(("target", "sku", "reason"), r, strict=True)) for r in rows])
    if not rows:
        return print_text("No item is on hold.")
    print_table(("Target", "SKU", "Reason"), rows)
    return print_text("`okayed holds --lift SKU` lets sweeps propose one again.")


COMMANDS = [sweep, holds]
