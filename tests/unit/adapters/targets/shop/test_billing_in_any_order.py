"""However deliveries, returns, bills, credits and undos fall, nothing is billed twice unflagged."""

import random
from collections import Counter
from decimal import Decimal

import pytest
import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.bot.buying.model.operations.returning import RETURN
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.write import Receipt, Stale
from tests.support import shop

BOOK, ORDERED = "supplier_invoice", 60
PRICES = {"BUTTER": Decimal("1.85"), "OAT": Decimal("1.30")}
STEPS = {"order": 2, "deliver": 9, "send_back": 1, "bill": 5, "credit": 1, "approve": 8, "undo": 2}
"""How often each step is taken."""


class Trading:
    """Takes random steps in a shop, leaving cards to wait, and keeps its own record of them."""

    def __init__(self, desk, seed):
        self.desk, self.dice = desk, random.Random(seed)
        self.orders, self.waiting, self.seen = [], [], Counter()
        self.receipts, self.returns, self.invoices = {}, {}, {}
        """The pieces on each live document, by order and SKU."""

    async def order(self):
        items = [{"sku": sku, "quantity": ORDERED} for sku in self._some_items()]
        order = await self.desk.make("purchase_order", {"supplier": shop.DAIRY, "items": items})
        self.orders.append((await self.desk.make("submit_order", {"order": order}), items))

    async def deliver(self):
        order, items = self.dice.choice(self.orders)
        sku, pieces = self.dice.choice(items)["sku"], self.dice.choice([10, 20, 30])
        if in_all(self.receipts)[order, sku] + pieces <= ORDERED:
            self.receipts[await self.desk.received(order, pieces, sku)] = {(order, sku): pieces}

    async def send_back(self):
        if held := sorted(
            line for line, n in in_all(self.receipts | self.returns).items() if n > 0
        ):
            order, sku = self.dice.choice(held)
            goods = {"order": order, "items": [{"sku": sku, "quantity": 5}]}
            self.returns[await self.desk.make(RETURN.name, goods)] = {(order, sku): -5}

    async def bill(self, sign=1):
        self.seen["sent"] += 1
        pieces = {sku: sign * self.dice.choice([5, 10, 20]) for sku in self._some_items()}
        named = self.dice.sample(self.orders, self.dice.choice([0, 1, 1, 2]))
        lines = [
            {"description": sku, "sku": sku, "quantity": n, "amount": str(n * PRICES[sku])}
            for sku, n in pieces.items()
        ]
        given = {
            "supplier": shop.DAIRY,
            "number": str(self.seen["sent"]),
            # No two share a date, so only the quantities can raise a flag.
            "issued_on": f"{2000 + self.seen['sent']}-03-02",
            "lines": lines,
            "total": str(sum(n * PRICES[sku] for sku, n in pieces.items())),
            "order": ", ".join(order for order, _ in named) or None,
        }
        self.waiting.append((await self.desk.approved_change(BOOK, given), pieces))

    async def credit(self):
        await self.bill(sign=-1)

    async def approve(self):
        if not self.waiting:
            return
        change, pieces = self.waiting.pop(self.dice.randrange(len(self.waiting)))
        shown, outcome = change.proposal.preview, await self.desk.writer.commit(change)
        if isinstance(outcome, Stale):
            self.seen["redrawn"] += 1
            redrawn = await self.desk.approved_change(BOOK, outcome.current.arguments)
            self.waiting.append((redrawn, pieces))
            return
        assert isinstance(outcome, Receipt), outcome
        allotted = self.invoices[outcome.document.number] = await self._allotted(outcome.document)
        self.seen["flagged" if shown.flags else "routine"] += 1
        if not shown.flags and shown.amount.amount > 0:
            billed, received = in_all(self.invoices), in_all(self.receipts | self.returns)
            assert all(billed[line] <= received[line] for line in allotted)
            for sku, count in pieces.items():
                assert sum(n for (_, item), n in allotted.items() if item == sku) == count

    async def undo(self):
        documents = self.dice.choice([self.invoices, self.invoices, self.receipts])
        if documents:
            number = self.dice.choice(sorted(documents))
            kind = "invoice" if documents is self.invoices else "receipt"
            # A delivery whose goods have gone back can't be undone.
            if not isinstance(await self.desk.preview(f"cancel_{kind}", {kind: number}), Refusal):
                await self.desk.make(f"cancel_{kind}", {kind: number})
                del documents[number]

    def _some_items(self):
        return self.dice.sample(sorted(PRICES), self.dice.choice([1, 1, 2]))

    async def _allotted(self, document):
        part, invoice, order = tables.allotments.c, tables.invoices.c, tables.orders.c
        own = sa.select(order.number, part.sku, part.quantity).where(
            invoice.number == document.number,
            part.invoice_id == invoice.id,
            part.order_id == order.id,
            part.sku.is_not(None),
        )
        return {(o, sku): n // 10**6 for o, sku, n in await shop.select(self.desk.shop, own)}


def in_all(documents):
    sums = Counter()
    for pieces in documents.values():
        sums.update(pieces)
    return sums


@pytest.mark.parametrize("seed", range(4))
async def test_a_routine_bill_is_only_for_pieces_that_arrived_and_are_unbilled(desk, seed):
    trading = Trading(desk, seed)
    await trading.order()
    await trading.order()

    for step in trading.dice.choices(list(STEPS), list(STEPS.values()), k=160):
        await getattr(trading, step)()

    assert min(trading.seen[kind] for kind in ("routine", "flagged", "redrawn")) > 0
