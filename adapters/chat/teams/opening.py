"""Reading the Teams variables, and refusing any that would leave the endpoint open."""

from collections.abc import Mapping
from uuid import UUID

from okayed.adapters.chat.context import PlatformContext
from okayed.adapters.chat.platform import Platform
from okayed.adapters.chat.teams.platform import TeamsPlatform
from okayed.adapters.chat.teams.trust import Development, Registration, is_loopback
from okayed.bot.domain.errors import OkayedError


def open_platform(context: PlatformContext) -> Platform:
    if context.environ.get("OKAYED_TEAMS_DEVELOPMENT", "").lower() in ("1", "true"):
        _check_development(context)
        return TeamsPlatform(Development(), context.memory)

    from okayed.adapters.chat.teams.sdk import BotFramework

    return TeamsPlatform(BotFramework(_registration(context.environ)), context.memory)


def _check_development(context: PlatformContext) -> None:
    if "MICROSOFT_APP_ID" in context.environ:
        raise OkayedError(
            "OKAYED_TEAMS_DEVELOPMENT turns authentication off, but MICROSOFT_APP_ID names a real "
            "app. Unset one of them."
        )
    if not is_loopback(context.host):
        raise OkayedError(
            f"OKAYED_TEAMS_DEVELOPMENT lets anyone who reaches {context.host} act as anybody. "
            "Unset it, or set HOST=127.0.0.1."
        )


def _registration(environ: Mapping[str, str]) -> Registration:
    needed = ("MICROSOFT_APP_ID", "MICROSOFT_APP_PASSWORD", "MICROSOFT_TENANT_ID")
    if missing := [name for name in needed if name not in environ]:
        raise OkayedError(
            f"Teams needs {' and '.join(missing)}. Copy the values from the app's registration "
            "in Microsoft Entra; docs/teams.md shows where."
        )
    return Registration(
        app_id=_guid(environ, "MICROSOFT_APP_ID"),
        password=environ["MICROSOFT_APP_PASSWORD"],
        tenant=_guid(environ, "MICROSOFT_TENANT_ID"),
        metadata_url=_https(
            environ,
            "MICROSOFT_OPENID_METADATA_URL",
            "https://login.botframework.com/v1/.well-known/openidconfiguration",
        ),
        login_url=_https(environ, "MICROSOFT_LOGIN_URL", "https://login.microsoftonline.com"),
        issuer=_https(environ, "MICROSOFT_TOKEN_ISSUER", "https://api.botframework.com"),
        ca_bundle=environ.get("MICROSOFT_CA_BUNDLE"),
    )


def _guid(environ: Mapping[str, str], name: str) -> str:
    try:
        return str(UUID(environ[name].strip()))
    except ValueError:
        raise OkayedError(
            f"{name} is not a GUID. Copy it from the Overview of the app's registration."
        ) from None


def _https(environ: Mapping[str, str], name: str, default: str) -> str:
    address = environ.get(name, default).rstrip("/")
    if not address.startswith("https://"):
        raise OkayedError(f"{name} must start with https://. Unset it to use {default}.")
    return address
