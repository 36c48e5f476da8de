"""E-invoices sent as XML, and those whose lines are only on the page."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from okayed.adapters.models.documents.pages import UnreadableFile
from okayed.adapters.models.documents.reader import Documents
from tests.support.invoices import Paper, with_attachment
from tests.unit.bot.buying.invoices.test_invoice_files import read_here, sent

UBL = """<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>3411</ID><IssueDate>2026-03-17</IssueDate><DueDate>2026-04-16+01:00</DueDate>
<InvoiceTypeCode>380</InvoiceTypeCode><DocumentCurrencyCode>GBP</DocumentCurrencyCode>
<OrderReference><ID>PO-1, PO-2</ID></OrderReference>
<AccountingSupplierParty><Party><PartyName><Name>Northfield Dairy</Name></PartyName>
<PartyLegalEntity><RegistrationName>Müller Farms Ltd</RegistrationName></PartyLegalEntity>
</Party></AccountingSupplierParty>
<TaxTotal><TaxAmount currencyID="EUR">7.00</TaxAmount></TaxTotal>
<TaxTotal><TaxAmount currencyID="GBP">5.98</TaxAmount></TaxTotal>
<LegalMonetaryTotal><TaxInclusiveAmount>35.88</TaxInclusiveAmount>
<ChargeTotalAmount>4.90</ChargeTotalAmount><PrepaidAmount>10.00</PrepaidAmount>
<PayableRoundingAmount>0.12</PayableRoundingAmount><PayableAmount>26.00</PayableAmount>
</LegalMonetaryTotal>
<InvoiceLine><InvoicedQuantity>500</InvoicedQuantity>
<LineExtensionAmount>25.00</LineExtensionAmount><Item><Name>Cups</Name></Item>
<Price><PriceAmount>5.00</PriceAmount><BaseQuantity>100</BaseQuantity></Price></InvoiceLine>
</Invoice>"""
CREDIT = UBL.replace("Invoiced", "Credited").replace("Invoice", "CreditNote").replace("380", "381")


@pytest.mark.parametrize(
    ("xml", "sign"),
    [
        (UBL.encode(), 1),
        (UBL.encode("utf-16"), 1),
        (f"<StandardBusinessDocument><Header/>{UBL}</StandardBusinessDocument>".encode(), 1),
        (CREDIT.encode("utf-8-sig"), -1),
    ],
)
def test_a_ubl_invoice_or_credit_note_is_read_whole(xml, sign):
    reading = read_here(xml)

    assert (reading.supplier, reading.other_names) == ("Müller Farms Ltd", ("Northfield Dairy",))
    assert (reading.number, reading.orders) == ("3411", ("PO-1", "PO-2"))
    assert (reading.date, reading.due_on) == (date(2026, 3, 17), date(2026, 4, 16))
    assert (reading.total, reading.amount_due) == (36 * sign, 26 * sign)
    assert [(x.quantity, x.unit_price) for x in reading.lines] == [(500 * sign, Decimal("0.05"))]
    assert (reading.tax, reading.warnings) == (Decimal("5.98") * sign, ())


async def test_a_cii_file_is_read_in_the_worker_and_has_no_pictures():
    paper, reader = Paper(kind="credit note"), Documents(None)

    reading = await reader.read(sent(paper.xml()), use_model=False)

    assert (reading.total, len(reading.lines), reading.warnings) == (-paper.total, 2, ())
    assert await reader.pictures(sent(paper.xml())) == ()


@pytest.mark.parametrize(
    ("xml", "blocker"),
    [
        (UBL.replace("26.00", "36.00"), "It asks for 36.00"),
        (re.sub(r"(Amount[^<>]*>)(?=\d)", r"\1-", CREDIT), "may be a charge"),
    ],
)
def test_an_e_invoice_that_contradicts_itself_blocks(xml, blocker):
    assert blocker in read_here(xml.encode()).blockers[0]


@pytest.mark.parametrize(
    "xml", [UBL[:-9], UBL.replace("380", "325"), "<Order><ID>1</ID></Order>", "<Invoice/>"]
)
def test_other_xml_is_refused(xml):
    with pytest.raises(UnreadableFile, match="not an invoice or credit note in UBL or CII"):
        read_here(xml.encode())


def test_data_with_no_lines_takes_the_pages_only_if_they_come_to_its_total():
    paper = Paper()

    def with_minimum(data):
        xml = re.sub(rb"<IncludedSupply.*LineItem>", b"", data.xml())
        return read_here(with_attachment(paper.pdf(), xml))

    assert (len(with_minimum(paper).lines), with_minimum(paper).warnings) == (2, ())
    assert with_minimum(replace(paper, printed_total=Decimal(99))).lines == ()
