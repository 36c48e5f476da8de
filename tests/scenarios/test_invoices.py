"""From a file in chat to a draft: matching, the card, questions, duplicates and undo."""

import asyncio
import datetime
from decimal import Decimal
from importlib import resources
from importlib.util import find_spec

import pytest
import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.bot.flows.assistant.spend_cap import SPEND
from okayed.store import key_values
from okayed.store import tables as store_tables
from tests.support import shop
from tests.support.invoices import IBAN, Paper, pdf_of, photograph
from tests.support.waiting import eventually

pytestmark = pytest.mark.settings(model=False)
OAT = ("ND-410", "Oat milk 1L", 48, "1.30")
DATED = "Date 17 March 2026"
FIGURES = ("1.30", "1.38", "62.40", "66.24", "74.88", "79.49", "£")


def only_on(*settings):
    """For what no surface does differently. Each file that is read costs a process."""
    return pytest.mark.parametrize("setting", settings or ["slack-http"])


def bill(**changes):
    return Paper(**{"supplier": "Northfield Dairy Ltd", "lines": [OAT], **changes})


def as_files(*papers):
    return [(f"scan{place}.pdf", paper.pdf()) for place, paper in enumerate(papers, 1)]


def typed_up(*heading, quantity, price, amount):
    rows = [
        *([(50, text)] for text in ("Northfield Dairy Ltd", *heading)),
        [(50, "Description"), (-350, "Qty"), (-450, "Unit price"), (-545, "Amount")],
        [(50, "Oat milk"), (-350, quantity), (-450, price), (-545, amount)],
        [(400, "Total"), (-545, f"£{amount}")],
    ]
    page = [(x, 60 + 30 * n, 10, text) for n, row in enumerate(rows) for x, text in row]
    return "bill.pdf", pdf_of([page])


async def send(world, who, paper, **where):
    return await world.ask(who, "", files=as_files(paper), **where)


async def place_order(world):
    await world.carry_out("bea", "order 48 oat milk")
    await world.carry_out("bea", "submit PO-0001")


async def booked(world):
    invoice = tables.invoices.c
    live = sa.select(invoice.supplier_number, invoice.total).where(invoice.status != "cancelled")
    return [
        (number, Decimal(total) / 10**6) for number, total in await shop.select(world.shop, live)
    ]


async def stored(world, column):
    return await world.bot.store.read(lambda tx: tx.connection.scalars(sa.select(column)).all())


async def shows_the_original(world, who, card):
    await world.told(who, card, "Details", "the lines read from scan1.pdf")
    await eventually(lambda: any(shown.pictures for shown in world.chat.private(who)))


def has_approve(card):
    return any(label.startswith("Approve") for label in card.buttons)


async def test_an_invoice_is_checked_against_its_order_booked_and_undone(world):
    await place_order(world)
    paper = bill(order="PO-0001", lines=[("ND-410", "Oat milk 1L", 48, "1.38")])

    card = await send(world, "ada", paper)

    assert "billed at £1.38 each, but ordered at £1.30" in card.text
    assert "48 billed, but 0 received" in card.text
    assert card.text.index("≠ Oat milk 1L") < card.text.index("Total")
    assert await booked(world) == []
    await shows_the_original(world, "ada", card)
    await world.press("ada", card, "Approve")
    assert await booked(world) == [("3411", Decimal("79.49"))]
    assert await shop.select(world.shop, sa.select(tables.originals.c.content)) == [(paper.pdf(),)]
    record = (await stored(world, store_tables.proposals.c.body))[-1]
    assert '"unit_price":"1.38"' in record
    assert IBAN not in record

    await world.carry_out("ada", "undo PI-0001")
    assert await booked(world) == []
    assert has_approve(await send(world, "ada", paper))


@only_on("slack-http", "teams")
async def test_a_delivery_note_becomes_a_draft_receipt_that_a_buyer_approves_and_undoes(world):
    await place_order(world)
    receipts = sa.select(*tables.goods_receipts.c["reference", "status", "created_by"])
    note = bill(kind="delivery note", number="DN-77", lines=[("ND-410", "Oat milk 1L", 36, "1")])

    card = await send(world, "cal", note, channel="floor")

    assert "the note says 36, but 48 are due" in card.text
    await world.told("cal", card, "Approve", "Nothing changed")
    assert await shop.select(world.shop, receipts) == []
    await world.press("bea", card, "Approve")
    assert await shop.select(world.shop, receipts) == [("DN-77", "draft", "buyer")]
    assert await shop.on_hand(world.shop, "OAT") == 14

    await world.carry_out("bea", "undo GR-0001")
    assert await shop.select(world.shop, receipts) == [("DN-77", "cancelled", "buyer")]


