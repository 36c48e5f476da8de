"""Holding a declaration against its server: at the start, and for `okayed doctor`."""

import asyncio
from collections.abc import Iterator

from okayed.adapters.targets.mcp.access import Access
from okayed.adapters.targets.mcp.catalogue import Listing
from okayed.adapters.targets.mcp.server import Denied
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.domain.wording import counted
from okayed.bot.ports.health import Finding

_LONGEST_PAUSE = 60


async def survey(access: Access) -> Listing | Denied | TargetUnreachable:
    """The tools that the server lists with no person's token."""
    try:
        async with access.session(access.shared_token) as session:
            return session.tools
    except (Denied, TargetUnreachable) as fault:
        return fault


async def await_return(access: Access) -> None:
    """Learn the tools of a server that was down at the start, so that its forms have fields."""
    pause = 1
    while access.declaration.tools().keys() - access.catalogue.pinned.keys():
        await asyncio.sleep(pause)
        if not isinstance(await survey(access), Exception):
            return
        pause = min(2 * pause, _LONGEST_PAUSE)


def mistakes_against(access: Access, listing: Listing) -> list[str]:
    # A server that knows persons may keep tools from strangers.
    absent = () if access.declaration.login else access.catalogue.absent(listing)
    # Settings may be written for a change that awaits an operator, who needs okayed to open.
    current = all(listing.get(name) == tool for name, tool in access.catalogue.pinned.items())
    found = (*absent, *(access.catalogue.mistakes if current else ()))
    return [f"targets.{access.name}.{key}: {what}" for key, what in found]


async def diagnose(access: Access) -> list[Finding]:
    return [*await _of_the_server(access), *_of_the_approvers(access)]


def _of_the_approvers(access: Access) -> Iterator[Finding]:
    for tool, write in access.declaration.writes.items():
        if not access.declaration.names_approvers(write):
            text = f"Only whoever asks for {tool} can see or approve its card."
            cure = f"To let others, set approvers, or needs or anyone in writes.{tool}."
            yield Finding("warning", access.name, text, cure)


async def _of_the_server(access: Access) -> list[Finding]:
    name, declaration = access.name, access.declaration
    listing = await survey(access)
    if not isinstance(listing, Denied | TargetUnreachable):
        return list(_findings(access, listing))
    if declaration.login and (declaration.command or isinstance(listing, Denied)):
        # Checking each link, which comes next, asks with that person's token.
        text = "It lists no tools without a person's token, so they were not checked."
        return [Finding("warning", name, text, "See whether any link below is reported.")]
    if isinstance(listing, Denied):
        return [
            Finding("error", name, f"It answered {listing}.", f"Check targets.{name}.token_env.")
        ]
    cure = "Run its command by hand to see why." if declaration.command else "Check its url."
    return [Finding("error", name, f"It gave no answer ({listing}).", cure)]


def _findings(access: Access, listing: Listing) -> Iterator[Finding]:
    name, declaration = access.name, access.declaration
    offered = [tool for tool in declaration.tools() if tool in listing]
    hidden = len(listing) - len(offered)
    yield Finding("ok", name, f"It has {counted(len(listing), 'tool')}, {hidden} of them hidden.")
    for mistake in mistakes_against(access, listing):
        yield Finding("error", name, f"{mistake}.", "Mend the settings.")
    for tool in offered:
        if tool in declaration.pins and access.catalogue.has_changed(tool, listing):
            cure = f'If you trust it as it is now, pin {tool} = "{listing[tool].pin}" and restart.'
            yield Finding("error", name, f"{tool} has changed, and is not called.", cure)
