"""Tryton's ready reports on a real Tryton, against figures worked out by hand."""

from decimal import Decimal

from okayed.bot.domain.people import Account
from okayed.bot.flows.reports.finding import runnable
from tests.support.erp_chat import chat_with_erp
from tests.support.reports import every_report, holding
from tests.support.tryton import bill_of
from tests.support.tryton_server import ON_ONE_SERVER

pytestmark = ON_ONE_SERVER
TARGET = """
[targets.erp]
kind = "tryton"
url = "{url}"
database = "erp"
key_env = {{ manager = "manager", storeman = "storeman" }}
"""


async def test_each_ready_report_gives_the_figures_of_the_books(tryton, office, harness, tmp_path):
    goods, idle = await office.goods(), await office.goods()  # At 2.50 a piece, and sold at 4.00.
    await office.take_in(goods, 100, "supplier", ago=40)
    await office.take_in(idle, 8, "supplier", ago=40)
    await office.sell(goods, 10, ago=3)
    order = await harness.order(goods, 48, confirmed=True)
    await harness.carry_out("supplier_invoice", bill_of(idle))
    item, cost = (goods.sku, goods.name), Decimal("2.50")

    target = TARGET.format(url=tryton.url)
    async with chat_with_erp(
        tmp_path, target, tryton.keys, manager="manager", audience="manager"
    ) as world:
        found = await every_report(world.bot, "erp:manager")
        storeman = await runnable(world.bot, [Account("erp", "storeman")])

    ours = (goods.sku, goods.supplier, idle.sku, idle.supplier)
    own = {name: holding(rows, *ours) for name, rows in found.items()}
    assert own["stock-value"] == [(*item, 90, cost, 225), (idle.sku, idle.name, 8, cost, 20)]
    assert own["dead-stock"] == [(idle.sku, idle.name, 8, cost, 20)]
    assert own["overstock"] == [(*item, 90, 810, 70, 175)]
    assert own["best-sellers"] == [(*item, 10, 40, "GBP")]
    assert own["spend"] == [(goods.supplier, 120, "GBP")]
    assert [(row[0], *row[-2:]) for row in own["open-orders"]] == [(order, 120, "GBP")]
    assert [(row[0], *row[4:8]) for row in own["bills"]] == [(idle.supplier, "GBP", 120, 0, 120)]
    assert {"bills", "month-end"}.isdisjoint(storeman)