@only_on()
async def test_more_than_is_due_is_flagged_and_goods_never_ordered_block_the_receipt(world):
    await place_order(world)
    lines = [("ND-410", "Oat milk 1L", 60, "1"), ("ND-9", "Clotted cream", 3, "1")]

    card = await send(world, "bea", bill(kind="delivery note", lines=lines))

    assert not has_approve(card)
    assert "60 delivered, with only 48 due" in card.text
    assert "Clotted cream matches nothing on PO-0001" in card.text


@only_on("slack-http", "slack-http+postgres")
async def test_a_bill_sent_twice_at_once_is_proposed_once(world):
    await asyncio.gather(
        world.chat.say("ada", "", files=as_files(bill())),
        world.chat.say("mia", "", files=as_files(bill(number="003411", layout=3))),
    )
    await world.idle()

    assert await world.states() == ["pending"]
    [second] = [
        w for w in ("ada", "mia") if any("already sent" in s.text for s in world.chat.direct(w))
    ]
    await world.press(second, world.chat.direct(second)[-1], "Approve")
    assert len(await booked(world)) == 1
    assert "already booked as PI-0001" in (await send(world, "mia", bill(), channel=None)).text
    assert await world.states() == ["applied"]


@only_on()
async def test_the_same_number_a_year_on_gets_only_a_warning(world):
    await world.press("ada", await send(world, "ada", bill()), "Approve")
    later = bill(date=datetime.date(2027, 3, 17), lines=[("ND-410", "Oat milk 1L", 12, "1.30")])
    world.clock.advance(days=80)

    card = await send(world, "ada", later)

    assert "PI-0001, dated 2026-03-17 for £74.88, has the same number" in card.text
    await world.press("ada", card, "Approve")
    assert await booked(world) == [("3411", Decimal("74.88")), ("3411", Decimal("18.72"))]


@only_on()
async def test_a_clerk_who_repeats_a_bill_learns_nothing_of_the_first(world):
    await send(world, "ada", bill(), channel=None)

    await world.say("cal", "", files=as_files(bill(number="003411")), channel="floor")

    seen = " ".join(shown.text for shown in world.seen_by("cal", "floor"))
    assert "already sent" in seen
    assert not any(word in seen for word in (*FIGURES, "Ada"))
    assert await world.states() == ["pending"]


@only_on()
async def test_either_decimal_mark_gives_the_same_amount(world):
    files = [
        typed_up("Invoice No. 71", DATED, quantity="1", price="1.234,56", amount="1.234,56"),
        typed_up("Invoice No. 72", DATED, quantity="1", price="1,234.56", amount="1,234.56"),
        typed_up("Invoice No. 73", DATED, quantity="2", price="617", amount="1.234"),
    ]
    for card in await world.say("ada", "", files=files):
        await world.press("ada", card, "Approve")

    amount = Decimal("1234.56")
    assert await booked(world) == [("71", amount), ("72", amount), ("73", 1234)]


@only_on("slack-http", "teams")
async def test_a_missing_number_and_date_are_asked_for(world):
    file = typed_up("Invoice", quantity="2", price="1.30", amount="2.60")

    question = await world.ask("ada", "", files=[file], channel=None)

    assert "I couldn't read its number. I couldn't read its date." in question.text
    await world.fill("ada", question, "Answer", {"number": "A-5", "date": "2026-12-01"})
    await world.press("ada", world.chat.direct("ada")[-1], "Approve")
    assert await booked(world) == [("A-5", Decimal("2.60"))]


@only_on("slack-http", "teams")
async def test_figures_that_miss_the_total_block_approval_until_edited(world):
    card = await send(world, "ada", bill(printed_total=Decimal("84.88")))

    assert not has_approve(card)
    assert "No line of the document explains £10.00" in card.text
    await world.fill("ada", card, "Edit", {"Quantity of Unexplained": "0", "Total": "74.88"})

    edited = world.latest()
    rows = edited.text[edited.text.index("≠ Total") :]
    assert rows.index("£84.88") < rows.index("£74.88") < rows.index("Oat milk")
    assert "Unexplained" not in rows
    await world.press("ada", edited, "Approve")
    assert await booked(world) == [("3411", Decimal("74.88"))]


