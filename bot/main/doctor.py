"""Checking a whole site."""

import re
from functools import partial

from okayed.bot.domain.people import platform_of
from okayed.bot.domain.wording import listed
from okayed.bot.flows.admin.health import check_up
from okayed.bot.flows.admin.membership_checks import check_trust
from okayed.bot.flows.admin.settings_in_force import check_in_force
from okayed.bot.flows.reports.checking import check_reports
from okayed.bot.main.bot import open_parts
from okayed.bot.main.platforms import PLATFORMS
from okayed.bot.main.site import Site
from okayed.bot.ports.health import Finding

_SAMPLE_CHANNEL = re.compile(r"slack:T0+:C0+")
"""The placeholder channel id that `okayed init` writes."""


async def diagnose(site: Site) -> list[Finding]:
    """Return what `okayed doctor` finds in a site's settings, targets, platforms and links."""
    async with open_parts(site, chat=True) as parts:
        await check_reports(parts.bot, site.settings)
        findings = [finding async for finding in check_up(parts.bot)]
        findings.append(await parts.bot.store.read(partial(check_in_force, parts.bot.gate)))
        findings += _sample_channels(site)
        channels = [channel.id for channel in site.settings.channels.values()]
        for platform in parts.platforms:
            own = [channel for channel in channels if platform_of(channel) == platform.platform]
            findings += await platform.diagnose(own)
        findings += [finding async for finding in check_trust(parts.bot)]
        wanted = set(map(platform_of, channels)) if parts.platforms else PLATFORMS.keys()
        for name in sorted((wanted & PLATFORMS.keys()) - parts.bot.chats.keys()):
            cure = f"To use it, set {PLATFORMS[name].variables[0]} as docs/{name}.md describes."
            findings.append(Finding("warning", name, "It is off.", cure))
        return findings


def _sample_channels(site: Site) -> list[Finding]:
    pages = listed([f"docs/{name}.md" for name in PLATFORMS], joiner="or")
    cure = f"Put your channel's id there, as {pages} describes."
    return [
        Finding("warning", f"channels.{name}", "Its id is still the sample one.", cure)
        for name, channel in site.settings.channels.items()
        if _SAMPLE_CHANNEL.fullmatch(channel.id)
    ]
