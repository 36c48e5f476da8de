"""A bad network never makes a second document, and never a false "nothing changed"."""

import json
from dataclasses import replace

import pytest
from aiohttp import web

from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.write import Receipt
from tests.support.erpnext import MANAGER, served
from tests.support.erpnext_double import ORDER

pytestmark = pytest.mark.parametrize("scripted", [True, False], ids=["script", "stock"])


@pytest.fixture
def write(scripted):
    return "okayed_commit" if scripted else "insert_many"


@pytest.fixture
async def approved_change(harness):
    return await harness.approved_change("purchase_order", harness.ordering())


async def test_a_lost_reply_is_settled_by_a_new_process(erp, harness, approved_change, write):
    erp.line.lose_reply(write)
    with pytest.raises(TargetUnreachable):
        await harness.writer.commit(approved_change)
    restarted = (await erp.open()).writer
    listed = [
        r async for r in restarted.receipts(MANAGER) if r.proposal_id == approved_change.proposal.id
    ]

    receipt = await restarted.commit(approved_change)

    assert listed == [receipt] and receipt.record == approved_change.record
    assert [name for _, name, *_ in await erp.documents()] == [receipt.document.number]


@pytest.mark.parametrize("method", ["get_logged_user", "get_list"])
async def test_a_fault_is_not_taken_for_having_no_receipts(erp, harness, method):
    erp.line.answer(method, 500, text='{"exc_type": "QueryTimeoutError"}')

    with pytest.raises(TargetUnreachable):
        await anext(harness.writer.receipts(MANAGER))


async def test_a_slow_first_attempt_and_its_resend_write_once(erp, harness, approved_change, write):
    resent = []

    async def resend():
        resent.append(await harness.writer.commit(approved_change))

    erp.line.delay(write, resend)

    assert [await harness.writer.commit(approved_change)] == resent
    assert len(await erp.documents()) == 1


async def test_an_attempt_that_lands_meanwhile_is_not_called_stale(erp, harness, approved_change):
    async def after_the_look_for_a_receipt(request, forward):
        nothing_yet = await forward()
        await harness.writer.commit(approved_change)
        return nothing_yet

    erp.line.faults["get_list"] = after_the_look_for_a_receipt

    assert isinstance(await harness.writer.commit(approved_change), Receipt)
    assert len(await erp.documents()) == 1


@pytest.mark.parametrize("status", [500, 502, 504])
async def test_a_proxys_error_page_is_no_answer(erp, harness, approved_change, write, status):
    erp.line.answer(write, status, text="<h1>Sorry</h1>")

    with pytest.raises(TargetUnreachable):
        await harness.writer.commit(approved_change)


async def test_a_busy_site_leaves_the_card_live(erp, harness, approved_change, write):
    erp.line.answer(write, 429)

    assert (await harness.writer.commit(approved_change)).cause is Cause.UNAVAILABLE
    assert await erp.documents() == []


async def test_a_site_that_is_down_is_known_to_have_written_nothing(erp, approved_change):
    async with served(erp.line.handle) as closed:
        pass
    harness = await erp.open(url=closed)

    assert (await harness.writer.commit(approved_change)).cause is Cause.UNAVAILABLE
    with pytest.raises(TargetUnreachable):
        await harness.target.reader(MANAGER).schema()
    assert "error" in [finding.level for finding in await harness.target.diagnose()]


async def test_a_redirect_is_not_followed(erp, harness, approved_change):
    visits = []

    async def elsewhere(request):
        visits.append(request)
        return web.Response()

    async with served(elsewhere) as url:
        erp.line.answer("get_logged_user", 307, headers={"Location": f"{url}/api/method/x"})
        refusal = await harness.writer.commit(approved_change)

    assert (refusal.cause, visits) == (Cause.UNAVAILABLE, [])


async def test_a_delete_whose_reply_was_lost_spares_the_next_draft(
    erp, harness, approved_change, scripted
):
    number = (await harness.writer.commit(approved_change)).document.number
    undo = await harness.approved_change("cancel_order", {"order": number})
    erp.line.lose_reply("okayed_commit" if scripted else "delete")
    with pytest.raises(TargetUnreachable):
        await harness.writer.commit(undo)
    assert await erp.order(submit=False) == number

    receipt = await harness.writer.commit(undo)

    assert (receipt.document.number, receipt.document.state) == (number, "deleted")
    assert [(kind, name) for kind, name, *_ in await erp.documents()] == [(ORDER, number)]


async def test_a_refused_delete_is_not_reported_as_done(erp, harness, approved_change, scripted):
    number = (await harness.writer.commit(approved_change)).document.number
    undo = await harness.approved_change("cancel_order", {"order": number})
    linked = json.dumps({"exc_type": "LinkExistsError", "_error_message": "It is <b>linked</b>"})
    erp.line.answer("okayed_commit" if scripted else "delete", 417, text=linked)

    refusal = await harness.writer.commit(undo)

    assert (refusal.reason, refusal.cause) == ("ERPNext says: It is linked.", Cause.INVALID)
    assert undo.proposal.id not in [r.proposal_id async for r in harness.writer.receipts(MANAGER)]
    assert len(await erp.documents()) == 1


async def test_nobody_may_alter_a_receipt(erp, harness, approved_change, scripted):
    await harness.writer.commit(approved_change)
    row = {"doctype": "Okayed Receipt", "name": approved_change.proposal.id}
    attempts = {"save": {"doc": await erp.get(**row) | {"record": "{}"}}, "delete": row}
    if scripted:
        attempts["insert"] = {"doc": {"doctype": "Okayed Receipt", "proposal": erp.tag}}
    erp.admin_key, kept = erp.keys[MANAGER], erp.admin_key

    for method, arguments in attempts.items():
        with pytest.raises(AssertionError, match="PermissionError"):
            await erp.ask(method, **arguments)

    erp.admin_key = kept
    assert (await erp.get(**row))["record"] == approved_change.record


async def test_a_delete_that_fails_after_committing_is_not_reported_as_refused(
    erp, harness, approved_change, scripted
):
    number = (await harness.writer.commit(approved_change)).document.number
    undo = await harness.approved_change("cancel_order", {"order": number})

    async def fail_afterwards(request, forward):
        await forward()
        return web.json_response({"exc_type": "ConnectionError"}, status=500)

    erp.line.faults["okayed_commit" if scripted else "delete"] = fail_afterwards

    assert (await harness.writer.commit(undo)).document.state == "deleted"
    assert await erp.documents() == []


@pytest.mark.parametrize("fault", [(429, ""), (500, '{"exc_type": "QueryTimeoutError"}')])
async def test_a_delete_that_never_happened_is_settled(
    erp, harness, approved_change, scripted, fault
):
    number = (await harness.writer.commit(approved_change)).document.number
    undo = await harness.approved_change("cancel_order", {"order": number})
    erp.line.answer("okayed_commit" if scripted else "delete", fault[0], text=fault[1])

    assert isinstance(await harness.writer.commit(undo), Refusal)
    assert len(await erp.documents()) == 1


async def test_a_file_too_large_for_the_site_does_not_hide_the_draft(erp, harness):
    scan = Original("bill.txt", "text/plain", b"A bill")
    approved_change = replace(
        await harness.approved_change("supplier_invoice", harness.bill()), originals=[scan]
    )
    erp.line.answer("attach_file", 413, text="<h1>Request Entity Too Large</h1>")

    receipt = await harness.writer.commit(approved_change)

    assert [name for _, name, *_ in await erp.documents()] == [receipt.document.number]
