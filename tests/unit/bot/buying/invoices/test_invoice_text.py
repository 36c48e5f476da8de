"""What is read from laid-out text: figures, dates, kinds and the sums between them."""

import re
from datetime import date
from decimal import Decimal

import pytest

from okayed.bot.buying.invoices.checking import conclude
from okayed.bot.buying.invoices.content import Kind, Method
from okayed.bot.buying.invoices.layout import Cell, Row
from okayed.bot.buying.invoices.parsing import parse
from okayed.bot.domain.refusals import Refusal

HEAD = "Oakfield Dairy Ltd          INVOICE\nInvoice No: 3411\nDate: 17/03/2026\n"
COLUMNS = "Description     Qty     Price      Amount\n"
MILK = "Milk             20      1.00       20.00\nCream             5      2.00       10.00\n"


def rows_in(text):
    """Two spaces or more part the cells."""
    return [
        Row(0, tuple(Cell(run[0], *run.span(), 2.5 * place, 1.7) for run in runs))
        for place, line in enumerate(text.splitlines())
        if (runs := list(re.finditer(r"\S+(?: \S+)*", line)))
    ]


def read(text, method=Method.PDF_TEXT):
    return conclude([parse(rows_in(text), method)])


def bill(*sums, lines=MILK, head=HEAD):
    totals = "".join(f"{' ' * 12}{label:<18}{amount:>11}\n" for label, amount in sums)
    return head + COLUMNS + lines + totals


def figures(reading):
    return [(line.quantity, line.unit_price, line.amount) for line in reading.lines]


@pytest.mark.parametrize("printed", ["1.234,56", "1,234.56", "1 234,56", "1'234.56", "1234,56"])
def test_either_decimal_convention_gives_the_same_amount(printed):
    reading = read(bill(("Total", f"€{printed}"), lines=f"Churn   2   617.28   {printed:>20}\n"))

    assert reading.total == Decimal("1234.56")
    assert figures(reading) == [(2, Decimal("617.28"), Decimal("1234.56"))]
    assert reading.warnings == ()


@pytest.mark.parametrize(("amount", "quantity"), [("2468.00", "1234"), ("2.47", "1.234")])
def test_a_lines_arithmetic_settles_what_1_234_is(amount, quantity):
    line = f"Cheese        1.234      2.00 {amount:>11}\n"

    reading = read(bill(("Total", f"€{amount}"), lines=line))

    assert reading.lines[0].quantity == Decimal(quantity)
    assert reading.warnings == ()


def test_1_234_is_asked_about_when_nothing_settles_it():
    reading = read(bill(("Total", "€1.234"), lines="Churn             1     1.234       1.234\n"))

    assert "which mark is the decimal" in reading.blockers[0]


@pytest.mark.parametrize(
    ("sums", "total", "tax", "included"),
    [
        ([("Subtotal", "30.00"), ("VAT 20%", "6.00"), ("Total", "£36.00")], "36", "6", False),
        ([("Total", "30.00"), ("VAT 20%", "6.00"), ("Amount due", "£36.00")], "36", "6", False),
        ([("Total", "£30.00"), ("Includes VAT", "5.00")], "30", "5", True),
        ([("Discount", "5.00"), ("VAT 20%", "5.00"), ("Total", "£30.00")], "30", "5", False),
        ([("Carriage", "5.00"), ("VAT 20%", "7.00"), ("Total", "£42.00")], "42", "7", False),
        ([("VAT 5%", "1.00"), ("VAT 20%", "2.00"), ("Total", "£33.00")], "33", "3", False),
        ([("VAT", "1.02"), ("Rounding", "0.02"), ("Total", "£31.00")], "31", "1.02", False),
        ([("VAT", "6.00"), ("Total", "£36.00"), ("Paid", "9.00"), ("Due", "27.00")], 36, 6, False),
    ],
)
def test_net_lines_and_tax_come_to_the_total_however_it_is_built(sums, total, tax, included):
    reading = read(bill(*sums))

    assert (reading.total, reading.tax) == (Decimal(total), Decimal(tax))
    assert reading.reconciliation.lines_include_tax is included
    assert sum(line.amount for line in reading.net_lines()) + reading.tax == reading.total
    assert [line.description for line in reading.net_lines()[:2]] == ["Milk", "Cream"]
    assert reading.warnings == ()


@pytest.mark.parametrize("label", ["Total", "Amount due"])
@pytest.mark.parametrize("total", ["36.10", "39.00", "360.00", "33.00"])
def test_a_total_that_the_lines_miss_is_kept_as_printed_and_blocks(label, total):
    reading = read(bill(("Subtotal", "30.00"), ("VAT 20%", "6.00"), (label, f"£{total}")))

    assert reading.total == Decimal(total)
    assert f"makes 36.00, but the total is {total}" in reading.blockers[0]
    assert reading.net_lines() is None


