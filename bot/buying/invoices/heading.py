"""What a document says of itself: its kind, its number, its dates and the orders that it fills."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.content import Doubt, Kind
from okayed.bot.buying.invoices.dates import PrintedDate, dates_in, shown_day_first
from okayed.bot.buying.invoices.layout import Cell, Row, under
from okayed.bot.buying.invoices.payment import due_by_terms
from okayed.bot.buying.invoices.regions import writes_day_first
from okayed.bot.buying.invoices.vocabulary import fold

_TITLES = {
    Kind.CREDIT_NOTE: words.CREDIT_TITLE,
    Kind.DELIVERY_NOTE: words.DELIVERY_TITLE,
    None: words.OTHER_TITLE,
    Kind.INVOICE: words.INVOICE_TITLE,
}
_IDENTIFIER = re.compile(
    r"[\s:.#°º-]*(?:(?i:n[or°º]|n\.º?|number|nummer)[.:° ]+)?"
    r"((?:[A-Z]{1,3} )?(?=[\w/.-]*\d)\w(?:[\w/.-]{0,38}\w)?)(?![\w%]|[,./-]\w)"
)
_LIST_SEPARATOR = re.compile(r" ?[,;&+] ?| (?:/|and|und|et|en|y|e) ")
_LONGEST_TITLE = 60


def titled(rows: Sequence[Row]) -> list[Kind | None]:
    """Return the kinds that the text names, the likeliest title first.

    None stands for a document of another kind, such as a quote or an order.
    """
    ranked = []
    for row in rows:
        for cell in row.cells:
            if len(cell.text) <= _LONGEST_TITLE and (named := _title_in(cell, row)):
                kind, bare = named
                if bare or kind:
                    ranked.append((cell.height * (1.3 if bare else 1), kind))
    # Sizes this close are one size, and then the earlier wins.
    best = max((size for size, _ in ranked), default=0)
    return [kind for size, kind in sorted(ranked, key=lambda each: each[0] < 0.85 * best)]


def _title_in(cell: Cell, row: Row) -> tuple[Kind | None, bool] | None:
    """Return the kind that a cell names, if any, and whether the cell holds nothing else."""
    text = fold(re.sub(r"(?<=\b\w) (?=\w\b)", "", cell.text))  # I N V O I C E
    for kind, title in _TITLES.items():
        if title.search(text):
            rest = title.sub("", text).removeprefix("tax").strip(" .")
            beside = (each for each in row.cells if each.left > cell.left)
            labels = not kind and any(_IDENTIFIER.match(each.text) for each in beside)
            return kind, not (rest or labels)
    return None


def number_of(rows: Sequence[Row], kind: Kind) -> str | None:
    """Return the document's own number, trying the surest labels first."""
    own = words.DELIVERY_NUMBER if kind is Kind.DELIVERY_NOTE else words.INVOICE_NUMBER
    title = _TITLES[kind]
    by_own, by_title = list(_labelled(rows, own)), _labelled(rows, title, below=False)
    # A credit note also quotes the number of the invoice that it corrects.
    if kind is Kind.CREDIT_NOTE:
        by_own = [each for each in by_own if not _names_an_invoice(each[0])]
    searches = [
        *((by_title, by_own) if kind is Kind.CREDIT_NOTE else (by_own, by_title)),
        _labelled(rows, words.DOCUMENT_NUMBER),
        _bare_numbers(rows, title),
    ]
    found = (
        _whole_number(value, sure=search is by_own)
        for search in searches
        for label, value in search
        if not words.ANOTHER_DOCUMENT.match(label)
    )
    return next(filter(None, found), None)


def _names_an_invoice(label: str) -> bool:
    invoice = re.search("inv|rechnung|fa[ckt]tu", label)
    return bool(invoice) and not words.CREDIT_TITLE.search(label)


def _whole_number(value: str, *, sure: bool) -> str | None:
    """Return the number that starts a value, unless it is the start of something longer.

    More digits may make it a telephone number and, unless its label is `sure`, words an address.
    """
    if not (number := _identifier(value)):
        return None
    rest = value.partition(number)[2]
    if ":" in rest or dates_in(rest):
        return number
    goes_on = re.match(r" \d", rest) or (not sure and len(number) < 6 and re.match(r",? ?\w", rest))
    return None if goes_on else number