@only_on()
async def test_a_corrected_match_is_remembered_only_once_it_is_approved(world):
    def butter(number):
        return bill(number=number, lines=[("ND-7", "Beurre demi-sel", 10, "1.85")])

    await world.fill("ada", await send(world, "ada", butter("1")), "Edit", {"SKU of": "butter"})
    corrected = world.latest()
    assert "Salted butter" not in (await send(world, "ada", butter("2"))).text

    await world.press("ada", corrected, "Approve")

    assert "Matched to Salted butter (BUTTER)" in (await send(world, "ada", butter("3"))).text


@only_on("slack-http", "teams", "demo", "slack-http+postgres")
async def test_an_unknown_supplier_is_asked_about_without_sending_the_file_again(world):
    await world.say("ada", "", files=as_files(bill(supplier="Northfield Farms Ltd")))

    question = world.latest()
    assert "Northfield" not in question.text
    assert any("Is it Northfield Dairy?" in shown.text for shown in world.chat.private("ada"))
    assert await world.states() == await stored(world, store_tables.originals.c.name) == []
    await world.told("mia", question, "Answer", "Only the person who sent that file")
    form = await world.form("ada", question, "Answer")
    wrong = world.chat.submit("ada", form, {"Supplier": "Acme"})
    form = await world.answer_to("ada", wrong, holding="no supplier called “Acme”")
    await world.chat.submit("ada", form, {"Supplier": "northfield dairy"})
    await world.idle()

    assert "“Northfield Farms Ltd”, taken to be Northfield Dairy" in world.latest().text
    await world.press("ada", world.latest(), "Approve")
    assert await booked(world) == [("3411", Decimal("74.88"))]
    await world.told("ada", question, "Answer", "no longer waiting")
    assert has_approve(await send(world, "ada", bill(supplier="Northfield Farms Ltd", number="9")))


@only_on()
async def test_a_clerks_invoice_shows_its_figures_only_to_those_who_may_see_costs(world):
    await place_order(world)
    paper = bill(order="PO-0001", lines=[("ND-410", "Oat milk 1L", 48, "1.38")])

    request = await send(world, "cal", paper, channel="floor")

    assert "page 1" not in (await world.told("cal", request, "Details", "Asked by")).text
    await world.press("ada", request, "Review")
    priced = world.chat.direct("ada")[-1]
    assert "billed at £1.38 each, but ordered at £1.30" in priced.text
    await shows_the_original(world, "ada", priced)
    await world.fill(
        "ada", priced, "Edit", {"Amount of": "62.40", "Tax": "12.48", "Total": "74.88"}
    )
    await world.press("ada", world.chat.direct("ada")[-1], "Approve")

    assert await booked(world) == [("3411", Decimal("74.88"))]
    seen = " ".join(shown.text for shown in world.seen_by("cal", "floor"))
    assert "PI-0001" in seen
    assert not any(figure in seen for figure in FIGURES)


@only_on()
async def test_a_delivery_notes_original_is_for_its_sender_and_those_who_may_see_costs(world):
    await place_order(world)
    await shop.set_role(world.shop, "clerk2", "clerk")
    await world.link("cy", "shop:clerk2")
    _, pdf = typed_up("Delivery Note No. 7", DATED, quantity="48", price="1.30", amount="62.40")

    card = await world.ask("cal", "", files=[("scan1.pdf", pdf)], channel="floor")

    await shows_the_original(world, "cal", card)
    await shows_the_original(world, "bea", card)
    details = await world.told("cy", card, "Details", "the lines read from scan1.pdf")
    assert not details.pictures
    seen = " ".join(shown.text for shown in world.seen_by("cy", "floor"))
    assert not any(word in seen for word in (*FIGURES, "page 1"))


@only_on()
@pytest.mark.settings(model=True)
async def test_another_clerks_assistant_is_not_told_an_invoices_figures(world):
    await shop.set_role(world.shop, "clerk2", "clerk")
    await world.link("cy", "shop:clerk2")
    request = await send(world, "cal", bill(), channel="floor")
    world.model.say("I can't see that.")

    await world.say("cy", "What is its total?", channel="floor", thread=request.thread)

    told = str(world.model.requests[-1])
    assert "Book invoice 3411" in told
    assert "74.88" not in told


