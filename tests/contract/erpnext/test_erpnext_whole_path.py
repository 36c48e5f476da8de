"""From the operator's set-up and a Slack message to an audited draft."""

import json
from contextlib import asynccontextmanager
from datetime import date

import pytest

from okayed.bot.domain.clock import utc_now
from okayed.bot.flows.jobs.sweeps import run_sweep
from okayed.bot.gate.verify import verify
from tests.support.cli import CommandLine
from tests.support.erpnext import BUYER, CLERK, COMPANY, MANAGER, STORES, day
from tests.support.erpnext_double import INVOICE, ORDER
from tests.support.erpnext_frappe import Fields
from tests.support.invoices import Paper
from tests.support.world import open_world

TABLES = f"""
[channels.general]
id = "{{}}"
audience = "erp:{BUYER}"

[sweeps.erp]
kind = "low-stock"
run_as = "erp:{BUYER}"
post_to = "general"
"""


@asynccontextmanager
async def erp_world(erp, folder, **settings):
    environ = erp.environ | {"OKAYED_SECRET_KEY": "k" * 32}
    async with open_world(
        folder,
        tables=erp.toml(**settings),
        environ=environ,
        now=utc_now(),
        audited=False,
        model=False,
    ) as world:
        with (folder / "okayed.toml").open("a", encoding="utf-8") as config:
            config.write(TABLES.format(world.chat.channel_id("general")))
        await world.restart()
        yield world
        problems = (await verify(world.bot.gate)).problems
        # A real site still holds the receipts of earlier tests.
        assert [p for p in problems if erp.double or "the audit trail lacks" not in p] == []


@pytest.mark.parametrize("scripted", [True, False], ids=["script", "stock"])
async def test_a_slack_message_becomes_an_audited_draft_and_is_undone(erp, tmp_path):
    earlier = await erp.order(1)
    await erp.receive(earlier, 1)
    async with erp_world(erp, tmp_path, price_list=None, key_env={BUYER: "KEY_buyer"}) as world:
        for who, login in (("ann", MANAGER), ("kit", CLERK)):
            form = await world.form(who, await world.ask(who, "link", channel=None), "Link ERPNext")
            typed = world.chat.submit(who, form, {"API key": erp.keys[login]})
            await world.answer_to(who, typed, holding=f"linked to erp:{login}")

        card = await world.ask("kit", f"order 40 {erp.oat}", channel="general")
        await world.told("kit", card, "Approve", "Approving needs the role Okayed Approver")
        await world.press("ann", card, "Approve")

        (made,) = await erp.find(
            ORDER, "name", "owner", "okayed_proposal", supplier=erp.dairy, docstatus=0
        )
        record = json.loads((await erp.get("Okayed Receipt", made["okayed_proposal"]))["record"])
        assert "as 4 × Box of 12" in card.text and "£120.00" in card.text
        assert f"{made['name']} (draft)" in world.now(card).text
        assert made["owner"] == record["approvals"][0]["approver"]["account"]["login"] == MANAGER
        assert record["question"] == f"order 40 {erp.oat}"

        undo = await world.ask("ann", f"undo {made['name']}", channel="general")
        await world.press("ann", undo, "Approve")
        assert await erp.find(ORDER, supplier=erp.dairy) == [{"name": earlier}]
        stored = b"".join(path.read_bytes() for path in tmp_path.glob("okayed.db*"))
        assert erp.keys[MANAGER].partition(":")[2].encode() not in stored


async def test_a_scanned_bill_becomes_a_draft_against_its_order(erp, tmp_path):
    order = await erp.order(4)
    await erp.receive(order, 4)
    bill = Paper(supplier=erp.dairy, lines=[(erp.oat, f"Oat milk {erp.tag}", 48, "2.50")])
    async with erp_world(erp, tmp_path) as world:
        await world.link("ann", f"erp:{MANAGER}")

        card = await world.ask("ann", "", channel="general", files=[("bill.pdf", bill.pdf())])
        await world.press("ann", card, "Approve")

        (made,) = await erp.find(INVOICE, supplier=erp.dairy)
        invoice = await erp.get(INVOICE, made["name"])
        assert (invoice["grand_total"], invoice["items"][0]["purchase_order"]) == (144, order)
        files = await erp.find("File", "is_private", attached_to_name=made["name"])
        assert files == [{"is_private": 1}]


