"""ERPNext's ready reports, against figures worked out by hand."""

from datetime import date
from decimal import Decimal

from tests.support.erp_chat import chat_with_erp
from tests.support.erpnext import COMPANY, MANAGER, day
from tests.support.reports import every_report, holding


async def test_each_ready_report_gives_the_figures_of_the_books(erp, harness, tmp_path):
    await erp.move(100)
    await erp.sell(10, days_ago=3)
    line = {"item_code": erp.oat, "qty": 10, "rate": 4, "uom": "Nos", "conversion_factor": 1}
    # The double fills in none of these on a sales invoice.
    line |= {"name": erp.tag, "stock_qty": 10, "base_net_amount": 40}
    when = {"company": COMPANY, "posting_date": day(0)}
    await erp.post("Sales Invoice", customer="Cafe", items=[line], **when)
    order = await erp.order(10)  # Boxes of 12, at 2.50 a piece, due in five days.
    await erp.receive(order, 4)
    bill = harness.bill(order=order)  # For 24 pieces.
    invoice = (await harness.carry_out("supplier_invoice", bill)).document.number
    await erp.change("Purchase Invoice", invoice, docstatus=1)
    item, cost = (erp.oat, f"Oat milk {erp.tag}"), Decimal("2.50")

    target = erp.toml(key_env={MANAGER: "KEY_manager"})
    async with chat_with_erp(
        tmp_path, target, erp.environ, manager=MANAGER, audience=MANAGER
    ) as world:
        world.clock.advance(days=7)
        found = await every_report(world.bot, f"erp:{MANAGER}")

    own = {name: holding(rows, erp.oat, erp.dairy) for name, rows in found.items()}
    assert own["stock-value"] == [(*item, 138, cost, 345)]
    assert own["dead-stock"] == []
    assert own["overstock"] == [(*item, 138, 1242, 118, 295)]
    assert own["best-sellers"] == [(*item, 10, 40)]
    assert own["margin"] == [(*item, 40, 25, 15, Decimal("37.5"))]
    assert own["supplier-margin"] == [(erp.dairy, 40, 25, 15, Decimal("37.5"))]
    assert own["spend"] == [(erp.dairy, 60)]
    assert [(row[0], row[-1]) for row in own["open-orders"]] == [(order, 180)]
    assert own["late"] == [(order, erp.dairy, *item, 6, "Box", date.fromisoformat(day(5)), 2)]
    assert own["received-not-billed"] == [(order, erp.dairy, *item, 24, 60)]
    assert [row[4:] for row in own["bills-due"]] == [("GBP", 72, 72, invoice)]
    assert [row[4:9] for row in own["bills"]] == [("GBP", 60, 12, 72, 72)]
