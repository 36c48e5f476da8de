"""Stopping and restarting all changes."""

from pathlib import Path

import click

from okayed.bot.cli.options import configured
from okayed.bot.cli.people import print_links
from okayed.bot.cli.printing import print_text
from okayed.bot.domain.errors import OkayedError

_WHAT_A_RESTORE_LOSES = """\
This data was restored from a backup. The restore lost all that happened after that backup:
- Links and roles are as they were, so people who have left may be linked again.
- Decisions and undos are forgotten, but what they changed in other systems still stands.
  Cards that were open say so. `okayed audit verify` lists the writes that left a receipt.
- A promotion that was suspended since then applies again.
- Every token is revoked. `okayed token create` makes new ones.

These people are linked:"""


@click.command()
@configured
async def pause(config: Path) -> None:
    """Stop all approvals and writes, in every process."""
    from okayed.bot.main import pausing
    from okayed.bot.main.site import Site

    where = await pausing.pause(Site.load(config))
    print_text(f"Paused every process whose store is in {where}.")
    print_text("Nothing can be approved or written until you run `okayed resume`.")


@click.command()
@click.option(
    "--links-checked",
    is_flag=True,
    help="After a restore: you have checked that everyone who is linked should be.",
)
@configured
async def resume(config: Path, links_checked: bool) -> None:
    """Allow approvals and writes again."""
    from okayed.bot.main import pausing
    from okayed.bot.main.site import Site

    unchecked = await pausing.resume(Site.load(config), links_checked=links_checked)
    if unchecked is not None:
        print_text(_WHAT_A_RESTORE_LOSES)
        print_links(unchecked)
        raise OkayedError(
            "Still paused. Run `okayed unlink CHAT_ID` for anyone who should not be linked, and "
            "then `okayed resume --links-checked`."
        )
    print_text("Resumed. The pause is lifted.")


COMMANDS = [pause, resume]
