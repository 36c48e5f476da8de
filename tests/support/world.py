"""A whole bot in this process: the real gate, store and shop, behind one chat surface."""

import asyncio
import itertools
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from string import Template

from okayed.adapters.targets.shop.opening import open_shop
from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.people import Account
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.flows.admin.audit_export import every_event, every_proposal
from okayed.bot.flows.commands.link import link_account
from okayed.bot.flows.jobs.sweeps import run_sweep
from okayed.bot.gate.verify import verify
from okayed.bot.main.server import serving
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context
from okayed.store import case_queries, inbox, sending
from tests.support import shop as shop_support
from tests.support.model import model_double
from tests.support.slack_surface import slack_surface
from tests.support.waiting import eventually

WEDNESDAY_MORNING = datetime(2027, 1, 6, 10, 0, tzinfo=UTC)
PEOPLE = {"bea": "buyer", "bob": "buyer2", "mia": "manager", "cal": "clerk", "ada": "accountant"}
"""Each is linked to that login. Anyone else is in the workspace, and not linked."""
CHANNELS = ("purchasing", "floor", "general")

SETTINGS = Template("""
timezone = "$timezone"
operators = ["shop:manager"]
$top

[targets.shop]
kind = "shop"
currency = "GBP"
$shop

[channels.purchasing]
id = "$purchasing"
audience = "shop:viewer"

[channels.floor]
id = "$floor"
audience = "shop:clerk"

[sweeps.low-stock]
kind = "low-stock"
run_as = "shop:viewer"
post_to = "purchasing"
$tables
""")


def open_surface(kind):
    if kind == "teams":
        from tests.support.teams_surface import teams_surface

        return teams_surface()
    if kind == "demo":
        from tests.support.web_surface import web_surface

        return web_surface()
    return slack_surface(kind.removeprefix("slack-"))


def write_settings(folder, chat, tables="", *, top="", timezone="Europe/London", url=None):
    """`tables` goes on from [sweeps.low-stock]. With a `url`, the shop lives in PostgreSQL."""
    config = folder / "okayed.toml"
    channels = {name: chat.channel_id(name) for name in ("purchasing", "floor")}
    shop = f'url = "{url}"' if url else ""
    text = SETTINGS.substitute(channels, tables=tables, top=top, timezone=timezone, shop=shop)
    config.write_text(text, "utf-8")
    return config


class Clock:
    """Runs like a real one, from wherever it was last put."""

    def __init__(self, now):
        self.set(now)

    def __call__(self):
        return utc_now() + self.offset

    def set(self, now):
        self.offset = now - utc_now()

    def advance(self, **amount):
        self.offset += timedelta(**amount)


class UnreliableWriter:
    """A target's real writer, at the far end of a network that a test can break."""

    def __init__(self, writer):
        self.real = writer
        self.keeps_receipts = writer.keeps_receipts
        self.rehearse, self.receipts = writer.rehearse, writer.receipts
        self.down = False
        self.lose_check = lambda login: False
        self.lose_requests = self.lose_replies = self.commits = 0
        self.checks_pass, self.commits_pass = asyncio.Event(), asyncio.Event()
        self.checks_pass.set()
        self.commits_pass.set()

    def lose_checks(self, numbers):
        """Counted from now. A search begins with one for each of the five people, Mia last."""
        count = itertools.count()
        self.lose_check = lambda login: next(count) in numbers

    async def check(self, login, *arguments):
        await self.checks_pass.wait()
        if self.down or self.lose_check(login):
            raise TargetUnreachable("down")
        return await self.real.check(login, *arguments)

    async def commit(self, approved_change):
        self.commits += 1
        await self.commits_pass.wait()
        if self.lose_requests:
            self.lose_requests -= 1
            raise TargetUnreachable("the request was lost")
        answer = await self.real.commit(approved_change)
        if self.lose_replies:
            self.lose_replies -= 1
            raise TargetUnreachable("the reply was lost")
        return answer


