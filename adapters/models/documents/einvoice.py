"""The Cross Industry Invoice XML inside a Factur-X or ZUGFeRD PDF."""

from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from okayed.adapters.models.documents import values
from okayed.bot.buying.invoices.content import Adjustment, Content, Kind, PrintedLine, signed

_ROOTS = ("CrossIndustryInvoice", "CrossIndustryDocument")
_CREDIT_NOTE_CODES = ("81", "83", "261", "262", "296", "308", "381", "396", "420", "532")


def read_einvoice(xml: bytes) -> Content | None:
    """None for any other attachment, and for one that is broken: the pages are then read."""
    try:
        root = ElementTree.fromstring(xml)
    except (ParseError, DefusedXmlException, LookupError, ValueError):  # The last two: encodings.
        return None
    # Versions differ in their namespaces, and little in the names used here.
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in _ROOTS:
        return None
    header = next((each for each in root if each.tag.endswith("ExchangedDocument")), root)
    currency = values.currency(root.findtext(".//InvoiceCurrencyCode", ""))
    credit = _text(header, "TypeCode") in _CREDIT_NOTE_CODES
    lines = map(_line, root.iter("IncludedSupplyChainTradeLineItem"))  # Some hold only a note.
    content = Content(
        kind=Kind.CREDIT_NOTE if credit else Kind.INVOICE,
        supplier=_text(root, ".//SellerTradeParty/Name"),
        number=_text(header, "ID"),
        date=values.day(header.findtext("IssueDateTime/DateTimeString", "")),
        currency=currency,
        order=_text(root, ".//BuyerOrderReferencedDocument/IssuerAssignedID")
        or _text(root, ".//BuyerOrderReferencedDocument/ID"),
        lines=tuple(line for line in lines if line.description or line.amount is not None),
        adjustments=_adjustments(root),
        tax=_tax(root, currency),
        total=_number(root, ".//GrandTotalAmount"),
    )
    return signed(content)


def _line(item: Element) -> PrintedLine:
    price = _number(item, ".//NetPriceProductTradePrice/ChargeAmount")
    basis = _number(item, ".//NetPriceProductTradePrice/BasisQuantity")
    if price and basis and basis != 1:
        price = round(price / basis, 6)
    return PrintedLine(
        description=_text(item, "SpecifiedTradeProduct/Name") or "",
        quantity=_number(item, ".//BilledQuantity"),
        unit_price=price,
        amount=_number(item, ".//LineTotalAmount"),
        code=_text(item, "SpecifiedTradeProduct/SellerAssignedID"),
        discounted=item.find(".//SpecifiedTradeAllowanceCharge") is not None,
    )


def _adjustments(root: Element) -> tuple[Adjustment, ...]:
    totals = (("Discounts", "AllowanceTotalAmount", -1), ("Charges", "ChargeTotalAmount", 1))
    return tuple(
        Adjustment(label, sign * amount)
        for label, tag, sign in totals
        if (amount := _number(root, f".//GrandTotalAmount/../{tag}"))
    )


def _tax(root: Element, currency: str | None) -> Decimal | None:
    """It may be given a second time, in the currency of the seller's tax office."""
    amounts = root.iter("TaxTotalAmount")
    own = (each for each in amounts if each.get("currencyID", currency) == currency)
    return next((_number(each, ".") for each in own), None)


def _number(parent: Element, path: str) -> Decimal | None:
    return values.number(parent.findtext(path, ""))


def _text(parent: Element, path: str) -> str | None:
    return values.text(parent.findtext(path, ""))
