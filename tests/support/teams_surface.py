"""Teams as a scenario sees it: people who type and press, against the doubles of its services."""

import html
import itertools
import tempfile
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import aiohttp
from aiohttp import web

from okayed.adapters.chat.teams import answers
from tests.support import teams_cards
from tests.support.surface import Shown
from tests.support.teams_connector import OTHER_TENANT, TEAM, Connector, account
from tests.support.teams_login import APP_ID, PASSWORD, TENANT, Login, tls_context
from tests.support.waiting import eventually

BOT = {"id": f"28:{APP_ID}", "name": "okayed"}
_ACKNOWLEDGEMENTS = (answers.RECEIVED, answers.WORKING, answers.SEE_CHAT, answers.SEE_BELOW)


@asynccontextmanager
async def serving(app, tls=None):
    """Yields the address of an app on loopback."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        yield f"{'https' if tls else 'http'}://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        # Closing TLS politely would wait on a blocking client that has stopped reading.
        for connection in runner.server.connections if tls else ():
            if connection.transport:
                connection.transport.abort()
        await runner.cleanup()


@asynccontextmanager
async def teams_surface():
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        login = Login()
        connector = Connector(login.access_token)
        login_url = await stack.enter_async_context(serving(login.app, tls_context(folder)))
        service_url = await stack.enter_async_context(serving(connector.app))
        # A new connection each time, since a scenario may restart the bot.
        session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True))
        await stack.enter_async_context(session)
        env = {
            "MICROSOFT_APP_ID": APP_ID,
            "MICROSOFT_APP_PASSWORD": PASSWORD,
            "MICROSOFT_TENANT_ID": TENANT,
            "MICROSOFT_OPENID_METADATA_URL": f"{login_url}/openid",
            "MICROSOFT_LOGIN_URL": login_url,
            "MICROSOFT_CA_BUNDLE": str(folder / "certificate.pem"),
        }
        yield TeamsSurface(env, login, connector, f"{service_url}/", session)


class TeamsSurface:
    """A channel whose name starts with "chat-" is a group chat."""

    def __init__(self, env, login, connector, service_url, session):
        self.env = env
        self.login = login
        self.connector = connector
        self.service_url = service_url
        self.invoke_answers = []
        """Every one, with the bare acknowledgements that `private` leaves out."""
        self._session = session
        self._token = login.sign(service_url)
        self._notices = defaultdict(list)
        self._bots = None
        self._last = None

    async def connect(self, *urls):
        """Installs the app in the team, which is how each bot learns where Teams is."""
        self.aim(*urls)
        installed = self.activity("installer", "installationUpdate", self._room("general"))

        async def reached():
            try:
                return (await self.request(installed))[0] == 200
            except aiohttp.ClientConnectionError:
                return False

        for _ in urls:
            await eventually(reached)

    def aim(self, *urls):
        """Send events to these bots, without installing the app first."""
        self._bots = itertools.cycle(urls)

    def chat_id(self, who):
        return f"teams:{TENANT}:{self._account(who)['aadObjectId']}"

    def channel_id(self, channel):
        return f"teams:{TENANT}:{self._room(channel)}"

    def make_guest(self, who):
        self._account(who)["userRole"] = "guest"

    def add_guest(self, who, channel):
        self.make_guest(who)
        self.connector.visitors[self._room(channel)].append(self._account(who))

    def share(self, channel):
        self.connector.visitors[self._room(channel)].append(account("out", tenantId=OTHER_TENANT))

    def fail(self, times, *, status):
        self.connector.failures.extend([status] * times)

    def lose_reply(self, *, channel=None, who=""):
        self.connector.lost_replies.add(self._room(channel) if channel else f"a:{who}")

    def delete(self, shown):
        del self.connector.sent[shown.id]

    async def say(self, who, text, *, channel=None, thread="", files=(), pasted=False):
        activity = self.activity(who, "message", self._room(channel) if channel else f"a:{who}")
        activity["text"] = html.escape(text, quote=False)
        activity["attachments"] = [self._enclose(*file, pasted=pasted) for file in files]
        if channel:
            activity["text"] = f"<at>okayed</at>&nbsp;{activity['text']}"
            activity["entities"] = [
                {"type": "mention", "text": "<at>okayed</at>", "mentioned": BOT}
            ]
        if activity["conversation"]["conversationType"] == "channel":
            thread = thread or activity["id"]
            activity["conversation"]["id"] += f";messageid={thread}"
        await self.deliver(activity)
        return thread

    async def resend(self):
        await self.deliver(self._last)

    async def click(self, who, shown, label, *, row=""):
        if teams_cards.file_card(shown.raw):
            return await self.deliver(self.consent(who, shown, accept=label == "Allow"))
        found = [
            action
            for heading, action in teams_cards.buttons(shown.raw)
            if row in heading
            and (title := teams_cards.words(action)).startswith(label)
            and title.startswith("Approve all") == label.startswith("Approve all")
        ]
        assert found, f"no {label!r} button in the row {row!r} among {shown.buttons}"
        return await self.deliver(
            self.invoke(who, shown, teams_cards.of_type(found[0], "Action.Ex")[0])
        )

    async def submit(self, who, form, values):
        fields = teams_cards.of_type(form.raw, "Input.")
        typed = {field["id"]: field.get("value", "") for field in fields}
        for label, value in values.items():
            matches = [field["id"] for field in fields if label in teams_cards.words(field)]
            assert matches, f"no {label!r} input among {list(form.inputs)}"
            typed[matches[0]] = value
        action = teams_cards.of_type(form.raw, "Action.Execute")[-1]
        data = action["data"] | {name: value for name, value in typed.items() if value}
        await self.deliver(self.invoke(who, form, action | {"data": data}))

    def channel(self, channel):
        return [self._read(sent) for sent in self._sent_to(self._room(channel))]

    def direct(self, who):
        sent = self._sent_to(f"a:{who}")
        return [self._read(one) for one in sent if not teams_cards.is_private(one.message)]

    def private(self, who):
        shown = [(sent.order, self._read(sent)) for sent in self._sent_to(f"a:{who}")]
        return [one for _, one in sorted(shown + self._notices[who], key=lambda pair: pair[0])]

    def activity(self, who, kind, conversation):
        room, person = conversation.partition(";")[0], self._account(who)
        style, data = "personal", {"tenant": {"id": TENANT}}
        if room in self.connector.channels:
            style, data = "channel", data | {"team": {"id": TEAM}, "channel": {"id": room}}
        elif room in self.connector.chats:
            style = "groupChat"
        return {
            "type": kind,
            "id": str(next(self.connector.counter)),
            "channelId": "msteams",
            "serviceUrl": self.service_url,
            "from": {key: person[key] for key in ("id", "name", "aadObjectId")},
            "recipient": BOT,
            "conversation": {"id": conversation, "conversationType": style, "tenantId": TENANT},
            "channelData": data,
        }

    def invoke(self, who, shown, action):
        return self.activity(who, "invoke", self.connector.sent[shown.id].conversation) | {
            "name": "adaptiveCard/action",
            "replyToId": shown.id,
            "value": {"action": action, "trigger": "manual"},
        }

    def consent(self, who, shown, *, accept):
        """Return the invoke that Allow or Decline on a file consent card sends."""
        card, file = shown.raw["attachments"][0], str(next(self.connector.counter))
        action = "accept" if accept else "decline"
        value = {"type": "fileUpload", "action": action}
        value["context"] = card["content"][f"{action}Context"]
        if accept:
            value["uploadInfo"] = {
                "name": card["name"],
                "uploadUrl": f"{self.service_url}files/{file}",
                "contentUrl": f"https://shop-my.sharepoint.com/personal/{who}/{file}",
                "uniqueId": file,
                "fileType": card["name"].rpartition(".")[2],
            }
        return self.invoke(who, shown, None) | {"name": "fileConsent/invoke", "value": value}

    async def request(self, activity, *, headers=None):
        """Send anything to the next bot, signed unless headers are given: (status, body)."""
        headers = {"Authorization": f"Bearer {self._token}"} if headers is None else headers
        url = f"{next(self._bots).rstrip('/')}/api/messages"
        async with self._session.post(url, json=activity, headers=headers) as response:
            is_json = response.content_type == "application/json"
            return response.status, await response.json() if is_json else None

    async def deliver(self, activity):
        self._last = activity
        status, answer = await self.request(activity)
        assert status == 200, f"the bot answered {status}"
        if activity.get("name") == "adaptiveCard/action":
            assert answer["type"] == "application/vnd.microsoft.activity.message"
            self.invoke_answers.append(answer["value"])
            if answer["value"] not in _ACKNOWLEDGEMENTS:
                order = next(self.connector.counter)
                notice = Shown(str(order), teams_cards.visible(answer["value"]), raw=answer)
                self._notices[activity["from"]["id"].removeprefix("29:")].append((order, notice))

    def _account(self, who):
        return self.connector.people.setdefault(who, account(who))

    def _room(self, channel):
        if channel.startswith("chat-"):
            self.connector.chats.add(room := f"19:{channel}@thread.v2")
        else:
            self.connector.channels.setdefault(room := f"19:{channel}@thread.tacv2", "standard")
        return room

    def _enclose(self, name, content, *, pasted):
        self.connector.files[file := str(next(self.connector.counter))] = content
        if pasted:
            url = f"{self.service_url}v3/attachments/{file}/views/original"
            return {"contentType": "image/*", "contentUrl": url}
        return {
            "contentType": "application/vnd.microsoft.teams.file.download.info",
            "name": name,
            "content": {"downloadUrl": f"{self.service_url}files/{file}"},
        }

    def _sent_to(self, room):
        return [s for s in self.connector.sent.values() if s.conversation.partition(";")[0] == room]

    def _read(self, sent):
        thread = sent.conversation.partition(";messageid=")[2]
        card = sent.message["attachments"][0]
        match teams_cards.file_card(sent.message):
            case "consent":
                return Shown(sent.id, card["name"], ("Allow", "Decline"), raw=sent.message)
            case "info":
                file = card["name"], self.connector.files[card["content"]["uniqueId"]]
                return Shown(sent.id, card["name"], file=file, raw=sent.message)
        return teams_cards.read(sent.message, id=sent.id, thread=thread)
