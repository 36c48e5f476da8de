"""People using Slack, over either transport."""

import asyncio
import copy
import hashlib
import hmac
import html
import itertools
import json
import time
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.support.slack_double import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, SlackDouble
from tests.support.slack_limits import nodes, words
from tests.support.surface import Shown
from tests.support.waiting import eventually


class NotAcknowledged(Exception):
    pass


@asynccontextmanager
async def slack_surface(transport):
    """`transport` is "http" or "socket". Fails at the end if a call broke one of the limits."""
    double = SlackDouble()
    runner = web.AppRunner(double.application(), shutdown_timeout=0.1, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    double.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        async with aiohttp.ClientSession() as session:
            yield SlackSurface(double, session, transport)
    finally:
        await double.drop_sockets()
        await runner.cleanup()
    assert double.violations == []


def signed(body, *, secret=SIGNING_SECRET, age=0):
    timestamp = str(int(time.time()) - age)
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), hashlib.sha256)
    form = "application/x-www-form-urlencoded"
    return {
        "Content-Type": "application/json" if body.startswith("{") else form,
        "X-Slack-Request-Timestamp": timestamp,
        "X-Slack-Signature": f"v0={digest.hexdigest()}",
    }


class SlackSurface:
    def __init__(self, double, session, transport):
        self.double, self.session, self.transport = double, session, transport
        self.env = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_API_URL": f"{double.url}/api/"} | {
            "http": {"SLACK_SIGNING_SECRET": SIGNING_SECRET},
            "socket": {"SLACK_APP_TOKEN": APP_TOKEN},
        }[transport]
        self.urls = []
        # Slack waits 3 seconds. A busy test machine is given longer.
        self.patience = 20
        self._turns = itertools.count()
        self._last = None
        self._pressers = {}

    async def connect(self, *urls):
        self.urls = [f"{str(url).rstrip('/')}/slack/events" for url in urls]
        await eventually(self._reachable)

    def chat_id(self, who):
        return f"slack:{self.double.team}:{self.member(who)['id']}"

    def channel_id(self, channel):
        return f"slack:{self.double.team}:{self.conversation(channel)['id']}"

    def member(self, who):
        member = {"id": _id("U", who), "team_id": self.double.team, "real_name": who.title()}
        return self.double.members.setdefault(member["id"], member)

    def conversation(self, channel):
        conversation = {"id": _id("C", channel), "name": channel, "is_member": True}
        return self.double.channels.setdefault(conversation["id"], conversation)

    def make_guest(self, who):
        self.member(who)["is_restricted"] = True

    def add_guest(self, who, channel):
        self.make_guest(who)
        self.double.invited[self.conversation(channel)["id"]].append(self.member(who)["id"])

    def share(self, channel):
        self.conversation(channel)["is_ext_shared"] = True

    def fail(self, times, *, status):
        self.double.post_statuses[:] = [status] * times

    def lose_reply(self, *, channel=None, who=""):
        where = self.conversation(channel)["id"] if channel else "D" + self.member(who)["id"]
        self.double.lost_replies.add(where)

    def delete(self, shown):
        self.double.delete(shown.raw["channel"], shown.id)

    async def say(self, who, text, *, channel=None, thread="", files=()):
        member, ts = self.member(who), self.double.new_ts()
        text = html.escape(text, quote=False)
        event = {"user": member["id"], "team": member["team_id"], "ts": ts}
        if channel:
            event |= {"type": "app_mention", "channel": self.conversation(channel)["id"]}
            event["text"] = f"<@{self.double.bot}> {text}"
        else:
            event |= {"type": "message", "channel_type": "im", "channel": "D" + member["id"]}
            event |= {"text": text} | ({"subtype": "file_share"} if files else {})
        if thread:
            event["thread_ts"] = thread
        if files:
            event["files"] = [
                {"name": name, "size": len(content), **self.double.new_file(content)}
                for name, content in files
            ]
        await self.event(event)
        return thread or (ts if channel else "")

    async def command(self, who, text, *, channel_id):
        body = {"command": "/okayed", "text": text, "team_id": self.double.team}
        body |= {"user_id": self.member(who)["id"], "channel_id": channel_id}
        await self.deliver(body | {"trigger_id": self.double.new_trigger()})

    async def open_home(self, who):
        await self.event({"type": "app_home_opened", "tab": "home", "user": self.member(who)["id"]})

    async def event(self, event):
        await self.deliver({"type": "event_callback", "team_id": self.double.team, "event": event})

    async def resend(self):
        await self.deliver(self._last)

    async def click(self, who, shown, label, *, row=""):
        button = _button(shown.raw.get("view", shown.raw)["blocks"], label, row)
        body = self._interaction("block_actions", who)
        body["actions"] = [{**button, "action_ts": self.double.new_ts()}]
        if view := shown.raw.get("view"):
            body |= {"view": view, "container": {"type": "view", "view_id": view["id"]}}
        else:
            message = shown.raw
            body["container"] = {"type": "message", "channel_id": message["channel"]}
            body["container"]["message_ts"] = message["ts"]
            body["container"] |= {key: message[key] for key in {"thread_ts"} & message.keys()}
        await self.deliver(body)

    async def submit(self, who, form, values):
        view, typed = form.raw["view"], dict(form.inputs)
        for wanted, value in values.items():
            labels = [label for label in typed if wanted.lower() in label.lower()]
            assert labels, f"no input is labelled {wanted!r} among {list(typed)}"
            typed[wanted if wanted in typed else labels[0]] = value
        state = {
            block["block_id"]: {"value": _state(block, typed[block["label"]["text"]])}
            for block in view["blocks"]
            if block["type"] == "input"
        }
        body = self._interaction("view_submission", who)
        answer = await self.deliver(body | {"view": {**view, "state": {"values": state}}})
        modal = next(item for item in self.double.shown if item.get("id") == view["id"])
        modal["open"] = answer.get("response_action") == "update"
        if modal["open"]:
            self.double.replace_view(view["id"], answer["view"])

    def channel(self, channel):
        return self._messages(self.conversation(channel)["id"])

    def direct(self, who):
        return self._messages("D" + self.member(who)["id"])

    def private(self, who):
        member = self.member(who)["id"]
        return [
            _shown(item)
            for item in self.double.shown
            if item.get("channel") == "D" + member
            or member in (item.get("user"), self._pressers.get(item.get("trigger_id")))
        ]

    def home(self, who):
        view = self.double.homes.get(self.member(who)["id"])
        return view and _shown({"id": view["id"], "view": view})

    async def deliver(self, body):
        """Send any payload, and return what it was acknowledged with."""
        self._last = body
        send = self._over_http if self.transport == "http" else self._over_socket
        try:
            async with asyncio.timeout(self.patience):
                return await send(body)
        except TimeoutError:
            raise NotAcknowledged("no answer") from None

    async def _over_http(self, body):
        if "command" in body:
            text = urlencode(body)
        elif "trigger_id" in body:
            text = urlencode({"payload": json.dumps(body)})
        else:
            text = json.dumps(body)
        for _ in self.urls:
            url = self.urls[next(self._turns) % len(self.urls)]
            with suppress(aiohttp.ClientConnectionError):
                async with self.session.post(url, data=text, headers=signed(text)) as reply:
                    if reply.status != 200:
                        raise NotAcknowledged(reply.status)
                    return json.loads(await reply.text() or "{}")
        raise NotAcknowledged("no bot is listening")

    async def _over_socket(self, body):
        kind = "interactive" if "trigger_id" in body else "events_api"
        kind = "slash_commands" if "command" in body else kind
        sockets, envelope = await eventually(lambda: self.double.sockets), self.double.new_ts()
        acknowledged = self.double.acknowledgements[envelope] = asyncio.Future()
        await sockets[next(self._turns) % len(sockets)].send_json(
            {"type": kind, "envelope_id": envelope, "payload": body}
        )
        return await acknowledged

    async def _reachable(self):
        if self.transport == "socket":
            return self.double.sockets
        for url in self.urls:
            with suppress(aiohttp.ClientConnectionError):
                async with self.session.post(url):
                    return True
        return False

    def _interaction(self, kind, who):
        member, trigger = self.member(who), self.double.new_trigger()
        self._pressers[trigger] = member["id"]
        presser = {"id": member["id"], "team_id": member["team_id"]}
        return {
            "type": kind,
            "team": {"id": self.double.team},
            "user": presser,
            "trigger_id": trigger,
        }

    def _messages(self, channel):
        return [
            _shown(item)
            for item in self.double.shown
            if item["kind"] == "message" and item["channel"] == channel
        ]


