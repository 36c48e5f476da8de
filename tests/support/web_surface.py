"""The demo's browser chat as a Surface.

It acts through the page's HTTP API. It reads the JSON that a page's websocket would be sent,
straight from the adapter, so that what a scenario sees never lags behind the bot.
"""

import asyncio
import base64
import io
import itertools
import json
import uuid
from contextlib import asynccontextmanager

import aiohttp

from okayed.adapters.chat.web.page import encode
from okayed.adapters.chat.web.platform import WebPlatform
from okayed.adapters.chat.web.workspace import Member, Workspace, chat_id
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable
from tests.support.surface import Shown
from tests.support.waiting import eventually

READABLE = {"title", "text", "label", "detail", "name", "url", "yes", "hint", "error", "submit"}
READABLE_LISTS = {"columns", "rows", "labels", "choices"}


class EventfulPlatform(WebPlatform):
    """Adds what real platforms have and the demo lacks: guests, shared channels and outages."""

    def __init__(self):
        super().__init__(Workspace(title="Test"))
        self.guests, self.shared, self.failures = set(), set(), []
        self.with_guests = set()

    async def member_name(self, chat_id):
        return None if chat_id in self.guests else await super().member_name(chat_id)

    async def has_outsiders(self, channel, *, allow_guests=False):
        return channel in self.shared or (channel in self.with_guests and not allow_guests)

    async def post(self, place, card, *, key=""):
        self._fail_if_told()
        return await super().post(place, card, key=key)

    async def update(self, handle, card):
        self._fail_if_told()
        await super().update(handle, card)

    def _fail_if_told(self):
        if not self.failures:
            return
        status = self.failures.pop()
        if status == 429 or status >= 500:
            raise ChatUnavailable(f"status {status}", retry_after=0 if status == 429 else None)
        raise ChatRefused(f"status {status}")


class WebSurface:
    def __init__(self, session):
        self.env = {}
        self.platform = EventfulPlatform()
        self.reading = []
        self._session = session
        self._urls = iter(())
        self._last = None
        self._answers = []

    async def connect(self, *urls):
        async def reachable():
            try:
                async with self._session.get(urls[0]) as response:
                    return response.ok
            except aiohttp.ClientConnectionError:
                return False

        self._urls = itertools.cycle(url.rstrip("/") for url in urls)
        await eventually(reachable)

    def chat_id(self, who):
        self.platform.workspace.people.setdefault(who, Member(who.capitalize()))
        return chat_id(who)

    def channel_id(self, channel):
        self.platform.workspace.channels.setdefault(channel, "")
        return chat_id(channel)

    def make_guest(self, who):
        self.platform.guests.add(self.chat_id(who))

    def add_guest(self, who, channel):
        self.make_guest(who)
        self.platform.with_guests.add(self.channel_id(channel))

    def share(self, channel):
        self.platform.shared.add(self.channel_id(channel))

    def fail(self, times, *, status):
        self.platform.failures = [status] * times

    async def say(self, who, text, *, channel=None, thread="", files=()):
        if channel:
            self.channel_id(channel)
        event = self._event(who, channel=channel or "", thread=thread, text=text)

        async def send():
            form = aiohttp.FormData(default_to_multipart=True, quote_fields=False)
            form.add_field("message", json.dumps(event))
            for name, content in files:
                form.add_field("file", io.BytesIO(content), filename=name)
            return (await (await self._post("messages", data=form)).json())["thread"]

        self._last = send
        return await send()

    async def resend(self):
        await self._last()

    async def click(self, who, shown, label, *, row=""):
        button = _find_button(shown.raw["card"], label, row)
        await self._press(who, shown.raw["where"], action=button["action"], ref=button["ref"])

    async def submit(self, who, form, values):
        raw = form.raw["form"]
        typed = {field["name"]: field["value"] for field in raw["inputs"]}
        for words, value in values.items():
            found = [f for f in raw["inputs"] if words.lower() in f["label"].lower()]
            assert found, f"no input {words!r} among {list(form.inputs)}"
            field = min(found, key=lambda f: f["label"].lower() != words.lower())
            if field["kind"] == "choice" and value:
                assert value in field["choices"], f"{value!r} is not among {field['choices']}"
            typed[field["name"]] = value
        where = form.raw["where"]
        await self._press(who, where, action=raw["action"], ref=raw["ref"], values=typed)

    async def open_home(self, who):
        await self._post("home", json=self._event(who))

    def home(self, who):
        return next((_shown(post) for post in self._posts(who) if post["kind"] == "home"), None)

    def channel(self, channel):
        return [_shown(post) for post in self._posts("") if post["channel"] == channel]

    def direct(self, who):
        return [_shown(p) for p in self._posts(who) if p["viewer"] and p["kind"] == "message"]

    def private(self, who):
        posts = [p for p in self._posts(who) if p["viewer"] and p["kind"] != "home"]
        # A post's id is the revision that made it; an answer follows the revision that it met.
        timeline = [((int(post["id"]), 0), _shown(post)) for post in posts]
        timeline += [((at, 1), shown) for person, at, shown in self._answers if person == who]
        return [shown for _, shown in sorted(timeline, key=lambda entry: entry[0])]

    def _posts(self, who):
        """The bot's own posts."""
        posts = json.loads(encode(self.platform.history.seen_by(who)))
        return [post for post in posts if not post["author"]]

    def _event(self, who, **fields):
        self.chat_id(who)
        return {"key": str(uuid.uuid4()), "person": who, **fields}

    async def _post(self, path, **body):
        url = next(self._urls)
        response = await self._session.post(f"{url}/demo/{path}", headers={"Origin": url}, **body)
        assert response.ok, await response.text()
        return response

    async def _press(self, who, where, **fields):
        event = self._event(who, **where, **fields)

        async def send():
            response = await self._post("clicks", json=event)
            self.reading.append(asyncio.create_task(self._read_answer(who, where, response)))

        self._last = send
        await send()

    async def _read_answer(self, who, where, response):
        for kind, body in (await response.json()).items():
            card = body.get("card", {"parts": []})
            shown = Shown(
                id=f"answer-{len(self._answers)}",
                text="\n".join(_words(body)),
                buttons=(body["submit"],) if kind == "form" else _labels(card),
                inputs={field["label"]: field["value"] for field in body.get("inputs", ())},
                pictures=_pictures(body.get("intro", card)),
                raw={"card": card, "where": where, kind: body},
            )
            self._answers.append((who, self.platform.history.revision, shown))


