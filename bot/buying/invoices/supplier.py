"""Which of the names on a document is the supplier's."""

import re
from collections.abc import Sequence
from statistics import median

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.dates import dates_in
from okayed.bot.buying.invoices.layout import Cell, Row, under
from okayed.bot.buying.invoices.vocabulary import fold

_NOT_NAMES = (
    words.INVOICE_TITLE,
    words.CREDIT_TITLE,
    words.DELIVERY_TITLE,
    words.ANY_NUMBER,
    words.BANK,
    words.phrases("page, seite, pagina, tel, fax, www, copy, original, date, datum, fecha, data"),
)
_ADDRESS_FOLLOWS = re.compile(r" [-–|·•] |[·•|]| \(?\d{3}|, (?!Inc|LLC|Ltd|S\.?[LA])")
_WEB_NAME = re.compile(r"(?:@|www\.)([a-z0-9-]+)\.")
_LETTERHEAD_ROWS = 25


def supplier_of(rows: Sequence[Row], *, table_starts: int) -> str | None:
    """Return the name that is likeliest to be the supplier's.

    It weighs a seller's label, a legal form, size, height on the page and a matching web name.
    """
    text = fold("\n".join(row.text for row in rows))
    web_names = {_letters(name) for name in _WEB_NAME.findall(text)}
    usual = median(cell.height for row in rows for cell in row.cells)
    sellers, buyers = _blocks(rows, words.SELLER), _blocks(rows, words.BUYER)
    top = min(table_starts, _LETTERHEAD_ROWS)
    scored: list[tuple[float, str]] = []
    for index, row in enumerate(rows):
        for cell in row.cells:
            if not (name := _name_in(cell)):
                continue
            form = _has_legal_form(name)
            if index >= top and not form and cell not in sellers:
                continue
            score = 3.0 * form + 4 * (cell in sellers) - 8 * (cell in buyers)
            score += 3 * min(cell.height / usual - 1, 1) + 3 / (1 + len(scored)) * (index < top)
            score += 3 * any(len(w) > 3 and _letters(fold(name)).startswith(w) for w in web_names)
            scored.append((score, _completed(name, cell, rows, index)))
    names = [name for _, name in sorted(scored, key=lambda each: -each[0])]
    if not names or _has_legal_form(names[0]):
        return next(iter(names), None)
    # A logo often has just the start of the name.
    fuller = [name for name in names if fold(name).startswith(f"{fold(names[0])} ")]
    fuller = [name for name in fuller if _has_legal_form(name) or " " not in names[0]]
    return max(fuller, key=_has_legal_form, default=names[0])


def _blocks(rows: Sequence[Row], label: re.Pattern[str]) -> set[Cell]:
    """Return the cell with the first name beside or under each such label."""
    named = set()
    for index, row in enumerate(rows):
        for place, cell in enumerate(row.cells):
            opening = re.split("[:/]", fold(cell.text))[0]
            if label.fullmatch(opening.removesuffix(" address").strip()):
                below = under(cell, rows, index, depth=3)
                beside = row.cells[place + 1 : place + 2]
                close = [each for each in beside if cell.gap(each) < 6 * cell.height]
                fields = [r.cells[1] for r in rows[index : index + 4] if _is_name_field(r)]
                named.update([c for c in (cell, *fields, *close, *below) if _name_in(c)][:1])
    return named


def _is_name_field(row: Row) -> bool:
    return len(row.cells) > 1 and fold(row.cells[0].text).strip(": ") in ("name", "nom", "naam")


def _name_in(cell: Cell) -> str | None:
    """Return the part of a cell that could be a company's name, if any."""
    label, _, text = cell.text.rpartition(":")
    if label and not words.SELLER.fullmatch(fold(label)):
        return None
    name = _ADDRESS_FOLLOWS.split(text.strip())[0].strip(" ,")
    folded = fold(name)
    letters = len(_letters(folded))
    if letters < 3 or letters < len(name) / 2 or len(name.split()) > 7 or "@" in name:
        return None
    if (
        re.search(r"^\d+\w? |^\W|\d$", name)
        or dates_in(name)
        or any(w.search(folded) for w in _NOT_NAMES)
    ):
        return None
    role = words.SELLER.fullmatch(folded) or words.BUYER.fullmatch(folded.split("/")[0])
    return None if role else name


def _has_legal_form(name: str) -> bool:
    return any(found.start() for found in words.LEGAL_FORM.finditer(fold(name)))


def _completed(name: str, cell: Cell, rows: Sequence[Row], index: int) -> str:
    """Continue a name that ends in "&" with the text beneath it."""
    if name.endswith("&") and (rest := under(cell, rows, index)):
        return f"{name} {rest[0].text}"
    return name


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text)
