"""A document's heading, checked against the business's name, its suppliers and their bills."""

from datetime import date
from decimal import Decimal

import pytest

from okayed.bot.buying.invoices.content import Doubt, Kind, Method
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.heading import with_history_checked, with_names_checked
from okayed.bot.buying.model.records import BookedInvoice
from okayed.bot.domain.money import Money

TODAY = date(2026, 3, 20)
CAFE, DAIRY, BAKERY = "Corner Cafe", "Northfield Dairy", "Corner Cafe Bakery"
UNSURE = (Doubt("supplier", "Unsure.", blocks=False),)


def document(source=Method.PDF_TEXT, **read):
    return Captured("bill.pdf", "", Reading(kind=Kind.INVOICE, sources=(source,), **read))


def names_checked(captured, business=""):
    known = {"suppliers": [DAIRY, BAKERY], "aliases": {"corner cafe": BAKERY}}
    return with_names_checked(captured, business=business, **known).reading


@pytest.mark.parametrize(
    ("business", "names", "doubts", "supplier", "warns"),
    [
        (CAFE, ["CORNER CAFE LTD"], (), None, False),
        (CAFE, ["Corner Cafe York", DAIRY], (), DAIRY, True),
        (CAFE, [CAFE, DAIRY, BAKERY], (), None, False),
        (CAFE, [BAKERY], (), BAKERY, False),
        ("", [CAFE, DAIRY], UNSURE, DAIRY, True),
        ("", [CAFE], UNSURE, CAFE, True),
        ("", [DAIRY, CAFE], UNSURE, DAIRY, False),
        ("", [DAIRY, BAKERY], UNSURE, DAIRY, True),
        ("", ["Swift Couriers", DAIRY], (), "Swift Couriers", False),
    ],
)
def test_the_supplier_is_settled_by_the_names_known(business, names, doubts, supplier, warns):
    captured = document(supplier=names[0], other_names=tuple(names[1:]), doubts=doubts)

    reading = names_checked(captured, business)

    assert (reading.supplier, bool(reading.warnings)) == (supplier, warns)


def test_an_e_invoices_trading_name_finds_its_supplier():
    reading = names_checked(document(Method.E_INVOICE, supplier="NF Ltd", other_names=(DAIRY,)))

    assert (reading.supplier, reading.warnings) == (DAIRY, ())


def test_our_own_sales_invoice_blocks_and_a_bill_for_someone_else_warns():
    ours = names_checked(document(supplier=CAFE, buyer=DAIRY), CAFE)
    theirs = names_checked(document(supplier=DAIRY, buyer="Hill Hotel"), CAFE)

    assert (ours.supplier, len(ours.blockers)) == (None, 1)
    assert theirs.warnings == ("It is for “Hill Hotel”, not Corner Cafe.",)


def history_warnings(earlier=(), **read):
    booked = [BookedInvoice("PI", n, TODAY, Money(Decimal(total), "GBP")) for n, total in earlier]
    return with_history_checked(document(**read), booked, today=TODAY).reading.warnings


@pytest.mark.parametrize(
    ("earlier", "number", "warning"),
    [
        ([("INV-0998", 5), ("INV-0999", 5)], "INV-1000", None),
        ([("INV-0998", 5), ("INV-0999", 5)], "1", "unlike this supplier's last"),
        ([("4410", 5), ("4411", 5)], "01134960000", "unlike this supplier's last"),
        ([("4410", 5)], "A1", None),
        ([("A7F3", 5), ("9QZ1", 5)], "K22B", None),
        ([("4410", 5), ("C-12", -5)], "C-13", "numbered like the credit C-12"),
    ],
)
def test_a_number_is_compared_with_the_suppliers_others(earlier, number, warning):
    warnings = history_warnings(earlier, number=number, total=Decimal(9))

    assert [warning in each for each in warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("day", "warns"), [("2026-03-27", 0), ("2026-11-03", 1), ("2025-04-01", 0), ("2016-03-17", 1)]
)
def test_a_date_far_from_today_is_doubted(day, warns):
    assert len(history_warnings(date=date.fromisoformat(day))) == warns
