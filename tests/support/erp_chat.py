"""What people do in the shop's chat, as tests that each ERP runs through its `firm` fixture."""

import re
from contextlib import asynccontextmanager
from dataclasses import dataclass

from okayed.bot.domain.clock import utc_now
from okayed.bot.flows.admin.health import check_up
from okayed.bot.gate.verify import verify
from tests.support.invoices import Paper
from tests.support.world import World, open_world

TABLES = """
[channels.general]
id = "{channel}"
audience = "erp:{audience}"

[[promotions]]
operation = "erp.purchase_order"
owner = "erp:{manager}"
max_amount = "50"
daily_amount = "50"
expires = 2999-01-01
min_decisions = 0
agent = true
"""


@asynccontextmanager
async def chat_with_erp(folder, target, environ, *, manager, audience):
    """Ann is linked to `manager`. At the end, every write must have its receipt in the ERP."""
    environ = environ | {"OKAYED_SECRET_KEY": "k" * 32}
    async with open_world(
        folder, tables=target, environ=environ, now=utc_now(), audited=False, stocked=False
    ) as world:
        channel = world.chat.channel_id("general")
        with (folder / "okayed.toml").open("a", encoding="utf-8") as config:
            config.write(TABLES.format(channel=channel, audience=audience, manager=manager))
        await world.restart()
        await world.link("ann", f"erp:{manager}")
        yield world
        problems = (await verify(world.bot.gate)).problems
        # A real server still holds the receipts of earlier tests.
        assert [problem for problem in problems if "the audit trail lacks" not in problem] == []


@dataclass
class Firm:
    """It buys one item, in boxes of 12 at 30.00."""

    world: World
    sku: str
    item: str
    supplier: str
    totals: object
    """Given "order" or "invoice", the totals of those that stand, read behind the bot's back."""
    confirm: object
    """Does to a submitted order whatever is left for a person to do in the ERP."""
    shelve: object
    """Turns a draft goods receipt into stock."""

    async def ask(self, text, **more):
        return await self.world.ask("ann", text, channel="general", **more)

    async def approve(self, card):
        """Return the number of the document, if the card links to one."""
        await self.world.press("ann", card, "Approve")
        decided = self.world.now(card).text
        assert "Approved by" in decided, decided
        return next(iter(re.findall(r"^Open (\S+)", decided, re.MULTILINE)), None)

    async def carry_out(self, text, **more):
        return await self.approve(await self.ask(text, **more))


class InChat:
    async def test_a_question_is_answered_from_the_erp(self, firm):
        its = [{"column": "sku", "op": "=", "value": firm.sku}]
        firm.world.model.call("query", table="items", columns=["name"], filters=its)
        firm.world.model.say("It is oat milk.")

        answer = await firm.ask("What is that code?")

        assert firm.item in firm.world.model.results()[0]["content"]
        assert "It is oat milk." in firm.world.now(answer).text
        assert [f async for f in check_up(firm.world.bot) if f.level == "error"] == []

    async def test_an_edited_order_is_written_as_edited_and_explained(self, firm):
        before = await firm.totals("order")
        card = await firm.ask(f"order 40 {firm.sku}")

        await firm.world.fill("ann", card, "Edit", {firm.item: "70"})
        order = await firm.approve(firm.world.latest("general"))

        assert await firm.totals("order") == [*before, 180]
        why = (await firm.ask(f"why {order}")).text
        assert "48 → 72" in why and f"order 40 {firm.sku}" in why

    async def test_a_delivery_note_and_a_bill_are_booked_from_files_and_undone(self, firm):
        order = await firm.carry_out(f"order 48 {firm.sku}")
        await firm.carry_out(f"submit {order}")
        await firm.confirm(order)
        half = {"supplier": firm.supplier, "order": order, "rate": 0}
        half["lines"] = [(firm.sku, firm.item, 24, "2.50")]

        note = Paper(kind="delivery note", number="77", **half).pdf()
        await firm.shelve(await firm.carry_out("", files=[("note.pdf", note)]))
        invoice = await firm.carry_out("", files=[("bill.pdf", Paper(**half).pdf())])

        assert "Pieces to come: 24" in (await firm.ask(f"orders {order}")).text
        assert await firm.totals("invoice") == [60]
        await firm.carry_out(f"undo {invoice}")
        assert await firm.totals("invoice") == []

    async def test_a_standing_approval_covers_a_small_order_and_not_a_large_one(self, firm):
        before = await firm.totals("order")

        for quantity in (12, 48):
            items = [{"sku": firm.sku, "quantity": quantity}]
            firm.world.model.call(
                "propose_purchase_order", supplier=firm.supplier, items=items, rationale="Low"
            )
            await firm.ask("Get more, please")

        assert await firm.world.states() == ["applied", "pending"]
        assert await firm.totals("order") == [*before, 30]
