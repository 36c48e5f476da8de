"""`okayed shop user`, `orders` and `invoice`."""

import asyncio
import json

import pytest
from click.testing import CliRunner

from okayed.bot.cli import okayed
from tests.support.shop import invoice_for, order_of

SETTINGS = '[targets.shop]\nkind = "shop"\ncurrency = "GBP"\n'


@pytest.fixture
def run(tmp_path):
    config = tmp_path / "okayed.toml"
    config.write_text(SETTINGS)

    def invoke(line):
        return CliRunner().invoke(okayed(), ["shop", *line.split(), "--config", str(config)])

    return invoke


def test_accounts_are_added_changed_and_removed(run):
    for line in ("set ann --role buyer", "set ann --role manager", "remove viewer"):
        assert run(f"user {line}").exit_code == 0
    for line, complaint in {
        "set ann --role boss": "Use clerk, viewer",
        "set a:b --role buyer": "A login is",
        "remove bob": "no account 'bob'",
        "code bob": "no account 'bob'",
    }.items():
        result = run(f"user {line}")
        assert result.exit_code == 1 and complaint in result.stderr

    assert json.loads(run("user list --json").stdout) == [
        {"login": "ann", "role": "manager"},
        {"login": "clerk", "role": "clerk"},
    ]
    assert len(run("user code ann").stdout.strip()) == 19


def test_several_shops_need_a_target(run, tmp_path):
    (tmp_path / "okayed.toml").write_text(SETTINGS + SETTINGS.replace(".shop", ".cafe"))

    assert "--target" in run("orders").stderr
    assert json.loads(run("orders --json --target cafe").stdout) == []


async def test_invoices_are_listed_with_their_orders(run, desk):
    async def printed(line):
        return (await asyncio.to_thread(run, line)).output

    assert "no invoices yet" in await printed("invoices")
    orders = [await desk.submitted(24), await desk.submitted(24)]
    await desk.make("supplier_invoice", invoice_for(", ".join(orders)))

    (bill,) = json.loads(await printed("invoices --json"))
    named = ("number", "supplier", "supplier_number", "status", "total", "orders")
    assert [bill[n] for n in named] == [
        "PI-0001",
        "Northfield Dairy",
        "3411",
        "draft",
        "72.40",
        orders,
    ]
    assert (await printed("invoices --csv")).splitlines()[1] == (
        "PI-0001,Northfield Dairy,3411,draft,72.40,PO-0001 PO-0002,2026-03-02,,0.00,GBP,manager"
    )
    assert "PI-0001" in await printed("invoices")


async def test_orders_are_listed_and_an_invoice_is_marked_paid(run, desk):
    await desk.make("purchase_order", order_of(48))
    invoice = await desk.make("supplier_invoice", invoice_for())

    async def printed(line):
        return (await asyncio.to_thread(run, line)).output

    (order,) = json.loads(await printed("orders --json"))
    assert (order["total"], order["lines"][0]["unit_cost"]) == ("62.40", "1.30")
    assert (await printed("orders --csv")).splitlines()[1] == (
        "PO-0001,2026-03-02,Northfield Dairy,draft,manager,OAT,48,1.30,GBP,0"
    )
    assert "PO-0001" in await printed("orders")
    assert "no supplier invoice 'PI-7'" in await printed("invoice paid PI-7")
    await printed("invoice paid pi-0001")
    assert "has been paid" in (await desk.preview("cancel_invoice", {"invoice": invoice})).reason
    await printed("invoice paid pi-0001 --undo")
    assert await desk.make("cancel_invoice", {"invoice": invoice}) == invoice
