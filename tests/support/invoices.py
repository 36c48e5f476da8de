"""Invented invoices, credit notes and delivery notes, as PDFs and as photographs.

Paper(supplier="Oakfield Dairy Ltd", lines=[("OAT-1", "Oat milk", 24, "1.10")]).original()
"""

import datetime
import io
import random
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from xml.sax.saxutils import escape

import numpy as np
import pypdfium2
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from pdfminer.fontmetrics import FONT_METRICS
from PIL import Image, ImageFilter

from okayed.bot.domain.files import Original

_KEYS = (
    "invoice|credit note|delivery note|number|date|due|order|buyer|code|description|quantity|price"
    "|amount|net|discount|freight|tax|included|total"
)
_WORDS = {
    "en": "Invoice|Credit Note|Delivery Note|{} No.|Date|Due date|Your order|Bill to|Code"
    "|Description|Qty|Unit price|Amount|Subtotal|Discount|Carriage|VAT|Includes VAT|Total",
    "de": "Rechnung|Gutschrift|Lieferschein|{} Nr.|Datum|Fällig am|Ihre Bestellung|Kunde|Art.-Nr."
    "|Bezeichnung|Menge|Einzelpreis|Gesamt|Summe netto|Rabatt|Versand|MwSt.|enthaltene MwSt."
    "|Gesamtbetrag",
    "fr": "Facture|Avoir|Bon de livraison|{} n°|Date|Échéance|Votre commande|Client|Réf."
    "|Désignation|Qté|P.U.|Montant|Total HT|Remise|Frais de port|TVA|dont TVA|Total TTC",
    "nl": "Factuur|Creditnota|Pakbon|{}nummer|Datum|Vervaldatum|Uw order|Klant|Artikelnr."
    "|Omschrijving|Aantal|Prijs|Bedrag|Subtotaal|Korting|Verzendkosten|BTW|waarvan BTW|Totaal",
    "es": "Factura|Nota de crédito|Albarán|Nº {}|Fecha|Vencimiento|Su pedido|Cliente|Código"
    "|Concepto|Cantidad|Precio|Importe|Base imponible|Descuento|Portes|IVA|IVA incluido|Total",
    "it": "Fattura|Nota di credito|Documento di trasporto|{} n.|Data|Scadenza|Vs. ordine|Cliente"
    "|Codice|Descrizione|Q.tà|Prezzo|Importo|Imponibile|Sconto|Spese di trasporto|IVA|di cui IVA"
    "|Totale documento",
}
_PLACES = {
    "en_GB": ("GBP", "Oakfield Dairy Ltd", "4 Mill Lane, Leeds LS1 4AB"),
    "en_US": ("USD", "Redwood Provisions, Inc.", "80 Pier Road, Salem, OR 97301"),
    "de_DE": ("EUR", "Lindner Großhandel GmbH", "Am Hafen 3, 20457 Hamburg"),
    "fr_FR": ("EUR", "Comptoir des Saules SARL", "9 rue Haute, 44000 Nantes"),
    "nl_NL": ("EUR", "Molenaar Groothandel B.V.", "Kade 12, 3511 AB Utrecht"),
    "es_ES": ("EUR", "Almacenes del Olmo S.L.", "Calle Mayor 8, 28013 Madrid"),
    "it_IT": ("EUR", "Forniture Ginestra S.r.l.", "Via Roma 21, 40121 Bologna"),
}
_GOODS = ("Oat milk 1L", "Paper cups 250ml", "Total Clean spray", "Shipping box 40 x 30", "Basil")
_GOODS += ("Espresso 1kg", "Crème fraîche 30%", "Tape 48mm x 66m", "Cane sugar", "Müsli No. 5")
IBAN = "GB33 BUKB 2020 1555 5555 55"


