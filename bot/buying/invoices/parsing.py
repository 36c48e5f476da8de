"""Reading what a document says from its rows of text, by labels, position and arithmetic alone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.arithmetic import find_product
from okayed.bot.buying.invoices.columns import NO_HEADER, ColumnMeaning, TableHeading, find_header
from okayed.bot.buying.invoices.content import Content, Doubt, Kind, Method, SourceFinding, signed
from okayed.bot.buying.invoices.figures import Figure, figures_in, likely_marks
from okayed.bot.buying.invoices.heading import date_of, due_date_of, number_of, orders_of, titled
from okayed.bot.buying.invoices.items import ItemTable
from okayed.bot.buying.invoices.layout import Row
from okayed.bot.buying.invoices.payment import paid_of
from okayed.bot.buying.invoices.reconciling import CENT, multiplies, reconcile
from okayed.bot.buying.invoices.regions import currency_of, usual_mark
from okayed.bot.buying.invoices.summary import sums_in
from okayed.bot.buying.invoices.supplier import parties_of
from okayed.bot.buying.invoices.totals import Settlement
from okayed.bot.buying.invoices.vocabulary import fold
from okayed.bot.domain.wording import listed


def parse(rows: Sequence[Row], method: Method) -> SourceFinding:
    """Read a document's rows, leaving out bank details, and note every number that is printed."""
    rows = _without_bank_details(rows)
    figures = (figure for row in rows for figure in figures_in(row, "."))
    printed = frozenset(abs(v) for f in figures for v in (f.value, f.otherwise) if v is not None)
    return SourceFinding(method, _content(rows) if rows else None, printed)


def _without_bank_details(rows: Sequence[Row]) -> list[Row]:
    kept = (
        replace(row, cells=tuple(c for c in row.cells if not words.BANK.search(fold(c.text))))
        for row in rows
    )
    return [row for row in kept if row.cells]


def _content(rows: Sequence[Row]) -> Content | None:
    header = find_header(rows)
    outside = [row for index, row in enumerate(rows) if index not in header.rows]
    titles = titled([row for row in outside if row.page == rows[0].page]) or titled(outside)
    if not (kind := titles[0] if titles else Kind.INVOICE):
        return None
    text = "\n".join(row.text for row in rows)
    currency = currency_of(text)
    content = _figures(rows, header, kind, usual_mark(text, currency))
    number = number_of(outside, kind)
    day, doubts = date_of(outside, kind, currency)
    # With no title, it takes figures that add up, or a whole heading and a total, to make a bill.
    headed = number and day and content.lines and content.total is not None
    has_figures = content.lines or content.total is not None
    if not (reconcile(content) or headed or (titles and has_figures)):
        return None
    parties = parties_of(rows, table_starts=header.rows.start or len(rows))
    orders = orders_of(outside)
    content = replace(
        content,
        supplier=parties.supplier,
        other_names=parties.other_names,
        buyer=parties.buyer,
        number=number,
        date=day,
        currency=currency,
        order=next(iter(orders), None),
        other_orders=tuple(orders[1:]),
        due_on=due_date_of(outside, day, currency) if kind is Kind.INVOICE else None,
    )
    doubts = [
        *_second_documents(outside, kind),
        *_unsure_sign(outside, content),
        *content.doubts,
        *parties.doubts,
        *doubts,
    ]
    return signed(replace(content, doubts=tuple(doubts)))


def _unsure_sign(rows: Sequence[Row], content: Content) -> list[Doubt]:
    """Doubt a total with no sign, where the page does not settle whether it is owed or credited."""
    if (content.total or 0) <= 0:
        return []
    # "Terms: Credit" says how a bill is paid.
    rows = [row for row in rows if not words.TERMS.match(fold(row.text))]
    cells = [fold(cell.text) for row in rows for cell in row.cells]
    if content.kind is Kind.CREDIT_NOTE:
        # An adjustment note usually lowers what is owed, but it may raise it.
        if any(map(words.ADJUSTMENT_TITLE.search, cells)):
            text = "This adjustment note was taken for a credit, but it may be a charge."
        elif Kind.INVOICE in titled(rows) and not any(map(_opens_as_credit, cells)):
            text = "This was taken for a credit because it mentions one, but it may be a charge."
        else:
            return []
    elif re.match(r"(?i)CN[ /-]?\d", content.number or "") or any(
        words.CREDIT_HINT.search(each) or words.CREDIT_TITLE.fullmatch(each) for each in cells
    ):
        text = "This was taken for a charge, but it may be a credit."
    else:
        return []
    return [Doubt("total", text)]