def _shown(post):
    card, thread = post["card"], post["thread"] or post["id"]
    at_home = post["kind"] == "home"
    where = {"from_home": True} if at_home else {"channel": post["channel"], "thread": thread}
    return Shown(
        id=post["id"],
        text="\n".join(_words(card)),
        buttons=_labels(card),
        thread=thread,
        pictures=_pictures(card),
        file=(file := post["download"])
        and (file["name"], base64.urlsafe_b64decode(file["content"])),
        raw={"card": card, "where": where},
    )


def _words(value, readable=False):
    if isinstance(value, dict):
        for key, inner in value.items():
            is_input_name = key == "name" and "required" in value
            yield from _words(inner, key in READABLE | READABLE_LISTS and not is_input_name)
    elif isinstance(value, list):
        for inner in value:
            yield from _words(inner, readable)
    elif readable and value:
        yield value


def _buttons(card):
    """Each button, with the heading of its row."""
    heading = ""
    for part in card["parts"]:
        if part["kind"] == "heading":
            heading = part["text"]
        for button in part.get("buttons", ()):
            yield heading, button


def _labels(card):
    return tuple(button["label"] for _, button in _buttons(card))


def _pictures(card):
    return sum(part["kind"] in ("chart", "picture") for part in card["parts"])


def _find_button(card, label, row):
    for heading, button in _buttons(card):
        for_all = button["label"].startswith("Approve all") and not label.startswith("Approve all")
        if button["label"].startswith(label) and row in heading and not for_all:
            return button
    raise AssertionError(f"no button {label!r} in row {row!r} among {_labels(card)}")


@asynccontextmanager
async def web_surface():
    """Pass its `platform` to the bot, then `connect` to the bot's address."""
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        surface = WebSurface(session)
        try:
            yield surface
        finally:
            for task in surface.reading:
                task.cancel()
            await asyncio.gather(*surface.reading, return_exceptions=True)
