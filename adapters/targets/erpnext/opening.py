"""Opening an ERPNext target from its settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.erp.http import json_client
from okayed.adapters.targets.erpnext.calls import LABEL, Complaint
from okayed.adapters.targets.erpnext.credentials import Credential, Credentials, api_key
from okayed.adapters.targets.erpnext.installing import install
from okayed.adapters.targets.erpnext.linking import ErpnextLinker
from okayed.adapters.targets.erpnext.operations.offered import offered
from okayed.adapters.targets.erpnext.options import ErpnextOptions, callback_path
from okayed.adapters.targets.erpnext.session import ErpnextSite
from okayed.adapters.targets.erpnext.target import ErpnextTarget
from okayed.adapters.targets.erpnext.writer import ErpnextWriter
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.ports.write import OpenTarget

_REQUEST_SECONDS = 125
"""Just over the two minutes after which a standard bench gives up on a request itself."""


def _keys(context: TargetContext, options: ErpnextOptions) -> dict[str, Credential]:
    keys = {}
    for login, variable in options.key_env.items():
        if (key := api_key(context.environ.get(variable, ""))) is None:
            raise OkayedError(
                f"targets.{context.name}.key_env names {variable}. "
                f"Set it to the API key of {login}, as KEY:SECRET."
            )
        keys[login] = key
    return keys


@asynccontextmanager
async def open_target(context: TargetContext) -> AsyncIterator[OpenTarget]:
    options = context.options(ErpnextOptions)
    keys, vault = _keys(context, options), context.vault()
    async with json_client(options.url, label=LABEL, seconds=_REQUEST_SECONDS) as http:
        site = ErpnextSite(
            context.name,
            options,
            http,
            Credentials(http, vault, keys=keys, client=options.oauth_client or ""),
            lambda: context.clock().astimezone(context.timezone).date(),
        )
        linker = ErpnextLinker(site, vault, context.clock)
        if options.oauth_client:
            path = callback_path(context.name)
            context.routes.append(web.get(path, linker.callback, allow_head=False))
        offerings = offered(scripted=options.server_script)
        yield OpenTarget(ErpnextTarget(site, offerings, linker), ErpnextWriter(site, offerings))


async def set_up(context: TargetContext, administrator_key: str) -> list[str]:
    """The key is used for this alone, and kept nowhere."""
    options, key = context.options(ErpnextOptions), api_key(administrator_key)
    if key is None:
        raise OkayedError("Give the administrator's API key as KEY:SECRET.")
    async with json_client(options.url, label=LABEL, seconds=_REQUEST_SECONDS) as http:
        try:
            return await install(http, key, context.name, options)
        except Complaint as complaint:
            raise OkayedError(f"ERPNext refused that key: {complaint.words} Check it.") from None
        except TargetUnreachable as error:
            raise OkayedError(f"{error} Check targets.{context.name}.url.") from None