@pytest.mark.parametrize(
    "sums",
    [
        [("Subtotal", "£30.00")],
        [("Total", "£30.00"), ("VAT 20%", "6.00")],
        [("Total", "£30.00"), ("Carriage", "6.00")],
    ],
)
def test_a_page_cut_off_before_its_total_blocks(sums):
    assert read(bill(*sums)).blockers


@pytest.mark.parametrize(
    ("label", "amount", "due"),
    [
        ("Arrears", "30.00", "66.00"),
        ("Older bills", "30.00", "66.00"),
        ("Late fee", "5.00", "41.00"),
        ("Early discount", "0.72", "35.28"),
        ("Credit held", "-2.00", "34.00"),
    ],
)
def test_what_follows_a_finished_total_never_changes_it_in_silence(label, amount, due):
    taxed = ("Subtotal", "30.00"), ("VAT 20%", "6.00"), ("Total", "£36.00")

    reading = read(bill(*taxed, (label, amount), ("Amount due", f"£{due}")))

    assert any(due in blocker for blocker in reading.blockers)


def test_an_old_debt_is_never_taken_for_a_fee():
    reading = read(bill(("VAT 20%", "6.00"), ("Overdue", "9.00"), ("Amount due", "£45.00")))

    assert reading.blockers and not reading.adjustments


def test_figures_marked_cr_make_a_credit_whatever_the_title():
    line = "Milk             20      1.00       20.00 CR\n"

    reading = read(bill(("Total", "£20.00 CR"), lines=line))

    assert (reading.kind, reading.total) == (Kind.CREDIT_NOTE, -20)


@pytest.mark.parametrize(("sign", "asks"), [("", True), ("-", False)])
def test_an_adjustment_note_is_a_credit_and_asks_unless_its_sign_says_so(sign, asks):
    head = "Oakfield Dairy Ltd     ADJUSTMENT NOTE\nAdjustment No: 77\nDate: 17/03/2026\n"
    line = f"Milk             20      1.00      {sign}20.00\n"

    reading = read(bill(("Total AUD", f"{sign}20.00"), lines=line, head=head))

    assert (reading.kind, reading.number, reading.total) == (Kind.CREDIT_NOTE, "77", -20)
    assert ["may be a charge" in each for each in reading.blockers] == [True] * asks


def test_a_total_after_tax_is_the_total_and_not_the_tax():
    sums = [("Total", "30.00"), ("IGST 18%", "5.40"), ("Total After Tax", "₹35.40")]

    reading = read(bill(*sums))

    assert (reading.tax, reading.total) == (Decimal("5.40"), Decimal("35.40"))
    assert reading.warnings == ()


def test_part_of_the_tax_is_not_taken_for_a_fee():
    sums = [("Subtotal", "30.00"), ("VAT 5%", "1.00"), ("Standard rate", "2.00")]

    reading = read(bill(*sums, ("Total VAT", "3.00"), ("Total", "£33.00")))

    assert (reading.tax, reading.adjustments) == (3, ())


def test_the_rounded_total_outranks_the_one_before_it():
    sums = [("Discount", "0.94"), ("Total", "£29.06"), ("Rounding", "-0.01"), ("To pay", "£29.05")]

    assert read(bill(*sums)).total == Decimal("29.05")


def test_goods_named_like_labels_are_still_goods():
    names = ["BIC pens", "Total Care", "Tax discs", "Freight bag"]
    lines = "".join(f"{name:<18}2      1.00        2.00\n" for name in names)

    reading = read(bill(("Total", "£8.00"), lines=lines))

    assert [line.description for line in reading.lines] == names


def test_a_line_that_does_not_multiply_blocks():
    line = "Milk             28      1.00       20.00\n"

    reading = read(bill(("Total", "£20.00"), lines=line))

    assert reading.blockers == ("On line 1, 28 × 1.00 is not 20.00.",)


def test_a_line_that_the_total_leaves_out_blocks():
    reading = read(bill(("Total", "£30.00"), lines=MILK + f"Sundries{'7.00':>33}\n"))

    assert reading.blockers == ("The total leaves out 7.00 for “Sundries”.",)


def test_a_cent_astray_is_rounding_in_exact_text_but_a_warning_from_ocr():
    text = bill(("VAT 20%", "6.00"), ("Total", "£36.01"))

    assert read(text).warnings == ()
    assert "misread digit" in read(text, Method.OCR).warnings[0]


