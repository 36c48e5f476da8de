"""Which of the names on a document is the supplier's, and which the buyer's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.content import Doubt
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
_STREET = re.compile(r"^[^:]*(?:\d\w?,? [^\W\d]{3}|[^\W\d]{3}\.?,? \d)[^:]*$")
_LETTERHEAD_ROWS = 25
_BLOCK_ROWS = 6
_MOST_NAMES = 8
# Both in heights of the document's usual type.
_LETTERHEAD_SIZE = 1.15
_TOP_MARGIN = 9


@dataclass(frozen=True, slots=True)
class Parties:
    """The names on a document."""

    supplier: str | None
    other_names: tuple[str, ...]
    buyer: str | None
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True, slots=True)
class _Candidate:
    name: str
    score: float
    marked: bool
    """Whether something shows it to be the seller's, as a label or a letterhead's type does."""
    firm: bool
    """Whether it has a legal form, or an address beneath it."""
    leads: bool
    """Whether it stands at the very top, above where a letter is addressed."""
    contact: bool
    """Whether a telephone number or the like follows it, as one seldom follows an addressee."""


def parties_of(rows: Sequence[Row], *, table_starts: int) -> Parties:
    """Return the likeliest supplier, with a doubt if that name could as well be the buyer's."""
    buyers = _blocks(rows, words.BUYER)
    labelled = (_name_in(c, words.BUYER) for row in rows for c in row.cells if c in buyers)
    buyer = next(filter(None, labelled), None)
    found = sorted(_candidates(rows, buyers, table_starts), key=lambda each: -each.score)
    if not found:
        return Parties(None, (), buyer, ())
    best, supplier = found[0], _in_full([each.name for each in found])
    # A line of an address may pass for a name, but not for one with a legal form.
    rivals = [c for c in found if c.firm and not _alike(c.name, supplier)]
    rivals = [c for c in rivals if _has_legal_form(c.name) or not _has_legal_form(supplier)]
    placed = best.leads or best.contact
    if buyer:
        sure = not _alike(buyer, supplier) and (best.marked or best.firm or placed)
    elif best.marked:
        sure = best.contact or not any(rival.contact for rival in rivals)
    else:
        sure = placed and not rivals
    others = [c.name for c in found if c.name != supplier and not (buyer and _alike(c.name, buyer))]
    text = f"“{supplier}” was taken for the supplier, but the page does not make that clear."
    doubts = () if sure else (Doubt("supplier", text, blocks=False),)
    return Parties(supplier, tuple(dict.fromkeys(others))[:_MOST_NAMES], buyer, doubts)


def _candidates(rows: Sequence[Row], buyers: set[Cell], table_starts: int) -> list[_Candidate]:
    """Score each name but the buyer's by its label, legal form, size, place and web address."""
    text = fold("\n".join(row.text for row in rows))
    web_names = {_letters(name) for name in _WEB_NAME.findall(text)}
    usual = median(cell.height for row in rows for cell in row.cells)
    sellers = _blocks(rows, words.SELLER)
    top = min(table_starts, _LETTERHEAD_ROWS)
    found: list[_Candidate] = []
    for index, row in enumerate(rows):
        for cell in row.cells:
            if not (name := _name_in(cell, words.SELLER)) or cell in buyers - sellers:
                continue
            form, beneath = _has_legal_form(name), under(cell, rows, index, depth=1)
            registered = any(words.REGISTERED.search(fold(c.text)) for c in (cell, *beneath))
            labelled = cell in sellers or (registered and (form or index >= top))
            web = any(len(w) > 3 and _letters(fold(name)).startswith(w) for w in web_names)
            if index >= top and not (form or labelled or web):
                continue
            block = under(cell, rows, index, depth=_BLOCK_ROWS)
            size = cell.height / usual
            score = 3.0 * form + 4 * labelled + 3 * web
            score += 3 * min(size - 1, 1) + 3 / (1 + len(found)) * (index < top)
            found.append(
                _Candidate(
                    _completed(name, cell, rows, index),
                    score,
                    marked=labelled or web or size >= _LETTERHEAD_SIZE,
                    firm=form or any(_STREET.search(each.text) for each in beneath),
                    leads=cell.middle < _TOP_MARGIN * usual,
                    contact=any(words.CONTACT.search(fold(c.text)) for c in (cell, *block)),
                )
            )
    return found


def _in_full(names: Sequence[str]) -> str:
    """Return the first name, or a longer form of it, since a logo often has just the start."""
    if _has_legal_form(names[0]):
        return names[0]
    fuller = [name for name in names if fold(name).startswith(f"{fold(names[0])} ")]
    fuller = [name for name in fuller if _has_legal_form(name) or " " not in names[0]]
    return max(fuller, key=_has_legal_form, default=names[0])


def _alike(one: str, other: str) -> bool:
    one, other = _letters(fold(one)), _letters(fold(other))
    return one.startswith(other) or other.startswith(one)


def _blocks(rows: Sequence[Row], label: re.Pattern[str]) -> set[Cell]:
    """Return the cell with the first name beside or under each such label."""
    named = set()
    for index, row in enumerate(rows):
        for place, cell in enumerate(row.cells):
            opening = re.split("[:/]", fold(cell.text))[0]
            if label.fullmatch(opening.strip()) or label.fullmatch(
                opening.removesuffix(" address")
            ):
                below = under(cell, rows, index, depth=3)
                beside = row.cells[place + 1 : place + 2]
                close = [each for each in beside if cell.gap(each) < 6 * cell.height]
                fields = [r.cells[1] for r in rows[index : index + 4] if _is_name_field(r)]
                cells = (cell, *fields, *close, *below)
                named.update([each for each in cells if _name_in(each, label)][:1])
    return named


def _is_name_field(row: Row) -> bool:
    return len(row.cells) > 1 and fold(row.cells[0].text).strip(": ") in ("name", "nom", "naam")


def _name_in(cell: Cell, role: re.Pattern[str]) -> str | None:
    """Return the part of a cell that could be a company's name, unless it has another's label."""
    label, _, text = cell.text.rpartition(":")
    if label and not role.fullmatch(fold(label)):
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
    is_label = words.SELLER.fullmatch(folded) or words.BUYER.fullmatch(folded.split("/")[0])
    return None if is_label else name


def _has_legal_form(name: str) -> bool:
    return any(found.start() for found in words.LEGAL_FORM.finditer(fold(name)))


def _completed(name: str, cell: Cell, rows: Sequence[Row], index: int) -> str:
    """Continue a name that ends in "&" with the text beneath it."""
    if name.endswith("&") and (rest := under(cell, rows, index)):
        return f"{name} {rest[0].text}"
    return name


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text)