def _id(prefix, name):
    return prefix + hashlib.sha256(name.encode()).hexdigest()[:10].upper()


def _shown(item):
    item = copy.deepcopy(item)
    view = item.get("view", {})
    blocks = (view or item)["blocks"]
    lines = [*words(view.get("title")), *map(_reading, blocks)]
    if "text" in item:
        lines.append(html.unescape(item["text"]).replace("\u2060", ""))
    return Shown(
        id=item.get("id") or item["ts"],
        text="\n".join(filter(None, lines)),
        buttons=tuple(node["text"]["text"] for node in _buttons(blocks)),
        thread=item.get("thread_ts") or item.get("ts", ""),
        inputs={b["label"]["text"]: _initial(b["element"]) for b in blocks if b["type"] == "input"},
        pictures=sum(block["type"] == "image" for block in blocks),
        file=item.get("file"),
        raw=item,
    )


def _reading(node):
    if node["type"] in ("rich_text", "rich_text_list"):
        return "\n".join(map(_reading, node["elements"]))
    return ("" if node["type"].startswith("rich_text") else "\n").join(words(node))


def _buttons(blocks):
    return [node for node in nodes(blocks) if node.get("type") == "button"]


def _button(blocks, label, row):
    heading = ""
    for block in blocks:
        runs = [node for node in nodes(block) if node.get("type") == "text"]
        if block["type"] == "header" or (runs and all("bold" in r.get("style", {}) for r in runs)):
            heading = _reading(block)
        for button in _buttons(block):
            text = button["text"]["text"]
            same_reach = text.startswith("Approve all") == label.startswith("Approve all")
            if row in heading and text.startswith(label) and same_reach:
                return button | {"block_id": block.get("block_id", "Zx9q")}
    raise AssertionError(f"no {label!r} button in row {row!r} of {words(blocks)}")


def _initial(element):
    chosen = element.get("initial_option", {}).get("value", "")
    return element.get("initial_value") or element.get("initial_date") or chosen


def _state(block, value):
    assert value or block["optional"], f"Slack will not submit a blank {block['label']['text']!r}"
    return {
        "plain_text_input": {"value": value or None},
        "datepicker": {"selected_date": value or None},
        "static_select": {"selected_option": {"value": value} if value else None},
    }[block["element"]["type"]]