class World:
    def __init__(self, chat, model, site, shop):
        self.chat, self.model, self.site, self.shop = chat, model, site, shop
        self.clock = site.clock
        self._serving = AsyncExitStack()

    async def start(self):
        platforms = [self.chat.platform] if hasattr(self.chat, "platform") else []
        self.server = await self._serving.enter_async_context(serving(self.site, extra=platforms))
        self.bot = self.server.bot
        writers = self.bot.gate._writers
        self.writer = writers["shop"] = UnreliableWriter(writers["shop"])
        await self.chat.connect(self.server.url)

    async def stop(self):
        self.writer.checks_pass.set()
        self.writer.commits_pass.set()
        await self._serving.aclose()

    async def restart(self):
        """With the settings as the file now has them."""
        await self.stop()
        self.site = Site.load(self.site.folder / "okayed.toml", self.site.environ, self.clock)
        await self.start()

    async def link(self, who, account):
        await link_account(self.bot, self.chat.chat_id(who), Account.parse(account))

    async def idle(self):
        """Wait until all that is due has been done and sent."""
        workers = self.server.workers

        async def done():
            await workers.look_for_work()
            now = self.clock()
            trusted = await workers.clock_watch.trusts(now)

            def outstanding(tx):
                due = case_queries.due(tx, now, with_expired=trusted)
                return inbox.backlog(tx) or due or sending.backlog(tx)[0]

            busy = workers.reception.handling.keys() or workers.attending.keys()
            return not busy and not await self.bot.store.read(outstanding)

        await eventually(done)

    async def pass_time(self, **amount):
        """Move the clock on in steps, so that the bot does not take it for a jump."""
        left = timedelta(**amount)
        while left:
            step = min(left, timedelta(hours=23))
            await self.server.workers.clock_watch.trusts(self.clock())
            self.clock.advance(seconds=step.total_seconds())
            left -= step

    async def later(self, **amount):
        await self.pass_time(**amount)
        await self.idle()

    def seen_by(self, who, channel):
        return [*(self.chat.channel(channel) if channel else ()), *self.chat.private(who)]

    async def say(self, who, text, *, channel="purchasing", thread="", files=()):
        """Return the messages that are new to them there or in private. None is a direct chat."""
        before = {shown.id for shown in self.seen_by(who, channel)}
        await self.chat.say(who, text, channel=channel, thread=thread, files=files)
        await self.idle()
        return [shown for shown in self.seen_by(who, channel) if shown.id not in before]

    async def ask(self, who, text, **where):
        """Return the last reply."""
        return (await self.say(who, text, **where))[-1]

    async def press(self, who, shown, label, *, row=""):
        await self.chat.click(who, shown, label, row=row)
        await self.idle()

    async def answer_to(self, who, action, *, holding):
        """What the person alone is shown after an action: the newest thing holding those words."""
        before = {(shown.id, shown.text) for shown in self.chat.private(who)}
        await action

        def new():
            fresh = [s for s in self.chat.private(who) if (s.id, s.text) not in before]
            return [shown for shown in fresh if holding in shown.text]

        try:
            return (await eventually(new, seconds=20))[-1]
        except TimeoutError:
            shown = [s.text for s in self.chat.private(who) if (s.id, s.text) not in before]
            raise AssertionError(f"{who} was not shown {holding!r}, but {shown}") from None

    async def told(self, who, shown, label, words, *, row=""):
        """Press a button, and return the private answer that holds these words."""
        answer = await self.answer_to(
            who, self.chat.click(who, shown, label, row=row), holding=words
        )
        await self.idle()
        return answer

    async def refused(self, who, shown, label, code, *, saying="", row=""):
        """Press a button that must be refused with this code, and return the private answer.

        The refusal must be audited once, and its reason shown to that person and in no channel.
        Give `saying` only where the wording is what is tested.
        """
        earlier = len(await self.refusals())
        answer = await self.told(who, shown, label, "Nothing changed.", row=row)
        [refusal] = (await self.refusals())[earlier:]
        assert refusal["code"] == code, refusal
        reason = refusal.get("reason") or refusal["detail"]
        assert reason in answer.text
        assert saying in reason
        assert not any(reason in s.text for name in CHANNELS for s in self.chat.channel(name))
        return answer

    async def fill(self, who, shown, label, values, *, row=""):
        """Press a button and submit its form."""
        await self.chat.submit(who, await self.form(who, shown, label, row=row), values)
        await self.idle()

    async def form(self, who, shown, label, *, row=""):
        before = {(s.id, s.text) for s in self.chat.private(who)}
        await self.chat.click(who, shown, label, row=row)

        def opened():
            return [s for s in self.chat.private(who) if s.inputs and (s.id, s.text) not in before]

        return (await eventually(opened))[-1]

    def now(self, shown):
        """The same message, as it reads at this moment."""
        channels = (self.chat.channel(name) for name in CHANNELS)
        everywhere = (*channels, *map(self.chat.direct, PEOPLE))
        return next(s for messages in everywhere for s in messages if s.id == shown.id)

    def latest(self, channel="purchasing"):
        return self.chat.channel(channel)[-1]

    async def order(self, who="bea", what="48 oat milk", **where):
        return await self.ask(who, f"order {what}", **where)

    async def carry_out(self, who, command):
        """Ask for something and approve it. Return its card."""
        card = await self.ask(who, command)
        await self.press(who, card, "Approve")
        return self.now(card)

    async def sweep(self, name="low-stock"):
        result = await run_sweep(self.bot, name)
        await self.idle()
        return result

    async def orders(self):
        return await shop_support.list_orders(self.shop)

    async def states(self):
        return [summary.state async for summary in every_proposal(self.bot)]

    async def events(self):
        return [event["kind"] async for event in every_event(self.bot)]

    async def refusals(self):
        """Return the data of each audited refusal, oldest first."""
        return [event["data"] async for event in every_event(self.bot) if "code" in event["data"]]

    async def proposals_read_back_as_filed(self):
        """A process keeps the proposals that it has just filed, and another parses them."""
        for _, case in await self.bot.store.read(lambda tx: case_queries.page(tx, after=0)):
            assert Proposal.from_json(case.proposal.json) == case.proposal

    async def nothing_was_written(self):
        return await self.orders() == [] and await shop_support.count_receipts(self.shop) == 0


@asynccontextmanager
async def open_world(
    folder,
    surface="slack-http",
    tables="",
    *,
    url=None,
    model=True,
    environ=None,
    now=WEDNESDAY_MORNING,
    audited=True,
    stocked=True,
    **settings,
):
    """Unless `audited` is off, the audit trail must verify when the world closes."""
    async with open_surface(surface) as chat, model_double() as double:
        config = write_settings(folder, chat, tables, url=url, **settings)
        variables = {
            "PORT": "0",
            "DATABASE_URL": url or "",
            **chat.env,
            **(double.env if model else {}),
        }
        site = Site.load(config, variables | (environ or {}), Clock(now))
        async with open_shop(target_context(site, "shop")) as shop:
            if stocked:
                await shop_support.fill_shop(shop)
            for login, role in shop_support.ACCOUNTS.items():
                await shop_support.set_role(shop, login, role)
            world = World(chat, double, site, shop)
            await world.start()
            try:
                for who, login in PEOPLE.items():
                    await world.link(who, f"shop:{login}")
                yield world
                if audited:
                    assert (await verify(world.bot.gate)).problems == []
                    await world.proposals_read_back_as_filed()
            finally:
                await world.stop()
