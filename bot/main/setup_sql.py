"""The SQL that prepares a team's database for okayed. Nothing here connects to it."""

import re
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from urllib.parse import unquote, urlsplit

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.sql.declared.fragments import quoted
from okayed.adapters.targets.sql.opening import settings_of
from okayed.bot.domain.errors import OkayedError
from okayed.bot.main.site import Site
from okayed.bot.main.targets import chosen_target

_SCRIPTS = files("okayed.manifests.sql")


def setup_script(site: Site, *, target: str | None, roles: Sequence[str]) -> str:
    return script_for(chosen_target(site, kind="sql", name=target), roles)


def script_for(context: TargetContext, roles: Sequence[str] = ()) -> str:
    """Return the setup script for a SQL target, granting okayed's login these roles."""
    options, url, setting = settings_of(context)
    if url.startswith("sqlite:"):
        if roles:
            raise OkayedError(f"SQLite has no roles. List people in targets.{context.name}.people.")
        return (_SCRIPTS / "sqlite.sql").read_text("utf-8")
    login = unquote(urlsplit(url).username or "")
    # The name also stands in a comment and a DO block, where quoting would not be enough.
    if not re.fullmatch(r"[\w.@-]+", login):
        raise OkayedError(f"{setting} must name okayed's login, as in postgres://okayed@host/db.")
    return Template((_SCRIPTS / "postgres.sql").read_text("utf-8")).substitute(
        login=quoted(login),
        login_text=f"'{login}'",
        schema=quoted(options.schema_name),
        grants="".join(f"GRANT {quoted(role)} TO {quoted(login)};\n" for role in roles),
    )
