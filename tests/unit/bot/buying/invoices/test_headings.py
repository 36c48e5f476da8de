"""What a page says of its parties, number, sign, orders and payment, and when that is doubted."""

from datetime import date

import pytest

from tests.unit.bot.buying.invoices.test_invoice_text import HEAD, bill, read

TOTAL = ("Total", "£30.00")
FACTS = "Invoice No: 3411\nDate: 17/03/2026\n"
CAFE = "Corner Cafe Ltd\n8 High Street\n"


def headed(head, footer=""):
    return read(bill(TOTAL, head=head) + footer)


def test_a_supplier_named_only_over_its_registered_office_beats_the_addressee():
    reading = headed(CAFE + FACTS, "NORTHFIELD DAIRY LTD\nRegistered office: 1 Mill Lane\n")

    assert (reading.supplier, reading.warnings) == ("NORTHFIELD DAIRY LTD", ())


@pytest.mark.parametrize(
    "head", [CAFE + "Northfield Dairy Ltd\n1 Mill Lane\n" + FACTS, "\n" * 9 + CAFE + FACTS]
)
def test_a_name_that_could_be_the_addressees_is_doubted(head):
    assert "does not make that clear" in headed(head).warnings[0]


@pytest.mark.parametrize("label", ["Bill to: ", "Invoice address:\n", "Kunde:\n"])
def test_a_labelled_buyer_is_never_the_supplier(label):
    reading = headed(label + CAFE + FACTS)

    assert (reading.supplier, reading.buyer) == (None, "Corner Cafe Ltd")


@pytest.mark.parametrize(
    "printed",
    [
        "INVOICE\nNO 1 JALAN CONTOH 2",
        "INVOICE      12 Mill Lane",
        "INVOICE      0113 496 0000",
        "CREDIT NOTE\nInvoice No: 3411",
        "INVOICE\nPrevious invoice no: 3410",
    ],
)
def test_an_address_a_telephone_or_a_quoted_invoice_is_not_the_number(printed):
    assert headed(f"Oakfield Dairy Ltd\n{printed}\nDate: 17/03/2026\n").number is None


@pytest.mark.parametrize(
    "printed", ["REFUND\nDoc No: 77", "RETURNS CREDIT\nNo: 77", "INVOICE\nInvoice No: CN-77"]
)
def test_a_charge_that_may_be_a_credit_blocks(printed):
    reading = headed(f"Oakfield Dairy Ltd\n{printed}\nDate: 17/03/2026\n")

    assert reading.blockers == ("This was taken for a charge, but it may be a credit.",)


def test_a_sale_on_credit_is_a_charge():
    assert headed(HEAD + "Terms:     Credit\n").warnings == ()


def test_the_date_of_a_quoted_invoice_is_not_a_credits_own():
    head = "Huber KG\nGutschrift 90\nzur Rechnung Nr. 88 vom 02.03.2026\nDatum: 17.03.2026\n"

    assert headed(head).date == date(2026, 3, 17)


def test_one_of_several_unlabelled_dates_is_doubted():
    reading = headed("Oakfield Dairy Ltd\nInvoice No: 3411\n2 March 2026\n17 March 2026\n")

    assert "No date is labelled" in reading.warnings[0]


@pytest.mark.parametrize(
    ("printed", "due_on"),
    [
        ("Due date: 01/04/2026", date(2026, 4, 1)),
        ("Terms:     Net 30", date(2026, 4, 16)),
        ("Zahlbar innerhalb 10 Tagen mit 2% Skonto, 30 Tage netto", date(2026, 4, 16)),
        ("Due on receipt", date(2026, 3, 17)),
        ("Terms: 30 days end of month", None),
        ("Returns are taken for 14 days", None),
        ("Terms: report shortages within 3 days", None),
    ],
)
def test_the_due_date_is_printed_or_counted_from_the_terms(printed, due_on):
    assert headed(HEAD, printed).due_on == due_on


@pytest.mark.parametrize(
    ("sums", "paid"),
    [
        ([("Deposit", "10.00"), ("Amount due", "20.00")], 10),
        ([("Deposit", "-10.00"), ("Already paid", "-5.00"), ("Balance", "15.00")], 15),
        ([("Deposit required", "10.00")], None),
        ([("Cash", "50.00"), ("Change", "20.00")], None),
    ],
)
def test_a_payment_counts_only_where_the_amount_due_bears_it_out(sums, paid):
    reading = read(bill(TOTAL, *sums))

    assert (reading.total, reading.paid, reading.warnings) == (30, paid, ())


@pytest.mark.parametrize(
    "printed",
    ["Your orders: 71, 72 and 73", "Order No: 71\nOrder No: 72\nOrder No: 73\nOrder No: 71"],
)
def test_every_order_is_read(printed):
    assert headed(f"{HEAD}{printed}\n").orders == ("71", "72", "73")


@pytest.mark.parametrize("name", ["EX40 #2, 30 TB", "Net 4 x 4 m", "DEPOSIT (CS41)"])
def test_a_row_with_a_quantity_and_a_price_is_an_item_whatever_its_name(name):
    lines = f"Milk             20      1.00       20.00\n{name:<18}1     10.00       10.00\n"

    reading = read(bill(TOTAL, lines=lines))

    assert [line.description for line in reading.lines] == ["Milk", name]


def test_a_sections_heading_is_not_a_line():
    rows = [("Plans", 20), ("Monthly plan", 15), ("Extra data", 5), ("Calls", 10), ("Abroad", 10)]

    reading = read(bill(TOTAL, lines="".join(f"{name:<30}{sum:>11.2f}\n" for name, sum in rows)))

    assert ([line.amount for line in reading.lines], reading.warnings) == ([15, 5, 10], ())


def test_an_untitled_bill_that_does_not_add_up_blocks_and_is_not_refused():
    head = "Oakfield Dairy Ltd\nDoc No: 3411\nDate: 17/03/2026\n"

    assert "the total is 35.00" in read(bill(("Total", "£35.00"), head=head)).blockers[0]
