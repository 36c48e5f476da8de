"""For any order of events, the shop's stock equals a ledger that is kept independently here."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded
from okayed.adapters.targets.shop.listing import list_orders, list_stock
from okayed.adapters.targets.shop.opening import open_shop
from okayed.bot.domain.refusals import Refusal
from tests.support.importing import Importer
from tests.support.shop import ShopHarness, order_of, return_of, set_role, shop_context

PLACES = {"MUG": ("Leeds",), "BOWL": ("Leeds", "York")}
START = datetime(2026, 3, 2, 9, tzinfo=UTC)


class Books:
    """Everything that has happened. Stock is found by living through every day again."""

    def __init__(self):
        self.events = []  # The day, document, SKU, warehouse, whether it is a count, and quantity.
        self.sales = {}  # By channel and day, a quantity for each SKU and warehouse.

    def stock(self):
        held = Counter()
        for day in sorted({event[0] for event in self.events} | {day for _, day in self.sales}):
            sold = Counter()
            for (_, on), lines in self.sales.items():
                sold.update(lines if on == day else {})
            for (sku, place), quantity in sorted(sold.items(), reverse=True):
                self._sell(held, sku, place, quantity)
            for _, _, sku, place, is_count, quantity in (e for e in self.events if e[0] == day):
                held[sku, place] = quantity if is_count else held[sku, place] + quantity
        return dict(held)

    @staticmethod
    def _sell(held, sku, place, quantity):
        keys = [key for key in held if key[0] == sku and place in ("", key[1])]
        keys.sort(key=lambda key: (-held[key], key))
        for _ in range(abs(quantity) if keys else 0):
            source = next((key for key in keys if held[key] > 0 < quantity), keys[0])
            held[source] -= 1 if quantity > 0 else -1


class Trial:
    def __init__(self, shop, folder, clock, chance):
        self.shop, self.clock, self.chance = shop, clock, chance
        self.desk, self.importer, self.books = ShopHarness(shop), Importer(shop, folder), Books()
        self.orders, self.documents, self.received = [], [], {}
        self.done = Counter()

    def _recent_day(self):
        return self.shop.today() - timedelta(self.chance.randint(0, 3))

    def _item(self):
        sku = self.chance.choice(list(PLACES))
        return sku, self.chance.choice(PLACES[sku])

    def _fullest(self, sku):
        stock = self.books.stock()
        return min(PLACES[sku], key=lambda place: (-stock[sku, place], place))

    async def _make(self, operation, arguments, *event, day=None):
        if isinstance(await self.desk.preview(operation, arguments), Refusal):
            return None
        number = await self.desk.make(operation, arguments)
        self.books.events.append((day or self.shop.today(), number, *event))
        self.documents.append(number)
        self.done[operation] += 1
        return number

    async def next_day(self):
        self.clock[0] += timedelta(days=1)

    async def delivery(self):
        (sku, _), quantity = self._item(), self.chance.randint(1, 30)
        order = await self.desk.make("purchase_order", order_of(quantity, sku, "Pottery"))
        await self.desk.make("submit_order", {"order": order})
        receipt = await self.desk.make("goods_receipt", {"order": order})
        await self._make(
            "post_receipt", {"receipt": receipt}, sku, self._fullest(sku), False, quantity
        )
        self.orders.append((order, sku))
        self.received[receipt] = (order, quantity)

    async def supplier_return(self):
        if self.orders:
            (order, sku), quantity = self.chance.choice(self.orders), self.chance.randint(1, 8)
            event = (sku, self._fullest(sku), False, -quantity)
            if number := await self._make(
                "supplier_return", return_of(order, quantity, sku), *event
            ):
                self.received[number] = (order, -quantity)

    async def count(self):
        (sku, place), quantity, day = self._item(), self.chance.randint(0, 60), self._recent_day()
        arguments = {"sku": sku, "quantity": quantity, "warehouse": place, "counted_on": str(day)}
        await self._make("stock_count", arguments, sku, place, True, quantity, day=day)

    async def write_off(self):
        (sku, place), quantity = self._item(), self.chance.randint(1, 9)
        arguments = {"sku": sku, "quantity": quantity, "warehouse": place}
        await self._make("write_off", arguments, sku, place, False, -quantity)

    async def stock_file(self, keys=None, day=None):
        day = day or self.chance.choice([None, self._recent_day()])
        # No figure comes twice, since a repeat of a dated figure is the same count.
        self.done["figures"] += 1
        figures = dict.fromkeys(keys or {self._item(), self._item()}, 20 + self.done["figures"])
        lines = "".join(f"{sku},{sku},{place},{n}\n" for (sku, place), n in sorted(figures.items()))
        text = f"sku,name,warehouse,on_hand\n{lines}"
        try:
            await self.importer.load("items", text, as_of=day and str(day))
        except ChoiceNeeded:
            assert day is None
            return
        day = day or self.shop.today()
        self.books.events += [(day, "file", *key, True, n) for key, n in figures.items()]

    async def sales_file(self):
        channel, day = self.chance.choice(["till", "web"]), self._recent_day()
        # A line with no warehouse makes the file replace the whole of its channel's day.
        sold = {(sku, place): self.chance.randint(1, 6) for sku in PLACES for place in PLACES[sku]}
        sold |= {(sku, ""): self.chance.choice([-2, 3, 9, 25]) for sku in PLACES}
        lines = "".join(f"{day},{sku},{place},{n}\n" for (sku, place), n in sold.items())
        for _ in range(self.chance.randint(1, 2)):
            text = f"date,sku,warehouse,quantity\n{lines}"
            await self.importer.load("sales", text, channel=channel, allow_shrink=True)
        self.books.sales[channel, day] = sold

    async def undo(self):
        if not self.documents:
            return
        number = self.chance.choice(self.documents[-4:])
        intent = await self.desk.target.reader("manager").plan_undo(number, None)
        if not isinstance(intent, Refusal):
            await self.desk.carry_out(intent.operation, intent.arguments)
            self.documents.remove(number)
            self.received.pop(number, None)
            self.books.events = [event for event in self.books.events if event[1] != number]
            self.done[intent.operation] += 1

    async def check(self):
        stock = {
            (row["sku"], row["warehouse"]): row["on_hand"] for row in await list_stock(self.shop)
        }
        assert stock == self.books.stock()
        for order in await list_orders(self.shop):
            arrived = sum(n for of, n in self.received.values() if of == order["number"])
            assert Decimal(order["lines"][0]["received"]) == arrived >= 0


async def _trial(folder, seed, steps, **table):
    clock, chance = [START], random.Random(seed)
    async with open_shop(shop_context(folder, clock=lambda: clock[0], **table)) as shop:
        await set_role(shop, "manager", "manager")
        trial = Trial(shop, folder, clock, chance)
        everywhere = [(sku, place) for sku in PLACES for place in PLACES[sku]]
        await trial.stock_file(everywhere, shop.today() - timedelta(4))
        await trial.importer.load(
            "prices", "supplier,sku,unit_cost\nPottery,MUG,2\nPottery,BOWL,3\n"
        )
        events = [trial.next_day, trial.delivery, trial.supplier_return, trial.count]
        events += [trial.write_off, trial.stock_file, trial.sales_file, trial.undo, trial.undo]
        for _ in range(steps):
            await chance.choice(events)()
            await trial.check()
        return trial.done


async def test_stock_equals_the_ledger_after_any_events(tmp_path):
    done = Counter()
    for seed in range(4):
        done += await _trial(tmp_path, seed, 70, url=f"sqlite:///{seed}.db")

    undos = {"cancel_receipt", "cancel_count", "cancel_write_off", "cancel_return"}
    assert done.keys() > undos | {"post_receipt", "stock_count", "write_off", "supplier_return"}


async def test_stock_equals_the_ledger_on_either_database(tmp_path, database_url):
    await _trial(tmp_path, 100, 60, url=database_url)
