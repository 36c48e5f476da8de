"""Where a target's settings say that its database is."""

from okayed.adapters.targets.context import TargetContext
from okayed.bot.domain.errors import OkayedError


def address(context: TargetContext, *, url: str | None, url_env: str | None) -> tuple[str, str]:
    """The URL, empty if none is given, and the name of the setting that gave it."""
    table = f"targets.{context.name}"
    if url_env is None:
        return url or "", f"{table}.url"
    if url is not None:
        raise OkayedError(f"{table} has both url and url_env. Remove one.")
    if not context.environ.get(url_env):
        raise OkayedError(f"{table}.url_env names {url_env}, which is not set. Set it.")
    return context.environ[url_env], url_env
