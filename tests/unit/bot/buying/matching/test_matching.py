"""Matching and comparing, on readings written by hand."""

import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from pydantic_core import to_json

from okayed.bot.buying.invoices.content import Adjustment, Doubt, Kind, Method, PrintedLine
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.buying.matching import drafting
from okayed.bot.buying.matching.bills import compare_bill
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.deliveries import compare_delivery
from okayed.bot.buying.matching.names import ItemFinder, find_supplier, plain
from okayed.bot.buying.model.billing.allotting import match_bill
from okayed.bot.buying.model.records import (
    CatalogueNames,
    GoodsReceipt,
    Item,
    OpenOrder,
    OrderLine,
    SupplierDocuments,
    SupplierInvoice,
)
from okayed.bot.domain.refusals import Refusal

DAY, DAIRY = datetime.date(2026, 3, 17), "Northfield Dairy"
NAMES = {"OAT": "Oat milk", "CHOC": "Oat milk chocolate", "BUT": "Salted butter 250 g", "7": "Tea"}
ITEMS = [Item(*pair) for pair in NAMES.items()]
FINDER = ItemFinder(ITEMS, {})
DIRECTORY = CatalogueNames("GBP", ITEMS, [DAIRY], ())


def line(description, quantity, price=None, code=None):
    price = price and Decimal(price)
    return PrintedLine(description, Decimal(quantity), price, price and price * quantity, code)


def captured(*lines, kind=Kind.INVOICE, **fields):
    total = sum(each.amount or 0 for each in lines)
    heading = {"supplier": DAIRY, "number": "1", "date": DAY, "currency": "GBP", "total": total}
    reading = Reading(kind=kind, lines=lines, sources=(Method.PDF_TEXT,), **heading | fields)
    return Captured("scan.pdf", "digest", reading)


def order(number="PO-0001", sku="OAT", quantity=48, received=48, invoiced=0):
    ordered = OrderLine(sku, NAMES[sku], quantity, received, Decimal("1.30"), invoiced)
    return OpenOrder(number, DAIRY, False, DAY, None, (ordered,))


def drafted(document, *orders):
    return drafting.arguments_for(document, DAIRY, SupplierDocuments(list(orders), [], ()), FINDER)


def compared(document, against):
    invoice = SupplierInvoice.model_validate_json(to_json(drafted(document, against)))
    assert sum(each.amount for each in invoice.lines) + invoice.tax == invoice.total
    return compare_bill(document, match_bill(invoice, [against]).bill, [against], NAMES)


def test_a_number_is_the_same_however_it_is_padded_or_punctuated():
    assert plain("003411") == plain("3411") != plain("34110")
    assert plain("INV-007") == plain("inv 7") != plain("CN-7")


@pytest.mark.parametrize(
    ("printed", "found"),
    [
        ("NORTHFIELD DAIRY LTD.", DAIRY),
        ("Northfie1d Dairy", None),
        ("Northfeld Dairy", DAIRY),
        ("Southfield Dairy", None),
        ("Cafe Muller GmbH", "Café Müller"),
        ("Acme", None),
        ("Acme Ltd", "Acme Ltd"),
        ("", None),
    ],
)
def test_a_supplier_is_found_only_when_one_fits(printed, found):
    assert find_supplier(printed, [DAIRY, "Café Müller", "Acme Ltd", "Acme Inc"], {}) == found


@pytest.mark.parametrize(
    ("description", "code", "ordered", "sku"),
    [
        ("OAT MILK, barista 1L", None, (), "OAT"),
        ("Oat milk chocolates", None, ("OAT",), "CHOC"),
        ("Goat milk", None, ("OAT",), None),
        ("Salted butter 500 g", None, ("BUT",), None),
        ("Salted butter", None, ("BUT",), "BUT"),
        ("Salted butter", None, (), None),
        ("Haferdrink", "oat", ("OAT",), "OAT"),
        ("Drain cleaner", "7", (), None),
    ],
)
def test_an_item_is_found_by_code_or_whole_words(description, code, ordered, sku):
    assert FINDER.find(PrintedLine(description, code=code), ordered) == sku


def test_a_confirmed_match_wins_while_its_item_exists():
    finder = ItemFinder(ITEMS, {"code nd 1": "BUT", "code nd 2": "GONE"})

    assert finder.find(PrintedLine("Oat milk", code="ND-01")) == "BUT"
    assert finder.find(PrintedLine("Oat milk", code="ND-02")) == "OAT"


