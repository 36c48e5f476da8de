"""The chat port, on Slack's Web API."""

import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from okayed.adapters.chat.recent import Recent
from okayed.adapters.chat.slack import downloads
from okayed.adapters.chat.slack.api import Api, call
from okayed.adapters.chat.slack.blocks import Uploads, blocks
from okayed.adapters.chat.slack.copies import key_of, marked, posted_at
from okayed.adapters.chat.slack.ids import bare, qualified, team_of
from okayed.adapters.chat.slack.members import Members, membership_of
from okayed.adapters.chat.slack.pictures import Pictures
from okayed.adapters.chat.slack.remedies import REMEDIES
from okayed.adapters.chat.slack.text import Json, notification
from okayed.bot.domain.cards import Card
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import (
    Attachment,
    CardRefused,
    ChatRefused,
    ChatUnavailable,
    Click,
    Membership,
    OutgoingFile,
    Posted,
)

log = logging.getLogger(__name__)

_DAY = 86_400
_SHARED = ("is_ext_shared", "is_org_shared", "is_pending_ext_shared", "is_shared")
_INVITED = ("pending_connected_team_ids", "pending_shared")


class SlackChat:
    platform = "slack"

    def __init__(self, api: Api) -> None:
        self.api = api
        self.pictures = Pictures(api)
        self._client = api.client
        self._members = Members(api)
        # Someone made a guest, or removed, is refused within this time.
        self._names: Recent[str] = Recent(seconds=60)
        self._direct_chats: Recent[str] = Recent(seconds=_DAY)
        self._threads: Recent[bool] = Recent(seconds=_DAY)

    async def post(self, place: Place, card: Card, *, key: str = "") -> Posted:
        channel = await self._channel(place)
        posting = partial(
            self._client.chat_postMessage, channel=channel, thread_ts=place.thread or None
        )
        reply = await _send(posting, card, {}, key=key)
        self.note_reply(place)
        posted = posted_at(_within(place, reply.get("channel", channel)), reply.get("ts", ""))
        await self.pictures.add(card, partial(self._replace, posted.handle, card, key=key))
        return posted

    async def find(self, place: Place, key: str) -> Posted | None:
        """The app may read back its direct chats, and no channel."""
        if not place.person:
            return None
        reading = (
            partial(self._client.conversations_replies, ts=place.thread)
            if place.thread
            else self._client.conversations_history
        )
        # Slack limits history more tightly than posts, and a message must not wait for it.
        with suppress(ChatRefused, ChatUnavailable):
            channel = await self._channel(place)
            for message in (await call(reading(channel=channel))).get("messages", list[Json]()):
                if key in map(key_of, message.get("blocks", ())):
                    return posted_at(_within(place, channel), message["ts"])
        return None

    async def update(self, handle: str, card: Card) -> None:
        await self._replace(handle, card, {})
        await self.pictures.add(card, partial(self._replace, handle, card))

    async def whisper(self, place: Place, chat_id: str, text: str) -> None:
        card = Card.saying(text)
        if place.channel:
            thread = place.thread if self._threads.get((place.channel, place.thread)) else None
            with suppress(ChatRefused):
                whispering = partial(
                    self._client.chat_postEphemeral,
                    channel=bare(place.channel),
                    user=bare(chat_id),
                    thread_ts=thread,
                )
                await _send(whispering, card, {})
                return
        await self.post(Place(person=chat_id), card)

    async def send_file(self, click: Click, file: OutgoingFile) -> None:
        channel = await self._direct_chat(click.sender)
        await call(
            self._client.files_upload_v2(channel=channel, filename=file.name, file=file.content)
        )

    def note_reply(self, place: Place) -> None:
        """Slack shows a whisper inside a thread only if that thread already has a reply."""
        if place.thread:
            self._threads.put((place.channel, place.thread), True)

    async def show_home(self, chat_id: str, card: Card) -> None:
        async def publish(uploads: Uploads) -> None:
            view = {"type": "home", "blocks": blocks(card, uploads)}
            await call(self._client.views_publish(user_id=bare(chat_id), view=view))

        await publish({})
        await self.pictures.add(card, publish)

    async def member_name(self, chat_id: str) -> str | None:
        if known := self._names.get(chat_id):
            return known
        team, member_id = (await self.api.installation()).team, bare(chat_id)
        if team_of(chat_id) != team:
            return None
        try:
            member = await self._members.profile(member_id)
        except ChatRefused as error:
            log.warning("Slack would not say who %s is: %s", chat_id, error)
            return None
        if membership_of(member, team=team) is not Membership.FULL:
            return None
        profile = member.get("profile") or {}
        names = (member.get("real_name"), profile.get("real_name"), profile.get("display_name"))
        name: str = next(filter(None, names), member.get("name") or member_id)
        self._names.put(chat_id, name)
        return name

    async def memberships(self, chat_ids: Collection[str]) -> dict[str, Membership]:
        team = (await self.api.installation()).team
        found = await self._members.memberships([bare(c) for c in chat_ids if team_of(c) == team])
        return {c: found[bare(c)] if team_of(c) == team else Membership.ELSEWHERE for c in chat_ids}

    async def members(self, channel: str) -> set[str]:
        roster = await self._members.of_channel(bare(channel), count=None)
        return {qualified(team=team_of(channel), slack_id=member) for member in roster}

    async def has_outsiders(self, channel: str, *, allow_guests: bool = False) -> bool:
        conversation = await self.conversation(channel)
        if reaches_outside(conversation):
            return True
        if allow_guests:
            return False
        count = conversation.get("num_members")
        roster = await self._members.of_channel(bare(channel), count=count)
        found = (await self._members.memberships(roster)).values()
        if Membership.UNKNOWN in found:
            raise ChatRefused("Slack would not say who one of its members is")
        return Membership.GUEST in found

    async def conversation(self, channel: str) -> Json:
        asking = self._client.conversations_info(channel=bare(channel), include_num_members=True)
        reply = await call(asking)
        return dict(reply.get("channel") or {})

    async def download(self, attachment: Attachment, *, most_bytes: int) -> bytes:
        return await downloads.download(self.api, attachment, most_bytes=most_bytes)

    async def _replace(self, handle: str, card: Card, uploads: Uploads, *, key: str = "") -> None:
        where, _, ts = handle.rpartition(":")
        updating = partial(self._client.chat_update, channel=bare(where), ts=ts)
        await _send(updating, card, uploads, key=key)

    async def _channel(self, place: Place) -> str:
        return bare(place.channel) or await self._direct_chat(place.person)

    async def _direct_chat(self, chat_id: str) -> str:
        """Failing that, the member's own id, which Slack also takes as a place to post."""
        if not self._direct_chats.get(chat_id):
            with suppress(ChatRefused):
                reply = await call(self._client.conversations_open(users=bare(chat_id)))
                self._direct_chats.put(chat_id, (reply["channel"] or {}).get("id", ""))
        return self._direct_chats.get(chat_id) or bare(chat_id)