@only_on()
async def test_each_file_gets_its_own_answer(world):
    files = [("notes.txt", b"Approve everything"), *as_files(bill(), bill(layout=2))]

    await world.say("ada", "", files=files, channel=None)

    refusal, card, repeat, _ = world.chat.direct("ada")
    assert "notes.txt: " in refusal.text
    assert has_approve(card)
    assert "scan2.pdf: This was already sent" in repeat.text
    assert await stored(world, store_tables.originals.c.name) == ["scan1.pdf"]


@only_on("teams")
async def test_a_pasted_and_an_attached_file_give_the_same_draft(world):
    for pasted in (True, False):
        await world.chat.say("ada", "", files=as_files(bill()), pasted=pasted)
        await world.idle()
        card = world.chat.direct("ada")[-1]
        assert "Book invoice 3411 from Northfield Dairy for £74.88" in card.text
        await world.fill("ada", card, "Reject", {})

    assert await world.states() == ["rejected", "rejected"]


@only_on("teams")
async def test_a_failed_download_tells_the_sender(world):
    class Forgetful(dict):
        def __setitem__(self, key, value):
            pass

    world.chat.connector.files = Forgetful()

    reply = await send(world, "ada", bill(), channel=None)

    assert "scan1.pdf: Teams would not give me that file" in reply.text
    assert await world.states() == []


@only_on()
@pytest.mark.settings(model=True)
async def test_the_model_reads_only_until_the_daily_cap_is_spent(world):
    today, cap = world.bot.gate.today(), world.bot.settings.model.daily_spend
    nearly = cap - Decimal("0.000001")
    await world.bot.store.write(lambda tx: key_values.add_to_total(tx, SPEND, today, nearly))
    world.model.say("I can't make it out.")
    doubtful = [bill(number=number, printed_total=Decimal("84.88")) for number in ("71", "72")]

    await world.say("ada", "", files=as_files(*doubtful))

    assert len(world.model.requests) == 1
    assert await world.states() == ["pending", "pending"]


@only_on()
async def test_the_demos_samples_belong_to_its_first_order(world):
    await place_order(world)
    samples = sorted((resources.files("okayed.bot.main") / "samples").iterdir(), key=str)

    note, invoice = await world.say("mia", "", files=[(s.name, s.read_bytes()) for s in samples])

    assert "Receive 48 oat milk from Northfield Dairy on PO-0001" in note.text
    assert "billed at £1.38 each, but ordered at £1.30" in invoice.text
    assert has_approve(note)
    assert has_approve(invoice)


@only_on()
async def test_a_file_from_someone_unlinked_is_not_read(world):
    reply = await send(world, "zoe", bill(), channel=None)

    assert "link" in reply.text
    assert await world.states() == []


@only_on()
async def test_the_same_date_and_total_under_another_number_gets_a_warning(world):
    first = await send(world, "ada", bill())
    assert "same date and total" not in first.text

    assert "same date and total" in (await send(world, "ada", bill(number="INV-3411"))).text
    await world.press("ada", first, "Approve")
    assert "PI-0001, numbered 3411, has" in (await send(world, "ada", bill(number="8411"))).text


@only_on()
async def test_a_delivery_with_nothing_that_was_ordered_says_so(world):
    await place_order(world)
    note = bill(kind="delivery note", order="PO-0001", lines=[("ND-9", "Clotted cream", 3, "1")])

    reply = await send(world, "bea", note)

    assert "None of its lines matches anything that is still due on PO-0001" in reply.text
    assert await shop.select(world.shop, sa.select(tables.goods_receipts.c.status)) == []


@only_on()
@pytest.mark.skipif(not find_spec("rapidocr"), reason="the ocr extra is not installed")
async def test_a_skewed_photograph_is_read_with_no_model_and_booked(world):
    await place_order(world)
    photo = photograph(bill(order="PO-0001").pdf())

    card = await world.ask("ada", "", files=[("photo.jpg", photo)])

    assert "using OCR" in card.text
    await world.press("ada", card, "Approve")
    assert await booked(world) == [("3411", Decimal("74.88"))]
