"""The commands that list proposals, explain documents, and export and check the audit trail."""

import json
from dataclasses import asdict
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import click

from okayed.bot.cli.options import json_option, remember_config, with_bot
from okayed.bot.cli.printing import (
    csv_printer,
    print_json,
    print_json_list,
    print_parts,
    print_table,
    print_text,
)
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import counted, duration

if TYPE_CHECKING:
    from okayed.bot.flows.bot import Bot

_NEWEST_SHOWN = 200


@click.command()
@json_option
@with_bot
async def proposals(bot: "Bot", as_json: bool) -> None:
    """List proposals, in every state. --json adds their ids and times."""
    from okayed.bot.domain.money import Money
    from okayed.bot.flows.admin.audit_export import every_proposal

    if as_json:
        return await print_json_list(summary._asdict() async for summary in every_proposal(bot))
    newest = []
    async for s in every_proposal(bot, newest=_NEWEST_SHOWN):
        amount = Money(Decimal(s.amount), s.currency) if s.amount and s.currency else None
        newest.append((s.operation, s.state, s.party, amount, s.document))
    if not newest:
        return print_text("Nothing has been proposed yet.")
    print_table(("Operation", "State", "Party", "Amount", "Document"), newest, numeric=["Amount"])
    if len(newest) >= _NEWEST_SHOWN:
        print_text(f"These are the newest {_NEWEST_SHOWN}. --json lists them all.")
    return None


@click.command()
@click.argument("document")
@json_option
@with_bot
async def why(bot: "Bot", document: str, as_json: bool) -> None:
    """Explain a document: its question, figures and approvers."""
    from okayed.bot.flows.admin import audit_export

    cases = await audit_export.cases_behind(bot, document)
    if as_json:
        return print_json([audit_export.write_record(case) for case in cases])
    for case in cases:
        print_parts(audit_export.story(bot, case))
        for evidence in case.proposal.grounds.evidence:
            print_text(f"\nRead: {evidence.title}")
            for source in evidence.sources:
                plan = (
                    source.plan.model_dump_json(exclude_defaults=True)
                    if source.plan
                    else source.query
                )
                print_text(f"  Plan, as {source.account}: {plan}")
            for row in evidence.rows:
                cells = zip(evidence.columns, row, strict=True)
                print_text(
                    "  " + ", ".join(f"{name} {cell}" for name, cell in cells if cell is not None)
                )
    return None


@click.group()
@remember_config
def audit() -> None:
    """Export and check the audit trail."""


@audit.command()
@click.option("--format", "form", type=click.Choice(["json", "csv"]), default="json")
@click.option("--events", is_flag=True, help="Every event, refusals and links too.")
@with_bot
async def export(bot: "Bot", form: str, events: bool) -> None:
    """Print one record for each write."""
    from okayed.bot.flows.admin import audit_export

    records = audit_export.every_event(bot) if events else audit_export.every_write(bot)
    if form == "json":
        return await print_json_list(records)
    columns = audit_export.EVENT_FIELDS if events else audit_export.WRITE_FIELDS
    print_row = csv_printer(columns)
    async for entry in records:
        print_row([_cell(entry[column]) for column in columns])
    return None


def _cell(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


@audit.command()
@click.option(
    "--head",
    default="",
    metavar="HASH",
    help="A head printed earlier, which must still be in the trail.",
)
@json_option
@with_bot
async def verify(bot: "Bot", head: str, as_json: bool) -> None:
    """Check the audit trail against itself and the receipts."""
    from okayed.bot.gate import verify

    found = await verify.verify(bot.gate, known_head=head)
    if as_json:
        print_json(asdict(found))
    for at in [] if as_json else found.restores:
        print_text(f"The store was restored on {at[:10]}, and lacks what followed that backup.")
    if found.problems:
        listed = "\n".join(found.problems[:20])
        raise OkayedError(f"The record has {counted(len(found.problems), 'problem')}:\n{listed}")
    if not as_json:
        checked = f"{counted(found.events, 'event')} and {counted(found.writes, 'write')}"
        print_text(f"The record is intact: {checked}.\nHead: {found.head or 'none yet'}")


@click.command()
@click.option("--days", type=click.IntRange(1, 36_500), default=90, show_default=True)
@json_option
@with_bot
async def stats(bot: "Bot", days: int, as_json: bool) -> None:
    """Show how each operation's proposals have fared."""
    from okayed.bot.flows.commands.operator import statistics

    records, promotions = await statistics(bot, list(bot.targets), days=days)
    if as_json:
        return print_json(
            {"records": [*map(asdict, records)], "promotion": [*map(asdict, promotions)]}
        )
    if not records:
        return print_text(f"Nothing was decided in the last {counted(days, 'day')}.")
    shares = ("Approved", "Edited", "Rejected", "Undone")
    rows = [
        (
            "\n".join(filter(None, (r.operation, f"from {r.source}", r.model))),
            r.decided,
            *(f"{getattr(r, share.lower()):.0%}" for share in shares),
            duration(r.mean_seconds_to_decide or 0),
        )
        for r in records
    ]
    print_table(("Operation", "Decided", *shares, "Takes"), rows, numeric=("Decided", *shares))
    for r in records:
        if r.reasons:
            reasons = ", ".join(
                f"{reason.lower()} ({count})" for reason, count in r.reasons.items()
            )
            print_text(f"Commonest reasons for {r.operation} from {r.source}: {reasons}.")
    for promotion in promotions:
        print_text(f"Promotion of {promotion.operation}: {promotion.sentence}")
    return None


COMMANDS = [proposals, why, audit, stats]
