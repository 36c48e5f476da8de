"""Who is in a Slack channel, and what each person is to the workspace."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from functools import partial
from typing import Any

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from okayed.adapters.chat.recent import Recent
from okayed.adapters.chat.slack.api import Api, call
from okayed.adapters.chat.slack.text import Json
from okayed.bot.ports.chat import ChatRefused, Membership

_PAGE_SIZE = 999
_MOST_PAGES = 100
_MOST_SINGLE_LOOK_UPS = 25
"""Slack allows about 100 a minute, so more people than this are found in the workspace's list."""


def membership_of(member: Json, *, team: str) -> Membership:
    """Read one of Slack's user objects."""
    if not member:
        return Membership.UNKNOWN
    if member.get("deleted"):
        return Membership.DEACTIVATED
    # Slackbot is the one bot that Slack does not mark as a bot.
    if member.get("is_bot") or member.get("is_app_user") or member.get("id") == "USLACKBOT":
        return Membership.BOT
    if any(map(member.get, ("is_restricted", "is_ultra_restricted", "is_stranger"))):
        return Membership.GUEST
    return Membership.FULL if member.get("team_id", team) == team else Membership.ELSEWHERE


class Members:
    """Takes and gives Slack's own ids."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._rosters: Recent[frozenset[str]] = Recent(seconds=60)
        # A member who is made a guest while in a channel is noticed within this time.
        self._known: Recent[Membership] = Recent(seconds=300, most=_PAGE_SIZE * _MOST_PAGES)
        # A burst of cards then costs one round of look-ups, and not one for each card.
        self._looking_up = asyncio.Lock()

    async def of_channel(self, channel: str, *, count: int | None) -> frozenset[str]:
        """List a channel's members. The last list is used again only if it has `count` of them."""
        roster = self._rosters.get(channel)
        if roster and len(roster) == count:
            return roster
        listing = partial(self._api.client.conversations_members, channel=channel)
        roster = frozenset([member async for member in _every_member(listing)])
        if not roster:
            raise ChatRefused("Slack listed nobody in the channel")
        self._rosters.put(channel, roster)
        return roster

    async def memberships(self, ids: Collection[str]) -> dict[str, Membership]:
        team = (await self._api.installation()).team
        async with self._looking_up:
            found = {one: known for one in ids if (known := self._known.get(one))}
            async for member_id, member in self._look_up(set(ids) - found.keys()):
                found[member_id] = membership_of(member, team=team)
                if member:
                    self._known.put(member_id, found[member_id])
        return found

    async def profile(self, member_id: str) -> Json:
        """Fetch a user object, which is empty if Slack knows no such person."""
        try:
            reply = await call(self._api.client.users_info(user=member_id))
        except ChatRefused as error:
            if str(error) in ("user_not_found", "user_not_visible"):
                return {}
            raise
        return dict(reply.get("user") or {})

    async def _look_up(self, wanted: set[str]) -> AsyncIterator[tuple[str, Json]]:
        if len(wanted) > _MOST_SINGLE_LOOK_UPS:
            async for member in _every_member(self._api.client.users_list):
                if member["id"] in wanted:
                    wanted.remove(member["id"])
                    yield member["id"], member
                if not wanted:
                    return
        for member_id in wanted:
            yield member_id, await self.profile(member_id)


async def _every_member(
    method: Callable[..., Awaitable[AsyncSlackResponse]],
) -> AsyncIterator[Any]:
    cursor = None
    for _ in range(_MOST_PAGES):
        reply = await call(method(limit=_PAGE_SIZE, cursor=cursor))
        for member in reply.get("members") or ():
            yield member
        if not (cursor := (reply.get("response_metadata") or {}).get("next_cursor")):
            return
    raise ChatRefused("there are too many members to check")
