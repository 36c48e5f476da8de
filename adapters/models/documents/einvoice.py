"""Reading an e-invoice's XML, in either of the syntaxes of EN 16931: UBL and CII.

Peppol uses UBL, Factur-X and ZUGFeRD use CII, and XRechnung uses both.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from okayed.adapters.models.documents import values
from okayed.bot.buying.invoices.content import (
    Adjustment,
    Content,
    Doubt,
    Kind,
    PrintedLine,
    signed,
)
from okayed.bot.buying.invoices.payment import due_by_terms
from okayed.bot.buying.invoices.reconciling import multiplies

# Document types, from the UNTDID 1001 code list.
_CREDIT_NOTES = ("81", "83", "261", "262", "296", "308", "381", "396", "420", "532")
_PRO_FORMA = "325"
_CORRECTED = "384"


@dataclass(frozen=True, kw_only=True)
class _Syntax:
    """Where one syntax keeps each value. A bar parts paths that are tried in turn."""

    type_code: str
    number: str
    date: str
    currency: str
    supplier: str
    buyer: str
    orders: str
    due_on: str
    terms: str
    tax: str
    total: str
    rounding: str
    paid: str
    payable: str
    discounts: str
    charges: str
    lines: str
    """The paths after this one start from a line."""
    description: str
    code: str
    quantity: str
    price: str
    price_basis: str
    amount: str
    line_discount: str


_UBL = _Syntax(
    type_code="InvoiceTypeCode|CreditNoteTypeCode",
    number="ID",
    date="IssueDate",
    currency="DocumentCurrencyCode",
    supplier="AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName"
    "|AccountingSupplierParty/Party/PartyName/Name",
    buyer="AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName"
    "|AccountingCustomerParty/Party/PartyName/Name",
    orders=".//OrderReference/ID",
    due_on="DueDate|PaymentMeans/PaymentDueDate",
    terms="PaymentTerms/Note",
    tax="TaxTotal/TaxAmount",
    total="LegalMonetaryTotal/TaxInclusiveAmount",
    rounding="LegalMonetaryTotal/PayableRoundingAmount",
    paid="LegalMonetaryTotal/PrepaidAmount",
    payable="LegalMonetaryTotal/PayableAmount",
    discounts="LegalMonetaryTotal/AllowanceTotalAmount",
    charges="LegalMonetaryTotal/ChargeTotalAmount",
    lines="InvoiceLine|CreditNoteLine",
    description="Item/Name|Item/Description",
    code="Item/SellersItemIdentification/ID",
    quantity="InvoicedQuantity|CreditedQuantity",
    price="Price/PriceAmount",
    price_basis="Price/BaseQuantity",
    amount="LineExtensionAmount",
    line_discount="AllowanceCharge",
)
# ZUGFeRD 1 has other names for the outer elements, so most paths skip them.
_CII = _Syntax(
    type_code="ExchangedDocument/TypeCode|HeaderExchangedDocument/TypeCode",
    number="ExchangedDocument/ID|HeaderExchangedDocument/ID",
    date="*/IssueDateTime/DateTimeString",
    currency=".//InvoiceCurrencyCode",
    supplier=".//SellerTradeParty/Name"
    "|.//SellerTradeParty/SpecifiedLegalOrganization/TradingBusinessName",
    buyer=".//BuyerTradeParty/Name"
    "|.//BuyerTradeParty/SpecifiedLegalOrganization/TradingBusinessName",
    orders=".//BuyerOrderReferencedDocument/IssuerAssignedID|.//BuyerOrderReferencedDocument/ID",
    due_on=".//SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
    terms=".//SpecifiedTradePaymentTerms/Description",
    tax=".//TaxTotalAmount",
    total=".//GrandTotalAmount",
    rounding=".//GrandTotalAmount/../RoundingAmount",
    paid=".//TotalPrepaidAmount",
    payable=".//DuePayableAmount",
    discounts=".//GrandTotalAmount/../AllowanceTotalAmount",
    charges=".//GrandTotalAmount/../ChargeTotalAmount",
    lines=".//IncludedSupplyChainTradeLineItem",
    description="SpecifiedTradeProduct/Name",
    code="SpecifiedTradeProduct/SellerAssignedID",
    quantity=".//BilledQuantity",
    price=".//NetPriceProductTradePrice/ChargeAmount",
    price_basis=".//NetPriceProductTradePrice/BasisQuantity",
    amount=".//LineTotalAmount",
    line_discount=".//SpecifiedTradeAllowanceCharge",
)
_ROOTS = {
    "Invoice": _UBL,
    "CreditNote": _UBL,
    "CrossIndustryInvoice": _CII,
    "CrossIndustryDocument": _CII,
}


def read_einvoice(xml: bytes) -> Content | None:
    """Return what an invoice or credit note says, or None for broken XML or any other document."""
    try:
        root = ElementTree.fromstring(xml)
    except (ParseError, DefusedXmlException, LookupError, ValueError):  # The last two: encodings.
        return None
    # Versions differ in their namespaces, and little in the names used here.
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag == "StandardBusinessDocument" and len(root):  # Peppol's envelope.
        root = root[-1]
    if not (paths := _ROOTS.get(root.tag)) or _text(root, paths.type_code) == _PRO_FORMA:
        return None
    content = _content(root, paths)
    if content.number is None and content.total is None:  # Other formats have an <Invoice> too.
        return None
    return signed(replace(content, doubts=tuple(_doubts(root, paths, content))))


def _content(root: Element, paths: _Syntax) -> Content:
    currency = values.currency(_text(root, paths.currency))
    credit = root.tag == "CreditNote" or _text(root, paths.type_code) in _CREDIT_NOTES
    issued_on = values.day(_text(root, paths.date))
    names, orders = _texts(root, paths.supplier), _orders(root, paths)
    lines = (_line(item, paths) for item in _elements(root, paths.lines))
    total, rounding = _number(root, paths.total), _number(root, paths.rounding) or Decimal(0)
    adjustments = {
        "Discounts": -(_number(root, paths.discounts) or Decimal(0)),
        "Charges": _number(root, paths.charges),
        "Rounding": rounding,
    }
    # The tax may be given a second time, in the currency of the seller's tax office.
    taxes = (t for t in _elements(root, paths.tax) if t.get("currencyID", currency) == currency)
    # An earlier due date is the last day of a discount, or of an instalment.
    due_dates = filter(None, map(values.day, _texts(root, paths.due_on)))
    return Content(
        kind=Kind.CREDIT_NOTE if credit else Kind.INVOICE,
        supplier=next(iter(names), None),
        other_names=tuple(names[1:]),
        buyer=_text(root, paths.buyer) or None,
        number=_text(root, paths.number) or None,
        date=issued_on,
        currency=currency,
        order=next(iter(orders), None),
        other_orders=tuple(orders[1:]),
        due_on=max(due_dates, default=None) or due_by_terms(_texts(root, paths.terms), issued_on),
        lines=tuple(line for line in lines if not _is_note(line)),
        adjustments=tuple(
            Adjustment(label, value) for label, value in adjustments.items() if value
        ),
        tax=next((_number(each, ".") for each in taxes), None),
        total=None if total is None else total + rounding,
        paid=_number(root, paths.paid) or None,
    )


def _orders(root: Element, paths: _Syntax) -> list[str]:
    """Return the orders named. The standard has room for one, so senders list several in it."""
    named = (part for text in _texts(root, paths.orders) for part in re.split(" ?[,;] ?", text))
    # Peppol has senders write NA where there is no order.
    return list(dict.fromkeys(each for each in named if each.upper() not in ("", "NA", "N/A")))


def _line(item: Element, paths: _Syntax) -> PrintedLine:
    price, basis = _number(item, paths.price), _number(item, paths.price_basis)
    quantity, amount = _number(item, paths.quantity), _number(item, paths.amount)
    # Some programs repeat the quantity as the basis, although the price is for one.
    for_one = price and quantity and amount and multiplies(quantity, price, amount)
    if price and basis and basis != 1 and not for_one:
        price = round(price / basis, 6)
    return PrintedLine(
        description=_text(item, paths.description),
        quantity=quantity,
        unit_price=price,
        amount=amount,
        code=_text(item, paths.code) or None,
        discounted=bool(_elements(item, paths.line_discount)),
    )


def _is_note(line: PrintedLine) -> bool:
    """Whether a line is only a remark or a section's title."""
    return not (line.quantity or line.unit_price or line.amount)


