"""Slack's Web API, file host and Socket Mode server, on loopback."""

import asyncio
import itertools
import json
import time
from collections import defaultdict

from aiohttp import web

from okayed.manifests.slack import SCOPES
from tests.support.slack_limits import OverLimit, check_message, check_view, nodes, richness

BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-double", "xapp-double", "signing-secret"


class SlackError(Exception):
    pass


class SlackDouble:
    def __init__(self):
        self.team, self.bot = "T0TEST", "U0BOT"
        self.url = ""
        self.scopes = list(SCOPES)
        self.members, self.channels = {}, {}
        self.invited = defaultdict(list)
        """By channel: those in it besides the bot and the workspace's full members."""
        self.shown = []
        """Messages, ephemeral messages and modals, oldest first, each as it stands now."""
        self.homes, self.files = {}, {}
        self.calls, self.violations = [], []
        self.errors = defaultdict(list)
        """By method: error names or HTTP statuses for its next calls."""
        self.post_statuses = []
        self.lost_replies = set()
        """The conversations whose next post with buttons is shown, and answered with an error."""
        self.replies = {}
        """By method: a function that rewrites each of its successful replies."""
        self.takes_tables = True
        """A workspace without the table block answers invalid_blocks."""
        self.lapsed_tickets = 0
        self.sockets, self.acknowledgements = [], {}
        self.on_update = lambda message_id, content: None
        self._messages = {}
        self._triggers = {}
        self._numbers, self._tickets = itertools.count(1), itertools.count(1)

    def application(self):
        app = web.Application(client_max_size=32 * 2**20)
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_get("/socket", self._socket)
        app.router.add_get("/files/{id}", self._download)
        app.router.add_post("/files/{id}", self._upload)
        return app

    def new_ts(self):
        return f"1800000000.{next(self._numbers):06}"

    def new_trigger(self):
        trigger = f"trigger.{next(self._numbers)}"
        self._triggers[trigger] = time.monotonic() + 3
        return trigger

    def new_file(self, content):
        """`content` is bytes, or a function that gives the response to a download."""
        file = f"F{next(self._numbers)}"
        self.files[file] = content
        return {"id": file, "url_private_download": f"{self.url}/files/{file}"}

    def replace_view(self, view_id, view):
        check_view(view)
        modal = self._find("not_found", kind="modal", id=view_id, open=True)
        modal["view"] = {**view, "id": view_id, "hash": self.new_ts()}
        return {"view": modal["view"]}

    def remember(self, messages):
        """Hold messages that were posted to an earlier double, and give new ones later times."""
        self.shown += messages
        self._messages |= {(m["channel"], m["ts"], m["kind"]): m for m in messages}
        self._numbers = itertools.count(100_000)

    def delete(self, channel, ts):
        self.shown.remove(self._messages.pop((channel, ts, "message")))

    async def _api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json" and request.can_read_body
        given = {**request.query, **(await request.json() if is_json else await request.post())}
        self.calls.append((method, given))
        failures = self.errors[method]
        if not failures and method in ("chat.postMessage", "chat.update"):
            failures = self.post_statuses
        failure = failures.pop(0) if failures else None
        if isinstance(failure, int):
            return web.Response(
                status=failure, headers={"Retry-After": "0"} if failure == 429 else {}
            )
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        if request.headers.get("Authorization") != f"Bearer {token}":
            failure = "invalid_auth"
        reply = {"ok": False, "error": failure} if failure else self._answer(method, given)
        has_buttons = method == "chat.postMessage" and "'button'" in str(given["blocks"])
        if has_buttons and given["channel"] in self.lost_replies:
            self.lost_replies.remove(given["channel"])
            return web.Response(status=504)
        if reply["ok"] and method in self.replies:
            reply = {"ok": True, **self.replies[method](reply)}
        return web.json_response(reply, headers={"X-OAuth-Scopes": ",".join(self.scopes)})

    def _answer(self, method, given):
        if not (answer := getattr(self, method.replace(".", "_").lower(), None)):
            return {"ok": False, "error": "unknown_method"}
        try:
            for node in nodes(given):
                if node.get("type") == "table" and not self.takes_tables:
                    raise SlackError("invalid_blocks")
                if "slack_file" in node and not self.files.get(node["slack_file"]["id"]):
                    raise OverLimit("a block names a file that was not uploaded")
            return {"ok": True, **answer(given)}
        except OverLimit as error:
            self.violations.append(f"{method}: {error}")
            return {"ok": False, "error": "invalid_blocks"}
        except SlackError as error:
            return {"ok": False, "error": str(error)}

    def auth_test(self, given):
        return {"team": "Test shop", "team_id": self.team, "user_id": self.bot}

    def apps_connections_open(self, given):
        return {"url": f"{self.url}/socket?ticket={next(self._tickets)}".replace("http", "ws", 1)}

    def users_info(self, given):
        if given["user"] == self.bot:
            return {"user": {"id": self.bot, "team_id": self.team, "is_bot": True}}
        if given["user"] not in self.members:
            raise SlackError("user_not_found")
        return {"user": self.members[given["user"]]}

    def users_list(self, given):
        return self._page(list(self.members.values()), given)

    def conversations_members(self, given):
        self.conversations_info(given)
        return self._page(self._roster(given["channel"]), given)

    def conversations_info(self, given):
        if given["channel"].startswith("D"):
            return {"channel": {"id": given["channel"], "is_im": True}}
        if given["channel"] not in self.channels:
            raise SlackError("channel_not_found")
        channel = self.channels[given["channel"]]
        if given.get("include_num_members"):
            channel = channel | {"num_members": len(self._roster(given["channel"]))}
        return {"channel": channel}

    def conversations_open(self, given):
        return {"channel": {"id": "D" + given["users"]}}

    def conversations_history(self, given):
        return {"messages": self._read_back(given["channel"], None)[::-1]}

    def conversations_replies(self, given):
        return {"messages": self._read_back(given["channel"], given["ts"])}

    def chat_postmessage(self, given):
        return self._post("message", given)

    def chat_postephemeral(self, given):
        return {"message_ts": self._post("ephemeral", given)["ts"]}

    def chat_update(self, given):
        check_message(given)
        key = {"channel": given["channel"], "ts": given["ts"]}
        if not (message := self._messages.get((given["channel"], given["ts"], "message"))):
            raise SlackError("message_not_found")
        if all(richness(message)) and not any(richness(given)):
            raise SlackError("block_mismatch")
        message.update(text=given["text"], blocks=given["blocks"])
        self.on_update(given["ts"], given["blocks"])
        return key

    def views_open(self, given):
        check_view(given["view"])
        if time.monotonic() > self._triggers.pop(given["trigger_id"], 0):
            raise SlackError("expired_trigger_id")
        view_id = f"V{next(self._numbers)}"
        self.shown.append({"kind": "modal", "id": view_id, "open": True, **given})
        return self.replace_view(view_id, given["view"])

    def views_update(self, given):
        current = self._find("not_found", kind="modal", id=given["view_id"])["view"]["hash"]
        if given.get("hash", current) != current:
            raise SlackError("hash_conflict")
        return self.replace_view(given["view_id"], given["view"])

    def views_publish(self, given):
        check_view(given["view"])
        self.homes[given["user_id"]] = {**given["view"], "id": "VHOME"}
        return {}

    def files_getuploadurlexternal(self, given):
        file = self.new_file(b"")
        return {"file_id": file["id"], "upload_url": file["url_private_download"]}

    def files_completeuploadexternal(self, given):
        files, channel = json.loads(given["files"]), given.get("channel_id")
        if given.get("channels") or (channel and not channel.startswith("D")):
            raise OverLimit("a file was shared outside a direct chat")
        for file in files if channel else ():
            shared = {"blocks": [], "file": (file["title"], self.files[file["id"]])}
            self.shown.append(
                {"kind": "message", "channel": channel, "ts": self.new_ts(), **shared}
            )
        return {"files": files}

    def files_info(self, given):
        return {"file": {"url_private_download": f"{self.url}/files/{given['file']}"}}

    def _post(self, kind, given):
        check_message(given)
        if given["channel"] in self.members:
            given = given | {"channel": "D" + given["channel"]}
        if not self.conversations_info(given)["channel"].get("is_member", True):
            raise SlackError("not_in_channel")
        self.shown.append({**given, "kind": kind, "ts": self.new_ts()})
        self._messages[given["channel"], self.shown[-1]["ts"], kind] = self.shown[-1]
        return {"channel": given["channel"], "ts": self.shown[-1]["ts"]}

    def _roster(self, channel):
        full = (key for key, member in self.members.items() if not member.get("is_restricted"))
        return [self.bot, *full, *self.invited[channel]]

    def _page(self, members, given):
        start = int(given.get("cursor") or 0)
        end = start + min(int(given["limit"]), 200)
        cursor = str(end) if end < len(members) else ""
        return {"members": members[start:end], "response_metadata": {"next_cursor": cursor}}

    def _read_back(self, channel, thread):
        if not channel.startswith("D"):
            raise OverLimit("no scope lets the app read a channel")
        here = (m for m in self.shown if m["kind"] == "message" and m["channel"] == channel)
        return [message for message in here if message.get("thread_ts") == thread]

    def _find(self, error, **wanted):
        for item in reversed(self.shown):
            if wanted.items() <= item.items():
                return item
        raise SlackError(error)

    async def _upload(self, request):
        self.files[request.match_info["id"]] = await request.read()
        return web.Response(text="OK")

    async def _download(self, request):
        content = self.files[request.match_info["id"]]
        if callable(content):
            return content(request)
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}":
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        return web.Response(body=content)

    async def _socket(self, request):
        if int(request.query["ticket"]) <= self.lapsed_tickets:
            raise web.HTTPRequestTimeout
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.sockets.append(socket)
        try:
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    acknowledgement = frame.json()
                    waiting = self.acknowledgements.pop(acknowledgement["envelope_id"], None)
                    if waiting and not waiting.done():
                        waiting.set_result(acknowledgement.get("payload") or {})
        finally:
            self.sockets.remove(socket)
        return socket

    async def drop_sockets(self):
        await asyncio.gather(*(socket.close() for socket in list(self.sockets)))
