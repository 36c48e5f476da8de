"""Running a sweep by hand, and the holds that sweeps honour."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from okayed.bot.cli.options import json_option, with_bot
from okayed.bot.cli.printing import print_json, print_parts, print_table, print_text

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
    """Run a sweep now. A running server posts its digest."""
    from okayed.bot.domain.messages import Listing, Note
    from okayed.bot.flows.sweep import run_sweep

    result = await run_sweep(bot, name, as_of=as_of and as_of.date(), dry_run=dry_run)
    if as_json:
        skipped = [{"sku": entry.sku, "reason": entry.reason} for entry in result.skipped]
        orders = [_order(proposal) for proposal in result.proposals]
        return print_json({"checked": result.checked, "orders": orders, "skipped": skipped})
    for content in result.digest:
        if isinstance(content, Note | Listing):
            print_parts((content.card if isinstance(content, Note) else content.frame).parts)
    if result.proposals:
        rows = [
            (p.preview.party or p.preview.title, len(p.preview.lines), p.preview.amount)
            for p in result.proposals
        ]
        print_table(("Supplier", "Lines", "Total"), rows, numeric=("Lines", "Total"))
    return print_text("This was a dry run: nothing was stored.") if dry_run else None


def _order(proposal: "Proposal") -> dict[str, Any]:
    preview = proposal.preview
    return {
        "supplier": preview.party,
        "total": preview.amount and preview.amount.amount,
        "lines": [
            {"sku": line.key, "quantity": int(line.quantity or 0), "unit_cost": line.unit_cost}
            for line in preview.lines
        ],
    }


@click.command()
@click.option("--lift", "lifted", metavar="SKU", multiple=True, help="Propose this item again.")
@json_option
@with_bot
async def holds(bot: "Bot", lifted: tuple[str, ...], as_json: bool) -> None:
    """List the items that rejections told sweeps to leave."""
    from okayed.bot.flows.shelf import holds_after_lifting

    rows = await holds_after_lifting(bot, lifted)
    if as_json:
        return print_json([dict(zip(("target", "sku", "reason"), r, strict=True)) for r in rows])
    return print_table(("Target", "SKU", "Reason"), rows)


COMMANDS = [sweep, holds]