@pytest.mark.parametrize("sign", ["{}", "-{}", "({})", "{}-", "{} CR"])
def test_a_credit_note_is_negative_however_it_is_printed(sign):
    head = "Oakfield Dairy Ltd     CREDIT NOTE\nInvoice No: 3411\nCredit Note No: CN-9\n"
    line = f"Milk              2      1.00 {sign.format('2.00'):>11}\n"
    sums = [("VAT 20%", sign.format("0.40")), ("Total", sign.format("£2.40"))]

    reading = read(bill(*sums, lines=line, head=head))

    assert (reading.kind, reading.number) == (Kind.CREDIT_NOTE, "CN-9")
    assert (reading.tax, reading.total) == (Decimal("-0.4"), Decimal("-2.4"))
    assert figures(reading) == [(-2, 1, -2)]


@pytest.mark.parametrize(
    ("printed", "clue", "total", "day"),
    [
        ("03/04/2026", "", "£30.00", date(2026, 4, 3)),
        ("03/04/2026", "Salem, OR 97301", "$30.00", date(2026, 3, 4)),
        ("03/04/2026", "ABN 12 345 678 901", "$30.00", date(2026, 4, 3)),
        ("03/04/2026", "Due date: 03/18/2026", "£30.00", date(2026, 3, 4)),
        ("03.04.26", "", "USD 30.00", date(2026, 4, 3)),
        ("25.03.99", "", "USD 30.00", date(1999, 3, 25)),
        ("3 de abril de 2026", "", "USD 30.00", date(2026, 4, 3)),
        ("March 4th, 2026", "", "£30.00", date(2026, 3, 4)),
    ],
)
def test_day_and_month_are_settled_by_evidence(printed, clue, total, day):
    head = f"Oakfield Dairy Ltd\n{clue}\nInvoice No: 3411\nDate: {printed}\n"

    reading = read(bill(("Total", total), head=head))

    assert (reading.date, reading.warnings) == (day, ())


def test_day_and_month_are_asked_about_when_nothing_settles_them():
    head = "Oakfield Dairy Ltd\nInvoice No: 3411\nDate: 03/04/2026\n"

    reading = read(bill(("Total", "USD 30.00"), head=head))

    assert reading.blockers == ("The date could be 3 April 2026 or 4 March 2026.",)


def test_a_delivery_note_gives_what_came_and_not_what_was_ordered():
    reading = read(
        "Oakfield Dairy Ltd                   DELIVERY NOTE\n"
        "Invoice address:                     No: DN-551\n"
        "Corner Cafe Ltd                      Date: 17/03/2026\n"
        "                                     Order No: PO-00007\n"
        "Item     Description     Ordered   Delivered   Back order\n"
        "OAT-1    Oat milk 1L     24        20          4\n"
        "Total items                        20\n"
    )

    assert (reading.kind, reading.number, reading.order) == ("delivery note", "DN-551", "PO-00007")
    assert [(line.code, line.description, line.quantity) for line in reading.lines] == [
        ("OAT-1", "Oat milk 1L", 20)
    ]
    assert reading.warnings == ()


NOTE = "Oakfield Dairy Ltd          DELIVERY NOTE\nDelivery No: 551\nDate: 17/03/2026\n"


@pytest.mark.parametrize("line", ["20 x Milk @ £1.30 each", "20 x Milk 1.30 26.00"])
def test_a_delivery_notes_prices_stay_out_of_its_descriptions(line):
    assert [each.description for each in read(NOTE + line).lines] == ["Milk"]


def test_a_delivery_notes_warnings_quote_its_quantities_and_never_its_prices():
    ours = parse(rows_in(bill(head=NOTE)), Method.PDF_TEXT)
    misread = bill(head=NOTE, lines=MILK.replace("2.00       10.00", "2.50       12.50"))
    miscounted = bill(head=NOTE, lines=MILK.replace("5      2.00       10", "6      2.00       12"))

    assert conclude([ours, parse(rows_in(misread), Method.OCR)]).warnings == ()
    assert conclude([ours, parse(rows_in(miscounted), Method.OCR)]).warnings == (
        "Line 2's quantity is 5 by the PDF's text, but 6 by OCR.",
    )


@pytest.mark.parametrize(
    "text",
    [
        bill(("Total", "£30.00"), head="Oakfield Dairy Ltd     QUOTATION\n"),
        bill(("Total", "£30.00"), head="Corner Cafe Ltd     PURCHASE ORDER\nInvoice to: us\n"),
        "Dear Sam,\nLunch came to 12.50 each.\nI will send the invoice next week.\n",
        "",
    ],
)
def test_other_documents_are_refused(text):
    refusal = read(text)

    assert isinstance(refusal, Refusal)
    assert "does not look like an invoice" in refusal.reason