def _opens_as_credit(text: str) -> bool:
    return bool(words.CREDIT_TITLE.match(text.removeprefix("tax ")))


def _second_documents(rows: Sequence[Row], kind: Kind) -> list[Doubt]:
    """Doubt a file whose titled pages have different numbers, as if scanned together."""
    pages = (list(page) for _, page in groupby(rows, key=lambda row: row.page))
    found = (number_of(page, kind) for page in pages if kind in titled(page)[:1])
    if len(numbers := list(dict.fromkeys(filter(None, found)))) < 2:
        return []
    return [Doubt("number", f"This file seems to hold {listed(numbers)}. Send each on its own.")]


def _figures(rows: Sequence[Row], header: TableHeading, kind: Kind, usual: str | None) -> Content:
    """Read the lines and totals. If the decimal mark is in doubt, see which way adds up."""
    readings = {mark: _with_mark(rows, header, kind, mark) for mark in likely_marks(rows)}
    # Whole thousands are far likelier than thousandths.
    ranked = sorted(readings.values(), key=lambda each: (_soundness(each), _size(each)))
    other, best = ranked[0], ranked[-1]
    if best == other or _soundness(best) > _soundness(other):
        return best
    # No invoice in pounds is for 1.234 of them, so custom settles only what it makes whole cents.
    if usual and (readings[usual].total or 0) % CENT == 0:
        return readings[usual]
    field = "lines" if best.total == other.total else "total"
    text = "Nothing shows which mark is the decimal, so a figure such as 1.234 could be 1234."
    return replace(best, doubts=(*best.doubts, Doubt(field, text)))


def _soundness(content: Content) -> int:
    """Count the checks that pass: one for the total, and one for each line that multiplies."""
    return bool(reconcile(content)) + sum(
        multiplies(line.quantity, line.unit_price, line.amount)
        for line in content.lines
        if line.quantity and line.unit_price and line.amount
    )


def _size(content: Content) -> Decimal:
    quantities = (line.quantity for line in content.lines if line.quantity)
    return abs(content.total or sum(quantities, Decimal(0)))


def _with_mark(rows: Sequence[Row], header: TableHeading, kind: Kind, mark: str) -> Content:
    """Read the lines and totals, taking `mark` as the decimal mark."""
    figures = _with_whole_sums([figures_in(row, mark) for row in rows], header)
    if kind is Kind.DELIVERY_NOTE:
        items = ItemTable(rows, figures, header).counted_items()
        return Content(kind=kind, lines=tuple(item.line for item in items))
    above, below = figures[: header.rows.start], figures[header.rows.stop :]
    if _has_product(above) and not _has_product(below):
        header = NO_HEADER  # It heads something else, such as a summary of tax.
    items = ItemTable(rows, figures, header).priced_items()
    counted = {item.row for item in items if item.proved}
    others = (index for index in range(len(rows)) if index not in counted)
    sums = [each for index in others for each in sums_in(rows, figures, index, header)]
    rates = {figure.value for row in figures for figure in row if figure.percent}
    content = Settlement(items, sums, rates).content(kind)
    return replace(content, paid=paid_of(sums, content.total))


def _has_product(figures: Sequence[Sequence[Figure]]) -> bool:
    return any(find_product(row, NO_HEADER) for row in figures)


def _with_whole_sums(figures: list[list[Figure]], header: TableHeading) -> list[list[Figure]]:
    """Count as money the sums printed with no cents: by their column, or if none has cents."""
    centless = not any(f.money and f.value % 1 for row in figures for f in row)
    centless &= not header.has(ColumnMeaning.AMOUNT)

    def is_sum(figure: Figure, index: int) -> bool:
        if figure.percent or figure.cell.text != figure.place.text or index < header.rows.stop:
            return False
        if centless and figure is figures[index][-1]:
            return figure.otherwise is not None or bool(header.rows) or len(figures[index]) > 2
        return header.over(figure.place) in ({ColumnMeaning.AMOUNT}, {ColumnMeaning.PRICE})

    return [
        [replace(figure, money=True) if is_sum(figure, index) else figure for figure in row]
        for index, row in enumerate(figures)
    ]
