"""Teams as a chat platform: the parts of this package, put together."""

from collections.abc import Collection

import aiohttp
from aiohttp import web

from okayed.adapters.chat.background import Background
from okayed.adapters.chat.teams.answers import Answers
from okayed.adapters.chat.teams.connector import Connector
from okayed.adapters.chat.teams.conversations import Conversations
from okayed.adapters.chat.teams.directory import TeamsDirectory
from okayed.adapters.chat.teams.files import fetch
from okayed.adapters.chat.teams.inbound import Endpoint
from okayed.adapters.chat.teams.render import card_message, private_message
from okayed.adapters.chat.teams.trust import Trust
from okayed.adapters.chat.teams.uploads import consent_message, upload
from okayed.bot.domain.cards import Card, Notice
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import (
    Attachment,
    ChatRefused,
    ChatUnavailable,
    Click,
    Membership,
    OutgoingFile,
    Posted,
    Receiver,
)
from okayed.bot.ports.health import Finding
from okayed.bot.ports.memory import Memory

# Teams answers within a second or two. The outbox tries again after a longer silence.
_TIMEOUT = aiohttp.ClientTimeout(total=15)


class TeamsPlatform:
    platform = "teams"

    def __init__(self, trust: Trust, memory: Memory) -> None:
        self._trust = trust
        # Without a cookie jar, one person's download cannot carry another's cookies.
        self._session = aiohttp.ClientSession(timeout=_TIMEOUT, cookie_jar=aiohttp.DummyCookieJar())
        connector, directory = Connector(trust, self._session), TeamsDirectory(memory)
        self._conversations = Conversations(connector, directory, trust.tenant)
        self._showing = Background()
        answers = Answers(self._conversations, self._showing)
        self._endpoint = Endpoint(trust, connector, directory, answers)

    def routes(self, receiver: Receiver) -> list[web.RouteDef]:
        async def messages(request: web.Request) -> web.Response:
            return await self._endpoint.handle(receiver, request)

        return [web.post("/api/messages", messages)]

    async def listen(self, receiver: Receiver) -> None:
        """Teams calls the bot, so there is no connection to start."""

    async def stop_listening(self) -> None:
        self._endpoint.open = False
        await self._showing.finish()

    async def close(self) -> None:
        await self._showing.cancel()
        await self._session.close()

    async def post(self, place: Place, card: Card, *, key: str = "") -> Posted:
        return await self._conversations.send(place, await card_message(card, key=key))

    async def find(self, place: Place, key: str) -> None:
        """A bot cannot read a conversation back."""

    async def update(self, handle: str, card: Card) -> None:
        await self._conversations.replace(handle, await card_message(card))

    async def whisper(self, place: Place, chat_id: str, text: str) -> None:
        await self._conversations.send(Place(person=chat_id), await private_message(Notice(text)))

    async def send_file(self, click: Click, file: OutgoingFile) -> None:
        if click.consent:
            message = await upload(click.consent, file, session=self._session)
        else:
            message = consent_message(click, file)
        await self._conversations.send(Place(person=click.sender), message)

    async def show_home(self, chat_id: str, card: Card) -> None:
        """Teams has no such view. `pending` gives the same list."""

    async def member_name(self, chat_id: str) -> str | None:
        return await self._conversations.member_name(chat_id)

    async def memberships(self, chat_ids: Collection[str]) -> dict[str, Membership]:
        return {person: await self._conversations.membership(person) for person in chat_ids}

    async def members(self, channel: str) -> set[str]:
        return await self._conversations.members(channel)

    async def has_outsiders(self, channel: str, *, allow_guests: bool = False) -> bool:
        return await self._conversations.has_outsiders(channel, allow_guests=allow_guests)

    async def download(self, attachment: Attachment, *, most_bytes: int) -> bytes:
        return await fetch(
            attachment, most_bytes=most_bytes, trust=self._trust, session=self._session
        )

    async def diagnose(self, channels: list[str]) -> list[Finding]:
        try:
            await self._trust.check()
        except ChatUnavailable as error:
            cure = (
                "Check MICROSOFT_APP_ID, MICROSOFT_TENANT_ID and MICROSOFT_APP_PASSWORD (the "
                "secret's value, not its id; secrets expire), and that Microsoft can be reached."
            )
            return [Finding("error", "Teams", str(error), cure)]
        if self._trust.tenant:
            signed_in = Finding("ok", "Teams", f"Signed in to the tenant {self._trust.tenant}.")
        else:
            cure = "Unset OKAYED_TEAMS_DEVELOPMENT before using real data."
            signed_in = Finding("warning", "Teams", "Requests are not authenticated.", cure)
        return [signed_in, *[await self._diagnose_channel(channel) for channel in channels]]

    async def _diagnose_channel(self, channel: str) -> Finding:
        try:
            shared = await self.has_outsiders(channel, allow_guests=True)
        except ChatUnavailable as error:
            cure = "Start `okayed serve`, mention the bot in that channel, and check again."
            return Finding("warning", channel, str(error), cure)
        except ChatRefused as error:
            cure = "Check the id (it starts 19:, not 19%3A), add the app there and mention it once."
            return Finding("error", channel, str(error), cure)
        if shared:
            text = "Other organisations can read it, so it gets stubs and no figures."
            return Finding("warning", channel, text, "Use a channel of your own people.")
        return Finding("ok", channel, "The bot is there, and no other organisation can read it.")
