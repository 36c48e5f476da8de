"""Sending to a place, and finding out who is in it."""

import json
from contextlib import suppress

from okayed.adapters.chat.recent import Recent
from okayed.adapters.chat.teams.activities import (
    THREAD_MARK,
    TeamsMember,
    chat_id,
    handle_of,
    split_chat_id,
)
from okayed.adapters.chat.teams.connector import Connector, Json
from okayed.adapters.chat.teams.directory import Room, Sighting, TeamsDirectory
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import ChatRefused, Membership, Posted

_MOST_ROSTER_PAGES = 50  # At 500 a page, the largest team that Teams allows.
_LARGE_ROSTER = 500
"""A roster longer than this takes several calls, so it is kept for a minute."""


class Conversations:
    def __init__(self, connector: Connector, directory: TeamsDirectory, tenant: str | None) -> None:
        self._connector = connector
        self._directory = directory
        self._tenant = tenant
        # Teams limits look-ups as it does messages. A leaver is refused within this time.
        self._names: Recent[str] = Recent(seconds=60)
        self._large_rosters: Recent[list[TeamsMember]] = Recent(seconds=60, most=20)

    async def send(self, place: Place, message: Json) -> Posted:
        tenant, name = self._ours(place.conversation)
        if place.person:
            direct = await self._direct(place.person)
            sent = await self._connector.send(direct.service, direct.conversation, message)
            here = Place(chat_id(tenant, direct.conversation), person=place.person)
            return Posted(handle_of(direct.service, direct.conversation, sent), here)
        room = await self._room(place.channel)
        thread = "" if room.is_chat else place.thread
        sent = await self._connector.send(room.service, _within(name, thread), message)
        thread = "" if room.is_chat else thread or sent
        handle = handle_of(room.service, _within(name, thread), sent)
        return Posted(handle, Place(place.channel, thread))

    async def replace(self, handle: str, message: Json) -> None:
        service, conversation, sent = json.loads(handle)
        await self._connector.replace(service, conversation, sent, message)

    async def member_name(self, person: str) -> str | None:
        if known := self._names.get(person):
            return known
        try:
            tenant, object_id = self._ours(person)
            member = await self._member(person)
        except ChatRefused:
            return None
        if member.object_id != object_id or member.membership(tenant) is not Membership.FULL:
            return None
        name = member.full_name or object_id
        self._names.put(person, name)
        return name

    async def membership(self, person: str) -> Membership:
        """Teams does not say that someone was deactivated: it just no longer finds them."""
        tenant, _ = split_chat_id(person)
        if self._tenant not in (None, tenant):
            return Membership.ELSEWHERE
        try:
            return (await self._member(person)).membership(tenant)
        except ChatRefused:
            return Membership.UNKNOWN

    async def members(self, channel: str) -> set[str]:
        tenant, name = self._ours(channel)
        roster = await self._roster(await self._room(channel), name)
        return {chat_id(tenant, member.object_id) for member in roster if member.object_id}

    async def has_outsiders(self, channel: str, *, allow_guests: bool) -> bool:
        """Raises ChatRefused where the bot may not look."""
        tenant, name = self._ours(channel)
        room = await self._room(channel)
        if await self._directory.known_to_be_shared(channel):
            return True
        # A shared channel's roster leaves out those who read it through another team.
        if not room.is_chat and await self._listed_as_shared(tenant, name, room):
            return True
        allowed = {Membership.FULL, Membership.BOT, *([Membership.GUEST] if allow_guests else [])}
        return any(one.membership(tenant) not in allowed for one in await self._roster(room, name))

    async def _roster(self, room: Room, name: str) -> list[TeamsMember]:
        if kept := self._large_rosters.get(name):
            return kept
        members, page = [], None
        for _ in range(_MOST_ROSTER_PAGES):
            roster = await self._connector.roster(room.service, name, page)
            members += roster.members
            if not (page := roster.continuation_token):
                if len(members) > _LARGE_ROSTER:
                    self._large_rosters.put(name, members)
                return members
        raise ChatRefused("It has too many members to check.")

    async def _listed_as_shared(self, tenant: str, name: str, room: Room) -> bool:
        for team in [room.team] if room.team else await self._directory.teams(tenant):
            with suppress(ChatRefused):  # The app has since been removed from that team.
                for channel in await self._connector.channels(room.service, team):
                    if channel.id == name:
                        return channel.is_shared
        raise ChatRefused("It is not a channel of any team that has the app.")

    async def _member(self, person: str) -> TeamsMember:
        if seen := await self._directory.last_seen(person):
            with suppress(ChatRefused):  # They may have left that team, and not the company.
                return await self._connector.member(seen.service, seen.conversation, seen.member)
        direct = await self._direct(person)
        return await self._connector.member(direct.service, direct.conversation, direct.member)

    async def _direct(self, person: str) -> Sighting:
        if direct := await self._directory.direct(person):
            return direct
        tenant, object_id = split_chat_id(person)
        service = await self._directory.service(tenant)
        seen = await self._directory.last_seen(person)
        url, member = (seen.service, seen.member) if seen else (service.url, object_id)
        opened = await self._connector.open_chat(url, bot=service.bot, tenant=tenant, member=member)
        direct = Sighting(url, opened, member)
        await self._directory.keep_direct(person, direct)
        return direct

    async def _room(self, channel: str) -> Room:
        room = await self._directory.room(channel)
        return room or Room((await self._directory.service(split_chat_id(channel)[0])).url)

    def _ours(self, name: str) -> tuple[str, str]:
        tenant, within = split_chat_id(name)
        if self._tenant not in (None, tenant):
            raise ChatRefused("It is in another tenant than MICROSOFT_TENANT_ID.")
        return tenant, within


def _within(room: str, thread: str) -> str:
    return f"{room}{THREAD_MARK}{thread}" if thread else room
