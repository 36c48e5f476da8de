"""Setting a site up, running it and checking it."""

from dataclasses import asdict
from pathlib import Path

import click

from okayed.bot.cli.options import config_path, configured, json_option, remember_config
from okayed.bot.cli.printing import print_json, print_text
from okayed.bot.domain.errors import OkayedError
from okayed.bot.main.tuning import tune_for_server_start


@click.command()
@remember_config
def init() -> None:
    """Write a commented okayed.toml."""
    from importlib.resources import files

    path = config_path()
    try:
        with path.open("xb") as file:
            file.write(files("okayed.manifests").joinpath("okayed.toml").read_bytes())
    except FileExistsError:
        raise OkayedError(f"{path} already exists, and was left as it is.") from None
    print_text(f"Wrote {path}. Set its time zone, currency and channel, then run `okayed doctor`.")


@click.command()
@configured
async def serve(config: Path) -> None:
    """Run the bot on PORT."""
    tune_for_server_start()
    from okayed.bot.main import monitoring, server
    from okayed.bot.main.site import Site

    site = Site.load(config)
    monitoring.log_as_json()
    await server.serve(site)


@click.command()
@json_option
@configured
async def doctor(config: Path, as_json: bool) -> None:
    """Check settings, tokens, targets and links."""
    from okayed.bot.main.doctor import diagnose
    from okayed.bot.main.site import Site

    findings = await diagnose(Site.load(config))
    if as_json:
        print_json([asdict(finding) for finding in findings])
    for finding in [] if as_json else findings:
        cure = f"\n{'':9}{finding.cure}" if finding.cure else ""
        print_text(f"{finding.level:9}{finding.subject}: {finding.text}{cure}")
    if subjects := dict.fromkeys(f.subject for f in findings if f.level == "error"):
        raise OkayedError(f"These need mending: {', '.join(subjects)}.")


COMMANDS = [init, serve, doctor]
