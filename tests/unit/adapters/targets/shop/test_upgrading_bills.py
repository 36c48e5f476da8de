"""The bills of a first-format shop become allotments, and each order awaits what it did before."""

import shutil
from decimal import Decimal

from okayed.adapters.targets.shop.opening import open_shop
from tests.formats import dumps
from tests.support import shop

M = 10**6
ORDERS = {6: (20, 20), 7: (20, 20), 8: (20, 16), 9: (20, 20)}
"""By id, the flour ordered and received, at 0.80."""
BILLS = [
    (6, "draft", "FLOUR", 12, "9.60"),
    (6, "cancelled", "FLOUR", 8, "6.40"),
    (7, "paid", None, 1, "16.00"),
    (8, "draft", "FLOUR", 20, "16.00"),
    (8, "draft", "FLOUR", -4, "-3.20"),
    (9, "draft", "FLOUR", 20, "18.00"),
    (9, "draft", "FLOUR", -20, "-2.00"),
]


def more_rows(schema):
    def insert(table, *values):
        cells = ("NULL" if value is None else repr(value) for value in values)
        return f"INSERT INTO {schema}{table} VALUES ({', '.join(cells)});\n"

    who, day = shop.WHOLESALE, "2027-01-10"
    for n, (ordered, received) in ORDERS.items():
        head = (n, f"PO-{n:04}", "submitted", "buyer", day, who)
        yield insert("orders", *head, 16 * M, None, day, None, 3)
        yield insert("order_lines", "FLOUR", n, 0, ordered, 800_000, received)
    for n, (order, status, sku, quantity, amount) in enumerate(BILLS, 2):
        head, total = (n, f"PI-{n:04}", status, "accountant", day, who), int(Decimal(amount) * M)
        yield insert("invoices", *head, f"B{n}", f"2027 b {n}", order, 0, total)
        yield insert("invoice_lines", n, 0, "Goods", sku, quantity * M, total)


async def test_old_bills_are_allotted_and_still_refuse_a_copy(tmp_path, database_url):
    url = None if database_url.startswith("sqlite") else database_url
    released = dumps.RELEASES / "0.2.0" / ("postgres" if url else "sqlite")
    source = shutil.copytree(released, tmp_path / "dump")
    with (source / "shop.sql").open("a", encoding="utf-8") as script:
        script.writelines(more_rows("shop_shop." if url else ""))
    await dumps.load(source, tmp_path, url)

    async with open_shop(shop.shop_context(tmp_path, **({"url": url} if url else {}))) as opened:
        books = shop.ShopHarness(opened)
        orders = (await books.target.buying("manager").dealings(shop.WHOLESALE)).orders
        bills = await shop.list_invoices(opened)
        copy = shop.invoice_for(number="b-02", supplier=shop.WHOLESALE, issued_on="2026-12-30")
        refusal = await books.preview("supplier_invoice", copy)

    billed = {o.number: (o.lines[0].invoiced, o.lines[0].credited) for o in orders}
    assert [billed[f"PO-{n:04}"] for n in ORDERS] == [(12, 0), (20, 0), (16, 0), (20, 0)]
    assert [(b["status"], b["total"], b["orders"]) for b in bills[1:]] == [
        (status, Decimal(amount), [f"PO-{order:04}"]) for order, status, _, _, amount in BILLS
    ]
    assert {b["due_on"] for b in bills} == {None}
    assert "already booked as PI-0002" in refusal.reason