@pytest.mark.parametrize(
    ("named", "chosen"),
    [
        (["po 2"], "PO-0002"),
        (["0001"], "PO-0001"),
        (["1", "PO-2", "PO-0001"], "PO-0001, PO-0002"),
        (["PO-9"], None),
    ],
)
def test_the_orders_are_those_that_the_document_names(named, chosen):
    document = captured(line("Oat milk", 48, "1.30"), order=named[0], other_orders=named[1:])

    assert drafted(document, order(), order("PO-0002", quantity=12))["order"] == chosen


@pytest.mark.parametrize(
    ("lines", "against", "differs"),
    [
        ([(48, "1.30")], order(), False),
        ([(24, "1.30"), (24, "1.30")], order(), False),
        ([(24, "1.30")], order(invoiced=24), False),
        ([(48, "1.25")], order(), True),
        ([(48, "1.30")], order(received=36), True),
        ([(48, "1.30")], order(invoiced=12), True),
        ([(48, "1.30")], order(sku="BUT"), True),
    ],
)
def test_differences_from_the_order_come_first(lines, against, differs):
    document = captured(*(line("Oat milk", *each) for each in lines), order="PO-0001")

    assert compared(document, against).grid.rows[0][0] == ("≠ Oat milk" if differs else "Total")


def test_included_tax_and_a_credit_are_not_taken_for_differences():
    gross = captured(line("Oat milk", 48, "1.56"), tax=Decimal("12.48"))
    credit = captured(line("Oat milk", -6, "1.30"), kind=Kind.CREDIT_NOTE, order="PO-0001")

    assert compared(credit, order(invoiced=48)).grid.rows[0][0] == "Total"
    assert ("Oat milk", "48 × £1.56", "48 × £1.30", "48 × £1.30") in compared(gross, order()).same


@pytest.mark.parametrize(
    ("document", "amount"),
    [
        (captured(total=Decimal(9)), "£9.00"),
        (captured(line("Oat milk", 2), total=Decimal(9)), "£9.00"),
        (
            captured(line("Tea", 2, "5"), adjustments=(Adjustment("Freight", Decimal(3)),)),
            "-£3.00",
        ),
    ],
)
def test_what_no_line_explains_is_named_and_blocks(document, amount):
    blockers = compared(document, order()).blockers

    assert blockers == [f"No line of the document explains {amount} of its total."]


def test_what_was_not_read_is_asked_for_and_the_answer_is_checked():
    doubts = (Doubt("number", "The number could not be read."),)
    document = captured(line("Tea", 2, "5"), number=None, date=None, total=None, doubts=doubts)
    typed = {"number": "77", "date": "2026-03-17", "total": "10.00"}

    def gap(**values):
        return drafting.heading_question(drafting.answered(document, values), DAIRY, DIRECTORY)

    assert [each.name for each in gap().inputs] == ["number", "date", "total"]
    assert gap(**typed | {"date": "17/3"}).text.startswith("Invoice date must be a real date")
    assert gap(**typed | {"total": "£5"}).text.startswith("Total must be written like 1234.56")
    assert [each.value for each in gap(**typed | {"total": "NaN"}).inputs] == [
        "77",
        str(DAY),
        "NaN",
    ]
    assert gap(**typed) is None
    complete = drafting.answered(document, typed)
    assert (drafted(complete)["number"], drafted(complete)["total"]) == ("77", "10.00")
    assert complete.blockers == ()
    assert Captured.behind(complete.record()) == complete


def test_a_delivery_that_fits_no_one_order_is_asked_about():
    note = captured(line("Oat milk", 5), kind=Kind.DELIVERY_NOTE)
    orders = order(received=0), order("PO-0002", received=0)

    assert drafted(note, *orders).text == "Which order is it for: PO-0001 or PO-0002?"
    assert drafted(replace(note, answers={"order": "2"}), *orders)["order"] == "PO-0002"
    assert isinstance(drafted(note, order()), Refusal)


def test_a_delivered_line_is_matched_by_its_quantity_only_when_someone_has_edited_it():
    note = captured(line("Haferdrink", 48, code="H1"), kind=Kind.DELIVERY_NOTE, order="PO-0001")
    receipt = GoodsReceipt(order="PO-0001", items=[{"sku": "OAT", "quantity": 48}], reference="1")

    before, after = (
        compare_delivery(note, receipt, order(received=0), supplier=DAIRY, items=FINDER, edited=e)
        for e in (False, True)
    )

    assert (len(before.blockers), before.matches) == (2, {})
    assert (after.blockers, after.matches) == ([], {"code h 1": "OAT"})