def _doubts(root: Element, paths: _Syntax, content: Content) -> Iterator[Doubt]:
    """Yield the reasons to mistrust content whose signs are still as the XML has them."""
    payable = _number(root, paths.payable)
    if None not in (payable, content.total) and payable != content.amount_due:
        text = f"It asks for {payable}, but its total less what is paid is {content.amount_due}."
        yield Doubt("total", text)
    if content.kind is Kind.CREDIT_NOTE and (content.total or 0) < 0:
        text = (
            "This credit note's total is negative. It was taken for a credit, but may be a charge."
        )
        yield Doubt("total", text)
    if _text(root, paths.type_code) == _CORRECTED:
        text = "This corrects an earlier invoice. Check that the two are not both booked in full."
        yield Doubt("number", text, blocks=False)


def _elements(parent: Element, paths: str) -> list[Element]:
    return [element for path in paths.split("|") for element in parent.iterfind(path)]


def _texts(parent: Element, paths: str) -> list[str]:
    found = (values.text(element.text or "") for element in _elements(parent, paths))
    return list(dict.fromkeys(filter(None, found)))


def _text(parent: Element, paths: str) -> str:
    return next(iter(_texts(parent, paths)), "")


def _number(parent: Element, paths: str) -> Decimal | None:
    return values.number(_text(parent, paths))