def stock_the_double(erp, items):
    """Each was bought once and sells daily, and one in ten has run out."""
    put, oat = erp.double.put, erp.double.get("Item", erp.oat)
    (bought,) = erp.double.all(ORDER)
    lines = []
    for n in range(items):
        sku = f"SKU-{n}"
        place = {"item_code": sku, "warehouse": STORES, "creation": "2020", "name": sku}
        put(Fields(oat, name=sku, item_name=f"Item {n}"))
        put(Fields(place, doctype="Bin", actual_qty=900 if n % 10 else 0, reserved_qty=0))
        sale = Fields(place, doctype="Stock Ledger Entry", company=COMPANY, is_cancelled=0)
        sale.update(voucher_type="Delivery Note", actual_qty=-6)
        for ago in (1, 8, 15):
            put(Fields(sale, name=f"{sku} {ago}", posting_date=day(-ago)))
        lines.append(Fields(bought["items"][0], item_code=sku, name=sku))
    put(Fields(bought, items=lines, status="Completed"))


@pytest.mark.parametrize("site", ["double"])
async def test_a_sweep_of_two_thousand_items_reads_in_bulk(erp, tmp_path):
    await erp.order()
    stock_the_double(erp, 2_000)
    async with erp_world(erp, tmp_path, price_list=None) as world:
        erp.line.methods.clear()
        await (
            world.bot.targets["erp"]
            .buying(BUYER)
            .position(as_of=date.fromisoformat(day(0)), days=365)
        )
        assert len(erp.line.methods) == 17
        erp.line.methods.clear()

        result = await run_sweep(world.bot, "erp")
        await world.idle()

        (proposal,) = result.proposals
        assert (result.checked, len(proposal.preview.lines)) == (2_001, 200)
        assert erp.dairy in world.latest("general").text
        # With the order's preview and dry run, and the check of who may see the digest.
        assert len(erp.line.methods) <= 60


async def set_up(erp, folder, key, **settings):
    config = folder / "okayed.toml"
    config.write_text(erp.toml(**settings), "utf-8")
    return await CommandLine(config, {"ERPNEXT_ADMIN_KEY": key}).run("setup", "erpnext")


async def test_set_up_can_be_repeated_and_keeps_no_key(erp, harness, tmp_path):
    again = await set_up(erp, tmp_path, erp.admin_key)
    changed = await set_up(erp, tmp_path, erp.admin_key, server_script=False)

    assert [line.split()[0] for line in again.stdout.strip().splitlines()] == ["Kept"] * 7 + [
        "Give"
    ]
    assert "Updated DocType Okayed Receipt." in changed.stdout
    assert erp.admin_key not in again.output
    assert [path.name for path in tmp_path.iterdir()] == ["okayed.toml"]
    assert {finding.level for finding in await harness.target.diagnose()} == {"ok"}


async def test_set_up_names_the_cure_for_a_weak_key(erp, tmp_path):
    refused = await set_up(erp, tmp_path, erp.keys[BUYER], server_script=False)

    assert refused.exit_code == 1 and "System Manager, and run this again" in refused.stderr


async def test_doctor_notices_a_missing_script_and_a_wrong_currency(erp):
    await erp.ask("delete", doctype="Server Script", name="Okayed Commit")

    findings = await (await erp.open(currency="EUR")).target.diagnose()

    company, script = (finding for finding in findings if finding.level == "error")
    assert "EUR" in company.text and script.cure == "Run `okayed setup erpnext`."
