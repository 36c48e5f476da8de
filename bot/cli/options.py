"""The options that many commands share."""

from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from typing import Any

import click


def _remember(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path:
        context.meta["config"] = path


remember_config = click.option(
    "--config",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_remember,
    expose_value=False,
    help="The settings file, if not okayed.toml.",
)
"""The --config option. Groups take it as well as commands, so it can go anywhere on the line."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def config_path() -> Path:
    path: Path = click.get_current_context().meta.get("config", Path("okayed.toml"))
    return path


def configured(command: Callable[..., Coroutine[Any, Any, None]]) -> Callable[..., None]:
    """Run an async command, passing it the settings file's path first."""

    @remember_config
    @wraps(command)
    def run(**options: Any) -> None:
        import asyncio

        asyncio.run(command(config_path(), **options))

    return run


def with_bot(command: Callable[..., Coroutine[Any, Any, None]]) -> Callable[..., None]:
    """Run an async command, passing it the site's bot first."""

    @configured
    @wraps(command)
    async def run(config: Path, **options: Any) -> None:
        from okayed.bot.main.bot import open_bot
        from okayed.bot.main.site import Site

        async with open_bot(Site.load(config)) as bot:
            await command(bot, **options)

    return run
