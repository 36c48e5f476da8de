"""`okayed manifest`: what Slack and Teams need in order to install the bot."""

from pathlib import Path
from uuid import UUID

import click

from okayed.bot.cli.options import remember_config
from okayed.bot.cli.printing import print_json, print_text
from okayed.bot.domain.errors import OkayedError

_NAME_CHARACTERS = 30  # The lower of the two platforms' limits.


def _name(_context: click.Context, _option: click.Parameter, name: str) -> str:
    if not 0 < len(name.strip()) <= _NAME_CHARACTERS:
        raise click.BadParameter(f"give 1 to {_NAME_CHARACTERS} characters")
    return name.strip()


def _https(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if url is not None and not (url.startswith("https://") and url.removeprefix("https://")):
        raise click.BadParameter("give an address that starts with https://")
    return url


_name_option = click.option(
    "--name", default="okayed", show_default=True, callback=_name, help="What people call the bot."
)


@click.group()
@remember_config
def manifest() -> None:
    """Write what Slack or Teams needs in order to install the bot."""


@manifest.command()
@remember_config
@_name_option
@click.option("--url", callback=_https, help="The bot's public address. Without it: Socket Mode.")
def slack(name: str, url: str | None) -> None:
    """Print the manifest of a Slack app."""
    from okayed.manifests import slack

    print_json(slack.manifest(name=name, url=url))


@manifest.command()
@remember_config
@_name_option
@click.option(
    "--app-id",
    type=click.UUID,
    envvar="MICROSOFT_APP_ID",
    show_envvar=True,
    required=True,
    help="The bot's Microsoft app id.",
)
@click.option(
    "--url",
    default="https://example.com",
    show_default=True,
    callback=_https,
    help="Your own page, which Teams shows as the app's website, privacy notice and terms.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="okayed-teams.zip",
    show_default=True,
    help="The file to write.",
)
def teams(name: str, app_id: UUID, url: str, output: Path) -> None:
    """Write the package of a Teams app, icons included."""
    from okayed.manifests import teams

    try:
        output.write_bytes(teams.package(app_id=str(app_id), name=name, url=url))
    except OSError as error:
        raise OkayedError(
            f"Could not write {output}: {error.strerror}. Choose another place with --output."
        ) from None
    print_text(f"Wrote {output}. In Teams: Apps > Manage your apps > Upload an app.")


COMMANDS = [manifest]