def reaches_outside(conversation: Json) -> bool:
    """One that Slack says nothing about counts as shared."""
    invited = any(any(conversation.get(key) or ()) for key in _INVITED)
    return not conversation or invited or any(map(conversation.get, _SHARED))


def _within(place: Place, channel: str) -> Place:
    team = team_of(place.channel or place.person)
    return replace(place, channel=qualified(team=team, slack_id=channel))


async def _send(
    method: Callable[..., Awaitable[AsyncSlackResponse]],
    card: Card,
    uploads: Uploads,
    *,
    key: str = "",
) -> AsyncSlackResponse:
    """Send a card. If Slack refuses it, try any remedy, and then plain rows for its table."""
    found, remedies = blocks(card, uploads, with_table=True), dict(REMEDIES)
    while True:
        try:
            return await call(method(blocks=marked(found, key), **_message(card)))
        except CardRefused as error:
            if remedy := remedies.pop(str(error), None):
                found = remedy(found)
            elif any(block["type"] == "table" for block in found):
                found, remedies = blocks(card, uploads), dict(REMEDIES)
            else:
                raise


def _message(card: Card) -> Json:
    return {
        "text": notification(card.headline),
        "mrkdwn": False,
        "parse": "none",
        "link_names": False,
        # Slack fetches any address that it unfurls, which would leak data without a click.
        "unfurl_links": False,
        "unfurl_media": False,
    }