def _cents(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass
class Paper:
    kind: str = "invoice"
    supplier: str = "Oakfield Dairy Ltd"
    number: str = "3411"
    date: datetime.date = datetime.date(2026, 3, 17)
    order: str | None = None
    lines: list = field(
        default_factory=lambda: [("OAT-1", "Oat milk 1L", 24, "1.10"), ("CUP-8", "Cups", 5, "4.25")]
    )
    """Code, description, quantity and unit price."""
    rate: int = 20
    tax_included: bool = False
    discount: Decimal = Decimal(0)
    freight: Decimal = Decimal(0)
    printed_total: Decimal | None = None
    """To print a total that is wrong."""
    locale: str = "en_GB"
    layout: int = 0
    """Seeds the order of columns, the type size, and where the heading's parts stand."""

    @property
    def currency(self):
        return _PLACES[self.locale][0]

    @property
    def amounts(self):
        return [_cents(Decimal(count) * Decimal(price)) for _, _, count, price in self.lines]

    @property
    def tax(self):
        base = sum(self.amounts) - self.discount + self.freight
        return _cents(base * self.rate / (100 + self.rate * self.tax_included))

    @property
    def total(self):
        base = sum(self.amounts) - self.discount + self.freight
        return self.printed_total or base + (0 if self.tax_included else self.tax)

    def pdf(self):
        return pdf_of(_Typesetter(self).pages())

    def photo(self, **damage):
        return photograph(self.pdf(), **damage)

    def original(self):
        return Original(f"{self.number}.pdf", "application/pdf", self.pdf())

    def xml(self):
        """The few parts of a Factur-X invoice that hold these values."""
        items = "".join(
            f"<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><SellerAssignedID>{code}"
            f"</SellerAssignedID><Name>{escape(name)}</Name></SpecifiedTradeProduct>"
            f"<NetPriceProductTradePrice><ChargeAmount>{price}</ChargeAmount>"
            f"</NetPriceProductTradePrice><BilledQuantity>{count}</BilledQuantity>"
            f"<LineTotalAmount>{amount}</LineTotalAmount></IncludedSupplyChainTradeLineItem>"
            for (code, name, count, price), amount in zip(self.lines, self.amounts, strict=True)
        )
        return (
            f'<CrossIndustryInvoice xmlns="urn:test"><ExchangedDocument><ID>{self.number}</ID>'
            f"<TypeCode>{381 if self.kind == 'credit note' else 380}</TypeCode><IssueDateTime>"
            f"<DateTimeString>{self.date:%Y%m%d}</DateTimeString></IssueDateTime>"
            f"</ExchangedDocument>{items}<SellerTradeParty><Name>{escape(self.supplier)}</Name>"
            f"</SellerTradeParty><InvoiceCurrencyCode>{self.currency}</InvoiceCurrencyCode>"
            f"<TaxTotalAmount>{self.tax}</TaxTotalAmount><GrandTotalAmount>{self.total}"
            "</GrandTotalAmount></CrossIndustryInvoice>"
        ).encode()


def invented(seed):
    """A different document for each seed, in any of the languages."""
    chance = random.Random(seed)
    locale = chance.choice(list(_PLACES))
    lines = [
        (
            f"K{chance.randrange(100, 999)}-{place}",
            chance.choice(_GOODS),
            chance.choice([1, 1, 2, 3, 12, 40, 250, 1200]),
            Decimal(chance.randrange(20, chance.choice([900, 90_000]))) / 100,
        )
        for place in range(chance.choice([1, 2, 3, 5, 8, 60]))
    ]
    return Paper(
        kind=chance.choice(["invoice"] * 4 + ["credit note", "delivery note"]),
        supplier=_PLACES[locale][1],
        number=chance.choice(["{}", "2026-{}", "F{}/26", "INV-00{}"]).format(seed + 1000),
        date=datetime.date(2026, 1, 1) + datetime.timedelta(chance.randrange(365)),
        order=chance.choice([None, f"PO-{seed:05}"]),
        lines=lines,
        rate=chance.choice([0, 7, 19, 20, 21]),
        tax_included=chance.random() < 0.25,
        discount=chance.choice([Decimal(0), Decimal(0), _cents(lines[0][3] / 4)]),
        freight=chance.choice([Decimal(0), Decimal(0), Decimal("7.90")]),
        locale=locale,
        layout=seed,
    )


class _Typesetter:
    def __init__(self, paper):
        self.paper = paper
        self.chance = random.Random(paper.layout)
        wording = _WORDS[paper.locale[:2]].split("|")
        self.words = dict(zip(_KEYS.split("|"), wording, strict=True))
        if paper.locale == "en_US":
            self.words |= {"tax": "Sales tax", "included": "Includes tax", "freight": "Shipping"}
        self.size = self.chance.choice([9, 8, 10])
        self.signs = self.chance.random() < 0.5
        self.sheets, self.y = [[]], 60

    def pages(self):
        self.heading()
        self.table()
        if self.paper.kind != "delivery note":
            self.totals()
        self.y += 30
        self.row((50, f"IBAN {IBAN}"))
        return self.sheets

    def row(self, *cells, size=None):
        """A negative x is a right edge."""
        if self.y > 780:
            self.sheets.append([])
            self.y = 60
        self.sheets[-1] += [(x, self.y, size or self.size, text) for x, text in cells]
        self.y += (size or self.size) * 1.8

    def heading(self):
        paper, words, chance = self.paper, self.words, self.chance
        here, there = chance.choice([(50, -545), (-545, 50)])
        self.row((here, paper.supplier), (there, words[paper.kind].upper()), size=14)
        self.row((here, _PLACES[paper.locale][2]))
        self.y += 20
        for text in (f"{words['buyer']}:", "Corner Cafe Ltd", "1 High Street"):
            self.row((50, text))
        style = chance.choice(["short", "medium", "long"])
        due = paper.date + datetime.timedelta(30)
        facts = [(words["number"].format(words[paper.kind]), paper.number)]
        facts += [(words["date"], format_date(paper.date, style, paper.locale))]
        facts += [(words["due"], format_date(due, style, paper.locale))] * (paper.kind == "invoice")
        facts += [(words["order"], paper.order)] * bool(paper.order)
        chance.shuffle(facts)
        self.y += 10
        if (form := chance.choice(["beside", "under", "inline"])) == "under":
            for part in (0, 1):
                self.row(*((50 + 130 * place, fact[part]) for place, fact in enumerate(facts)))
        for label, value in facts * (form != "under"):
            self.row(
                *(
                    [(330, label), (-545, value)]
                    if form == "beside"
                    else [(50, f"{label}: {value}")]
                )
            )
        self.y += 15

    def table(self):
        columns = self.chance.choice(
            [
                {"code": 50, "description": 120, "quantity": -370, "price": -455, "amount": -545},
                {"quantity": -95, "description": 115, "code": 300, "price": -455, "amount": -545},
                {"description": 50, "code": 220, "price": -380, "quantity": -450, "amount": -545},
            ]
        )
        if self.paper.kind == "delivery note":
            del columns["price"], columns["amount"]
        self.row(*((x, self.words[name]) for name, x in columns.items()))
        for line, amount in zip(self.paper.lines, self.paper.amounts, strict=True):
            code, description, count, price = line
            cells = {"code": code, "description": description, "amount": self.money(amount)}
            cells["quantity"] = format_decimal(count, locale=self.paper.locale)
            cells["price"] = self.money(Decimal(price))
            self.row(*((x, cells[name]) for name, x in columns.items()))
        self.y += 10

    def totals(self):
        paper, words = self.paper, self.words
        sums = [(words["net"], sum(paper.amounts))] * (not paper.tax_included)
        sums += [(words["discount"], -paper.discount)] * bool(paper.discount)
        sums += [(words["freight"], paper.freight)] * bool(paper.freight)
        tax = (f"{words['included' if paper.tax_included else 'tax']} {paper.rate}%", paper.tax)
        total = (words["total"], paper.total)
        sums += [total, tax] if paper.tax_included else [tax, total]
        shown = [(label, self.money(amount, sign=True)) for label, amount in sums]
        if self.chance.random() < 0.3 and self.y < 740:
            for part in (0, 1):
                self.row(*((-545 + 100 * n, each[part]) for n, each in enumerate(shown[::-1])))
        else:
            for label, amount in shown:
                self.row((350, label), (-545, amount))

    def money(self, amount, *, sign=False):
        if sign or self.signs:
            currency, locale = self.paper.currency, self.paper.locale
            return format_currency(amount, currency, locale=locale, decimal_quantization=False)
        return format_decimal(amount, "#,##0.00##", locale=self.paper.locale)


def pdf_of(pages, *, font="Helvetica", locked=False):
    """Each page lists (x, y from the top, size, text). A negative x is a right edge."""
    widths = FONT_METRICS[font][1]
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b""]
    objects += [f"<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>".encode()]
    for page in pages:
        drawn = ""
        for x, y, size, text in page:
            text = text.replace("\u202f", " ").replace("\xa0", " ")
            left = x if x > 0 else -x - sum(widths.get(c, 556) for c in text) * size / 1000
            drawn += f"BT/F {size} Tf {left} {842 - y} Td<{text.encode('cp1252').hex()}>Tj ET\n"
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream".encode())
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % len(objects)
        )
    kids = " ".join(f"{5 + 2 * place} 0 R" for place in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode()
    body, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    key = "ab" * 32
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>" if locked else ""
    count = len(objects) + 1
    ending = f"trailer<</Size {count}/Root 1 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF"
    return body + b"xref\n0 %d\n" % count + index + ending.encode()


def with_attachment(pdf, xml):
    with pypdfium2.PdfDocument(pdf) as document:
        document.new_attachment("factur-x.xml").set_data(xml)
        document.save(saved := io.BytesIO())
    return saved.getvalue()


def stapled(*pdfs):
    with pypdfium2.PdfDocument.new() as whole:
        for pdf in pdfs:
            with pypdfium2.PdfDocument(pdf) as part:
                whole.import_pages(part)
        whole.save(saved := io.BytesIO())
    return saved.getvalue()


def rendered(pdf, *, dpi=170):
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.render(scale=dpi / 72).to_pil().convert("RGB") for page in document]


