"""Undo sees what depends on a document, and a site's workflow is never skipped."""

import pytest

from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.write import Stale
from tests.support.erpnext import ACCOUNTS, BUYER, COMPANY, MANAGER, day
from tests.support.erpnext_double import INVOICE, ORDER


async def plan(harness, number, made=None):
    return await harness.target.reader(MANAGER).plan_undo(number, made)


async def undo(harness, number):
    intent = await plan(harness, number)
    return await harness.approved_change(intent.operation, intent.arguments)


async def billed(harness, order, *, submit=True):
    made = (await harness.carry_out("supplier_invoice", harness.bill(order=order))).document
    if submit:
        await harness.erp.change(INVOICE, made.number, docstatus=1)
    return made.number


async def payment_of(erp, doctype, name):
    maker = "erpnext.accounts.doctype.payment_entry.payment_entry.get_payment_entry"
    return await erp.ask(maker, dt=doctype, dn=name, bank_account="Cash - AT")


async def test_a_chain_is_undone_in_order_drafts_included(erp, harness):
    order = await erp.order(10)
    receipt = await erp.receive(order, 10)
    posted, draft = await billed(harness, order), await billed(harness, order, submit=False)

    approved_change = await undo(harness, order)
    done = await harness.writer.commit(approved_change)

    assert approved_change.proposal.preview.undoes == (draft, posted, receipt, order)
    assert (done.document.number, done.document.state) == (order, "cancelled")
    assert await harness.snapshot() == ([], 0)


async def test_each_step_needs_the_approvers_own_right(erp, harness):
    order = await erp.order(10)
    invoice, before = await billed(harness, order), await harness.snapshot()

    refusal = await harness.writer.commit(
        await harness.approved_change("cancel_order", {"order": order}, BUYER)
    )

    assert refusal == Refusal(f"You can't cancel {invoice} in ERPNext.", Cause.FORBIDDEN)
    assert await harness.snapshot() == before


async def test_a_part_delivered_order_is_offered_for_closing(erp, harness):
    order = await erp.order(10)
    receipt = await erp.receive(order, 4)

    intent = await plan(harness, order)
    await harness.writer.commit(await undo(harness, receipt))

    assert intent.operation == "close_order"
    assert f"48 of its 120 pieces arrived on {receipt}" in intent.grounds.summary
    assert (await plan(harness, order)).operation == "cancel_order"


async def test_a_payment_stops_the_undo(erp, harness):
    order = await erp.order(10)
    invoice = await billed(harness, order)
    approved_change = await undo(harness, order)
    await erp.post(**await payment_of(erp, INVOICE, invoice))
    before = await harness.snapshot()

    refusal = await harness.writer.commit(approved_change)

    assert (
        refusal.reason == f"{order} can't be undone: invoice {invoice} has been paid or credited."
    )
    assert await harness.snapshot() == before


@pytest.mark.parametrize("kind", ["payment", "advance", "journal", "credit note"])
async def test_a_draft_that_names_a_document_stops_its_undo(erp, harness, kind):
    order = await erp.order(10)
    invoice = await billed(harness, order)
    approved_change = await undo(harness, order)
    owed = {"account": "Creditors - AT", "party_type": "Supplier", "party": erp.dairy}
    owed |= {"reference_type": INVOICE, "reference_name": invoice, "debit_in_account_currency": 9}
    accounts = [owed, {"account": "Cash - AT", "credit_in_account_currency": 9}]
    returned = {"item_code": erp.oat, "qty": -1, "uom": "Box", "conversion_factor": 12, "rate": 30}
    credit = {"supplier": erp.dairy, "is_return": 1, "return_against": invoice, "items": [returned]}
    draft = {
        "payment": await payment_of(erp, INVOICE, invoice),
        "advance": await payment_of(erp, ORDER, order),
        "journal": {"doctype": "Journal Entry", "posting_date": day(0), "accounts": accounts},
        "credit note": {"doctype": INVOICE, "currency": "GBP", **credit},
    }[kind]
    await erp.insert(**draft | {"company": COMPANY})
    before, cancel = await harness.snapshot(), harness.target.operations["cancel_order"]

    rehearsed = await harness.writer.rehearse(MANAGER, cancel, approved_change.proposal.preview)
    refusal = await harness.writer.commit(approved_change)

    assert refusal == rehearsed and f"A draft {draft['doctype']} that is not" in refusal.reason
    assert await harness.snapshot() == before


async def test_a_payment_made_at_the_last_moment_stops_the_undo(erp, harness):
    invoice = await billed(harness, await erp.order(10))
    approved_change, payment = await undo(harness, invoice), await payment_of(erp, INVOICE, invoice)
    erp.line.delay("okayed_commit", lambda: erp.post(**payment))

    refusal = await harness.writer.commit(approved_change)

    assert "has been paid or credited" in refusal.reason
    assert (await erp.get(INVOICE, invoice))["docstatus"] == 1


@pytest.mark.parametrize("site", ["double"])
async def test_planning_an_undo_takes_no_more_requests_for_more_dependants(erp, harness):
    requests = []
    for deliveries in (1, 12):
        order = await erp.order(deliveries)
        for _ in range(deliveries):
            await erp.receive(order, 1)
        erp.line.methods.clear()
        preview = await harness.preview("cancel_order", {"order": order})
        assert len(preview.undoes) == deliveries + 1
        requests.append(len(erp.line.methods))

    assert requests[0] == requests[1]


async def test_stock_that_was_used_stops_the_undo(erp, harness):
    receipt = await erp.receive(await erp.order(10), 4)
    await erp.sell(10)

    refusal = await plan(harness, receipt)

    assert refusal.reason.endswith(
        f"48 of {erp.oat} came into Stores - AT, which has only 38 left."
    )


