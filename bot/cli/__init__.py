"""The command line. Each module here lists its `COMMANDS`, which parse, call and print.

They import the rest of okayed inside their functions, so that `--help` starts at once.
"""

import importlib
import pkgutil
from typing import Any

import click

from okayed.bot.cli.options import remember_config
from okayed.bot.cli.printing import inert
from okayed.bot.domain.errors import OkayedError
from okayed.bot.main.tuning import tuned_for_a_command


class _Okayed(click.Group):
    """The top command, which prints an expected fault as a message instead of a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OkayedError as error:
            raise click.ClickException(inert(error)) from None
        except UnicodeEncodeError as error:
            raise click.ClickException(f"That text is not valid {error.encoding}.") from None
        except OSError as error:
            if not error.filename:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from None


def okayed() -> click.Group:
    """Build the top command from the `COMMANDS` of every module in this package."""
    group = _Okayed(
        "okayed",
        help="A chat bot whose agent can read, ask and propose, and can never commit.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    click.version_option(package_name="okayed")(remember_config(group))
    for module in pkgutil.iter_modules(__path__):
        for command in getattr(
            importlib.import_module(f"{__name__}.{module.name}"), "COMMANDS", ()
        ):
            group.add_command(command)
    return group


def main() -> None:
    with tuned_for_a_command():
        okayed()()
