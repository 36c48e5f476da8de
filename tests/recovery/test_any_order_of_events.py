"""No order of clicks, edits, expiries, lost answers and crashes breaks the state machine."""

import asyncio
import random
from collections import defaultdict
from itertools import pairwise

import pytest

from okayed.adapters.targets.shop.opening import open_shop
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.proposals import Intent, Origin, State
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.admin.audit_export import every_event
from okayed.bot.flows.commands.link import link_account
from okayed.bot.flows.jobs.due_cases import handle_due_cases
from okayed.bot.flows.tasks import Tasks
from okayed.bot.gate import decide, intake, reject, revise
from okayed.bot.gate.verify import verify
from okayed.bot.main.bot import open_bot
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context
from okayed.store import case_queries
from tests.support import shop as shop_support
from tests.support.world import WEDNESDAY_MORNING, Clock, UnreliableWriter

SETTINGS = """
[targets.shop]
kind = "shop"
currency = "GBP"
[[rules]]
operation = "shop.purchase_order"
above = "100"
approvals = 2
"""
ALLOWED = {
    "pending": {"pending", "executing", "rejected", "expired", "superseded"},
    "executing": {"executing", "applied", "pending", "superseded", "failed", "unknown"},
    "unknown": {"applied", "failed"},
}
PEOPLE = [
    Person(f"slack:T:{login}", "", (Account("shop", login),))
    for login in ("buyer", "buyer2", "manager", "clerk")
]
GOODS = [
    (shop_support.DAIRY, "OAT"),
    (shop_support.WHOLESALE, "FLOUR"),
    (shop_support.ROASTERS, "BEANS"),
]


class Mischief:
    def __init__(self, seed, bot, shop):
        self.random, self.bot, self.gate, self.shop = random.Random(seed), bot, bot.gate, shop
        self.writer = self.gate._writers["shop"] = UnreliableWriter(self.gate._writers["shop"])

    async def cases(self):
        return [
            case for _, case in await self.bot.store.read(lambda tx: case_queries.page(tx, after=0))
        ]

    def arguments(self):
        supplier, sku = self.random.choice(GOODS)
        return {
            "supplier": supplier,
            "items": [{"sku": sku, "quantity": self.random.randint(1, 150)}],
        }

    async def propose(self, person, _):
        origin = Origin("command", "order", person.actor_in("shop"))
        proposal = await intake.prepare(
            self.gate, Intent("shop", "purchase_order", self.arguments()), origin
        )
        await self.gate.change(lambda tx: intake.file(self.gate, tx, proposal))

    async def approve(self, person, ref):
        await decide.approve(self.gate, person, ref)

    async def reject(self, person, ref):
        await reject.reject(self.gate, person, ref, {"note": "No"})

    async def review(self, person, ref):
        await revise.review(self.gate, person, ref)

    async def edit(self, person, ref):
        edited = await revise.prepare_edit(self.gate, person, ref, self.arguments(), None)
        if not isinstance(edited, Refusal):
            await self.gate.change(lambda tx: revise.supersede(self.gate, tx, *edited))

    async def crash(self, person, ref):
        click = asyncio.create_task(self.approve(person, ref))
        for _ in range(self.random.randint(0, 2)):
            await self.bot.store.write(lambda _: None)
        click.cancel()
        await asyncio.gather(click, return_exceptions=True)

    async def lose(self, *_):
        self.writer.lose_requests, self.writer.lose_replies = self.random.choice([(1, 0), (0, 1)])

    async def change_a_role(self, *_):
        await shop_support.set_role(self.shop, "buyer2", self.random.choice(["buyer", "viewer"]))

    async def wait(self, *_, seconds=None):
        self.gate.clock.advance(seconds=seconds or self.random.choice([40, 40, 40, 4 * 86_400]))
        tasks = Tasks()
        await handle_due_cases(self.bot, tasks, self.bot.gate.clock())
        await tasks.drain(30)

    async def play(self):
        moves = [self.approve] * 8 + [self.propose, self.crash, self.wait] * 2
        moves += [self.reject, self.review, self.edit, self.lose, self.change_a_role]
        await self.propose(PEOPLE[0], "")
        for _ in range(60):
            ref = self.random.choice((await self.cases())[-2:]).ref
            together = self.random.choices(moves, k=3)
            await asyncio.gather(*(move(self.random.choice(PEOPLE), ref) for move in together))
        self.writer.lose_requests = self.writer.lose_replies = 0
        await self.wait(seconds=60)


@pytest.mark.parametrize("seed", range(4))
async def test_every_history_is_one_that_the_design_allows(tmp_path, database_url, seed, caplog):
    (tmp_path / "okayed.toml").write_text(SETTINGS)
    site = Site.load(
        tmp_path / "okayed.toml", {"DATABASE_URL": database_url}, Clock(WEDNESDAY_MORNING)
    )
    async with open_shop(target_context(site, "shop")) as shop, open_bot(site) as bot:
        await shop_support.fill_shop(shop)
        for person in PEOPLE:
            await link_account(bot, person.chat_id, person.accounts[0])
        mischief = Mischief(seed, bot, shop)

        await mischief.play()

        states = defaultdict(list)
        async for event in every_event(bot):
            if "status" in event["data"]:
                states[event["proposal"]].append(event["data"]["status"]["state"])
        for before, after in {pair for path in states.values() for pair in pairwise(path)}:
            assert after in ALLOWED.get(before, ())
        cases = await mischief.cases()
        applied = {c.status.document.number: c for c in cases if c.status.state is State.APPLIED}
        written = {receipt.proposal_id async for receipt in mischief.writer.receipts(None)}
        unknown = {c.proposal.id for c in cases if c.status.state is State.UNKNOWN}
        orders = await shop_support.list_orders(shop)
        assert len(orders) == len(written) >= len(applied) > 0
        assert written - unknown == {case.proposal.id for case in applied.values()}
        assert State.EXECUTING not in {case.status.state for case in cases}
        for order in orders:
            if case := applied.get(order["number"]):
                signers = [approval.approver.account.login for approval in case.status.approvals]
                assert (order["created_by"], order["total"]) == (
                    signers[-1],
                    case.proposal.preview.amount.amount,
                )
                assert len(set(signers) - {"clerk"}) == (2 if order["total"] > 100 else 1)
        problems = (await verify(bot.gate)).problems
        assert len(problems) == len(written & unknown)
        assert [record for record in caplog.records if record.levelname == "ERROR"] == []