def _bare_numbers(rows: Sequence[Row], title: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield the values after a plain "No.", or under the title.

    An address has a "No." too, but it goes on after a comma.
    """
    for label, value in _labelled(rows, words.ANY_NUMBER):
        if title.search(label) or (words.ANY_NUMBER.fullmatch(label) and "," not in value):
            yield label, value
    yield from ((label, value) for label, value in _labelled(rows, title) if " " not in value)


def orders_of(rows: Sequence[Row]) -> list[str]:
    """Return the buyer's order numbers: those with an order's label, then those that start "PO"."""
    values = [value for _, value in _labelled(rows, words.ORDER) if _identifier(value)]
    values = values or [v for _, v in _labelled(rows, words.REFERENCE) if _identifier(v)][:1]
    named: list[str | None] = []
    for first, *rest in map(_LIST_SEPARATOR.split, values):
        if len(_identifier(first) or "") > 1:  # One digit is likelier a house's number.
            named += [_identifier(first), *(_whole_number(each, sure=False) for each in rest)]
    bare = [found for row in rows for found in re.findall(r"\bPO[-/]?\d[\w/-]*", row.text)]
    return list(dict.fromkeys(filter(None, (*named, *bare))))


def date_of(
    rows: Sequence[Row], kind: Kind, currency: str | None
) -> tuple[date | None, list[Doubt]]:
    """Return the document's date, with a doubt if it could be another."""
    labelled = next(_dates(rows, kind), None)
    bare = [] if labelled else list(_unlabelled_dates(rows))
    if not (printed := labelled or next(iter(bare), None)):
        return None, []
    day, other = _readings(printed, rows, currency)
    if day and other:
        one, other = (day, other) if day == printed.day_first else (other, day)
        question = f"The date could be {one.day} {one:%B %Y} or {other.day} {other:%B %Y}."
        return day, [Doubt("date", question)]
    if len({each.day_first or each.month_first for each in bare}) > 1:
        text = f"No date is labelled as its own, so the first, {day}, was taken."
        return day, [Doubt("date", text, blocks=False)]
    return day, []


def due_date_of(rows: Sequence[Row], issued_on: date | None, currency: str | None) -> date | None:
    """Return the printed due date, or else the end of the payment terms. None if it is unclear."""
    for _, value in _labelled(rows, words.DUE_DATE):
        for printed in dates_in(value)[:1]:
            days = filter(None, _readings(printed, rows, currency))
            possible = [day for day in days if not issued_on or day >= issued_on]
            if len(possible) == 1:
                return possible[0]
    cells = (cell.text for row in rows for cell in row.cells if words.TERMS.search(fold(cell.text)))
    values = (value for label, value in _labelled(rows, words.TERMS) if len(label.split()) <= 3)
    return due_by_terms([*cells, *values], issued_on)


def _readings(
    printed: PrintedDate, rows: Sequence[Row], currency: str | None
) -> tuple[date | None, date | None]:
    """Return a printed date's likelier meaning, and its other one if nothing rules that out."""
    one, other = printed.day_first, printed.month_first
    if not (one and other) or one == other:
        return one or other, None
    text = "\n".join(row.text for row in rows)
    day_first = shown_day_first(text)
    if day_first is None:
        day_first = writes_day_first(text, currency)
    if day_first is not None:
        return one if day_first else other, None
    return (other, one) if currency == "USD" else (one, other)


def _dates(rows: Sequence[Row], kind: Kind) -> Iterator[PrintedDate]:
    """Yield the labelled dates that may be the document's own, the surest first."""
    own = words.DELIVERY_DATE if kind is Kind.DELIVERY_NOTE else words.INVOICE_DATE
    for label in (own, words.ANY_DATE):
        for text, value in _labelled(rows, label):
            for found in dates_in(value)[:1]:
                said = text + fold(value[: found.start])
                quoted = words.ANOTHER_DOCUMENT.match(said)
                if not quoted and (label is own or not words.OTHER_DATE.search(said)):
                    yield found


def _unlabelled_dates(rows: Sequence[Row]) -> Iterator[PrintedDate]:
    for row in rows:
        for found in dates_in(row.text)[:1]:
            said = fold(row.text[: found.start])
            if not (words.OTHER_DATE.search(said) or words.ANOTHER_DOCUMENT.match(said)):
                yield found


def _labelled(
    rows: Sequence[Row], label: re.Pattern[str], *, below: bool = True
) -> Iterator[tuple[str, str]]:
    """Yield each label, folded, with what may be its value: the text after, beside or below it."""
    for index, row in enumerate(rows):
        for place, cell in enumerate(row.cells):
            text = fold(cell.text)
            if not (found := label.search(text)) or words.TOTAL.search(text):
                continue
            if re.search(r"\d", rest := cell.text[found.end() :]):
                yield text[: found.end()], rest
                continue
            beside = [each for each in row.cells[place + 1 :] if each.text != ":"][:1]
            for value in [*beside, *(under(cell, rows, index) if below else ())]:
                # A value that starts with words of its own belongs to them.
                if not re.match(r"\W*[^\W\d]{3}[^\d:]*:", value.text):
                    yield text.strip(" .:"), value.text
                    if re.match(r"\W*\w*\d", value.text):
                        break


def _identifier(text: str) -> str | None:
    """Return the document number that starts the text, unless it is a date."""
    found = _IDENTIFIER.match(text)
    if not found or any(each.start <= found.start(1) for each in dates_in(text)):
        return None
    return found[1]