def scanned(pdf, **damage):
    """A PDF of nothing but pictures of the pages, photographed if any damage is named."""
    first, *rest = (_damaged(page, **damage) if damage else page for page in rendered(pdf))
    first.save(saved := io.BytesIO(), "PDF", save_all=True, append_images=rest, quality=85)
    return saved.getvalue()


def photograph(pdf, *, format="JPEG", **damage):
    """The first page on a desk. `skew` is in degrees, and 90 lays it on its side."""
    _damaged(rendered(pdf)[0], **damage).save(saved := io.BytesIO(), format)
    return saved.getvalue()


def _damaged(page, *, skew=3.0, shadow=0.45, blur=0.8, tilt=0.02):
    width, height = page.size
    desk, lean = (96, 80, 64), tilt * width
    corners = (-lean - 30, -30, -30, height + 30, width + 30, height + 30, width + lean + 30, -30)
    smooth = Image.Resampling.BICUBIC
    page = page.transform(page.size, Image.Transform.QUAD, corners, smooth, fillcolor=desk)
    page = page.rotate(skew, smooth, expand=True, fillcolor=desk)
    light = np.linspace(1, 1 - shadow, page.width, dtype=np.float32)[None, :, None]
    grain = np.random.default_rng(0).normal(0, 4, (page.height, page.width, 1))
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(blur))) * light + grain
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