async def test_a_draft_made_at_the_last_moment_is_not_left_stranded(erp, harness):
    order = await erp.order(10)
    approved_change = await undo(harness, order)
    erp.line.delay("okayed_commit", lambda: erp.receive(order, 1, submit=False))

    stale = await harness.writer.commit(approved_change)

    assert len(stale.current.undoes) == 2
    assert (await erp.get(ORDER, order))["docstatus"] == 1


@pytest.mark.parametrize("scripted", [True, False], ids=["script", "stock"])
async def test_a_reused_number_is_not_mistaken_for_the_draft(erp, harness):
    made = (await harness.carry_out("purchase_order", harness.ordering())).document
    approved_change = await undo(harness, made.number)
    await erp.ask("delete", doctype=ORDER, name=made.number)
    assert await erp.order(submit=False) == made.number

    assert "another document has its number" in (await plan(harness, made.number, made)).reason
    assert isinstance(await harness.writer.commit(approved_change), Stale)
    assert len(await erp.documents()) == 1


async def test_an_accounts_user_may_book_a_draft_but_not_delete_it(erp, harness):
    made = (await harness.carry_out("supplier_invoice", harness.bill())).document
    approved_change = await harness.approved_change(
        "cancel_invoice", {"invoice": made.number}, ACCOUNTS
    )

    assert (await harness.writer.commit(approved_change)).cause is Cause.FORBIDDEN
    assert len(await erp.documents()) == 1


@pytest.mark.parametrize("scripted", [False])
async def test_without_the_script_only_drafts_are_offered_and_doctor_says_why(erp, harness):
    refusal = await plan(harness, await erp.order())

    assert "undoes only drafts" in refusal.reason
    assert not {"submit_order", "post_receipt", "close_order"} & harness.target.operations.keys()
    (warning,) = [f for f in await harness.target.diagnose() if f.level != "ok"]
    assert "can't audit submitting" in warning.text


@pytest.fixture
async def workflow(erp):
    states = {"Draft": 0, "Awaiting Finance": 0, "Rejected": 1, "Approved": 1, "Withdrawn": 2}
    steps = [
        ("Draft", "Review", "Awaiting Finance", "Purchase User", 1),
        ("Awaiting Finance", "Reject", "Rejected", "Purchase Manager", 1),
        ("Awaiting Finance", "Approve", "Approved", "Purchase Manager", 0),
        ("Approved", "Withdraw", "Withdrawn", "Purchase Manager", 1),
    ]
    for state in states:
        await erp.ensure("Workflow State", state, workflow_state_name=state)
    await erp.ensure("Workflow Action Master", "Withdraw", workflow_action_name="Withdraw")
    keys = ("state", "action", "next_state", "allowed", "allow_self_approval")
    await erp.for_this_test(
        "Workflow",
        workflow_name=f"Buying {erp.tag}",
        document_type=ORDER,
        is_active=1,
        send_email_alert=0,
        workflow_state_field="workflow_state",
        states=[{"state": s, "doc_status": str(n), "allow_edit": "All"} for s, n in states.items()],
        transitions=[dict(zip(keys, step, strict=True)) for step in steps],
    )
    # Deleting a workflow that is still active leaves it in Frappe's cache.
    erp.cleanup.push_async_callback(erp.change, "Workflow", f"Buying {erp.tag}", is_active=0)


async def test_submitting_takes_the_workflows_step_and_reports_its_state(erp, harness, workflow):
    order = {"order": await erp.order(submit=False)}

    sent = await harness.writer.commit(await harness.approved_change("submit_order", order, BUYER))
    skipped = await harness.writer.commit(
        await harness.approved_change("submit_order", order, BUYER)
    )
    waiting = await erp.get(ORDER, order["order"])
    approved = await harness.carry_out("submit_order", order)
    withdrawn = await harness.writer.commit(await undo(harness, order["order"]))

    assert (sent.document.state, waiting["docstatus"]) == ("awaiting finance", 0)
    assert skipped.cause is Cause.FORBIDDEN and "Purchase Manager" in skipped.reason
    assert (approved.document.state, withdrawn.document.state) == ("approved", "withdrawn")
    assert await erp.documents() == []


async def test_the_workflows_ban_on_self_approval_holds(erp, harness, workflow):
    made = (await harness.carry_out("purchase_order", harness.ordering())).document
    order, submit = {"order": made.number}, harness.target.operations["submit_order"]
    await harness.carry_out("submit_order", order)

    preview = await harness.preview("submit_order", order)

    assert (await harness.writer.check(MANAGER, submit, preview)).cause is Cause.FORBIDDEN


@pytest.mark.parametrize("event", ["submitted", "deleted"])
async def test_a_card_overtaken_by_events_can_still_be_closed(erp, harness, event):
    order, submit = await erp.order(submit=False), harness.target.operations["submit_order"]
    approved_change = await harness.approved_change("submit_order", {"order": order})
    if event == "submitted":
        await erp.change(ORDER, order, docstatus=1)
    else:
        await erp.ask("delete", doctype=ORDER, name=order)
    check, preview = harness.writer.check, approved_change.proposal.preview

    assert await check(BUYER, submit, preview) is None
    assert (await check(ACCOUNTS, submit, preview)).cause is Cause.FORBIDDEN
    assert (await harness.writer.commit(approved_change)).cause is Cause.INVALID
    assert await erp.audit_rows(approved_change.proposal.id) == []


async def test_a_missing_script_leaves_the_card_live(erp, harness):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    await erp.ask("delete", doctype="Server Script", name="Okayed Commit")

    assert (await harness.writer.commit(approved_change)).cause is Cause.UNAVAILABLE
    assert await erp.documents() == []
