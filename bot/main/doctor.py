"""Checking a whole site."""

from okayed.bot.domain.people import platform_of
from okayed.bot.flows.health import check_up
from okayed.bot.main.bot import PLATFORMS, open_parts
from okayed.bot.main.site import Site
from okayed.bot.ports.health import Finding


async def diagnose(site: Site) -> list[Finding]:
    async with open_parts(site, chat=True) as parts:
        findings = [finding async for finding in check_up(parts.bot)]
        channels = [channel.id for channel in site.settings.channels.values()]
        for platform in parts.platforms:
            own = [channel for channel in channels if platform_of(channel) == platform.platform]
            findings += await platform.diagnose(own)
        wanted = set(map(platform_of, channels)) if parts.platforms else PLATFORMS.keys()
        for name in sorted((wanted & PLATFORMS.keys()) - parts.bot.chats.keys()):
            cure = f"To use it, set {PLATFORMS[name][0]} as docs/{name}.md describes."
            findings.append(Finding("warning", name, "It is off.", cure))
        return findings
