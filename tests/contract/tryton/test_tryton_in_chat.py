"""The shop's features, through chat, on a real Tryton."""

from decimal import Decimal

import pytest

from tests.support.erp_chat import Firm, InChat, chat_with_erp
from tests.support.tryton import INVOICE, PURCHASE, SHIPMENT, serial_of
from tests.support.tryton_server import ON_ONE_SERVER

pytestmark = ON_ONE_SERVER
TARGET = """
[targets.erp]
kind = "tryton"
url = "{url}"
database = "erp"
key_env = {{ viewer = "VIEWER_KEY", manager = "MANAGER_KEY" }}
"""


@pytest.fixture
async def firm(tryton, office, tmp_path):
    goods = await office.goods()
    await office.sell(goods, 10, ago=3)
    # On a letterhead, a number after the name reads as a reference.
    spelt = str(goods.party).translate(str.maketrans("0123456789", "BCDFGHJKMN"))
    supplier = f"Creamery Q{spelt} Ltd"
    await office.change("party.party", goods.party, name=supplier)

    async def totals(kind):
        # Tryton's own drafts have no reference.
        model, *booked = {"order": [PURCHASE], "invoice": [INVOICE, ("reference", "!=", None)]}[
            kind
        ]
        found = await office.rows(model, "total_amount", ("party", "=", goods.party), *booked)
        return [Decimal(total) for (total,) in found]

    def confirm(order):
        return office.press(PURCHASE, serial_of(order), "confirm")

    def shelve(receipt):
        return office.press(SHIPMENT, serial_of(receipt), "receive", "do")

    keys = {"VIEWER_KEY": tryton.keys["viewer"], "MANAGER_KEY": tryton.keys["manager"]}
    async with chat_with_erp(
        tmp_path, TARGET.format(url=tryton.url), keys, manager="manager", audience="viewer"
    ) as world:
        yield Firm(world, goods.sku, goods.name, supplier, totals, confirm, shelve)


class TestTryton(InChat):
    pass
