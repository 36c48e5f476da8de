"""Recognising a supplier, an item or a number, however a document spells it.

Where two candidates fit equally, neither is chosen.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import filterfalse
from typing import NamedTuple, TypeVar

from okayed.bot.buying.invoices.content import PrintedLine
from okayed.bot.buying.model.records import Item

Candidate = TypeVar("Candidate")

_LEGAL_FORMS = "ltd limited plc llp llc inc co corp gmbh ag kg sa sarl sas sl srl spa bv nv"
_SILENT = frozenset({"the", "and", *_LEGAL_FORMS.split()})
_MISREAD = 90
"""Names this alike, out of 100, differ by about one letter in ten."""
_WORTH_SUGGESTING = 60


def words(text: str) -> list[str]:
    """Split text into words without case, accents, punctuation or leading zeros.

    For example, “Café-01” gives cafe and 1.
    """
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(filterfalse(unicodedata.combining, letters))
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", bare)]


def plain(text: str) -> str:
    """Return text in a form for comparing: 003411 becomes 3411, and INV-7 becomes inv 7."""
    return " ".join(words(text)) or text


def firm(name: str) -> str:
    """Return a company's name in plain words, without its legal form."""
    own = [word for word in words(name.replace(".", "")) if word not in _SILENT]
    return " ".join(own) or plain(name)


def label_of(line: PrintedLine) -> str:
    """Return the key under which a confirmed match for this line is remembered."""
    return f"code {plain(line.code)}" if line.code else f"text {plain(line.description)}"


def best(scores: Iterable[tuple[float, Candidate]]) -> Candidate | None:
    """Return the one candidate that scores above zero and above all the others, or None."""
    ranked = sorted((pair for pair in scores if pair[0] > 0), key=lambda pair: -pair[0])
    if not ranked or (len(ranked) > 1 and ranked[1][0] == ranked[0][0]):
        return None
    return ranked[0][1]


def find_supplier(printed: str, suppliers: Sequence[str], aliases: Mapping[str, str]) -> str | None:
    """Return the supplier that a printed name means: exactly, by a learned alias, or misread."""
    if same := [name for name in suppliers if name.casefold() == printed.casefold()]:
        return same[0]
    if (alias := aliases.get(firm(printed))) in suppliers:
        return alias
    return best(pair for pair in _likeness(printed, suppliers) if pair[0] >= _MISREAD)


def nearest_suppliers(printed: str, suppliers: Sequence[str]) -> list[str]:
    ranked = sorted(_likeness(printed, suppliers), reverse=True)
    return [name for score, name in ranked[:3] if score >= _WORTH_SUGGESTING]


def _likeness(printed: str, suppliers: Sequence[str]) -> list[tuple[float, str]]:
    from rapidfuzz import fuzz

    sought = firm(printed)
    return [(fuzz.ratio(sought, firm(name)), name) for name in suppliers]


def _stems(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") or word for word in words(text))


class _Clues(NamedTuple):
    """The SKUs that a line could mean, whatever was ordered."""

    certain: str | None
    coded: str | None = None
    named: Sequence[str] = ()
    """The items whose every word is in the line."""
    fuller: Sequence[str] = ()
    """The items whose names have every word of the line."""


class ItemFinder:
    """Finds the catalogue item that a printed line means.

    It matches whole words only, since one letter is all that parts oat milk from goat milk.
    """

    def __init__(self, items: Sequence[Item], confirmed: Mapping[str, str]) -> None:
        self._confirmed = confirmed
        self._clues = cache(self._clues_in)  # A line is looked up for several open orders.
        self._names = {item.sku: _stems(item.name) for item in items}
        self._by_code = {item.sku.casefold(): item.sku for item in items}
        self._by_word: defaultdict[str, list[str]] = defaultdict(list)
        for sku, name in self._names.items():
            for word in name:
                self._by_word[word].append(sku)
        self._by_rarest_word: defaultdict[str, list[str]] = defaultdict(list)
        for sku, name in self._names.items():
            self._by_rarest_word[self._rarest(name)].append(sku)

    def find(self, line: PrintedLine, ordered: Collection[str] = ()) -> str | None:
        """Return the line's SKU, or None. Ordered items are preferred, and may be named in part."""
        certain, coded, named, fuller = self._clues(line)
        if certain or coded in ordered:
            return certain or coded
        if named:
            return best((len(self._names[sku]) + (sku in ordered) / 2, sku) for sku in named)
        return best((1, sku) for sku in fuller if sku in ordered)

    def candidates(self, line: PrintedLine) -> set[str]:
        """Return every SKU that `find` could give for this line."""
        certain, coded, named, fuller = self._clues(line)
        return set(filter(None, (certain, coded, *named, *fuller)))

    def _clues_in(self, line: PrintedLine) -> _Clues:
        if (confirmed := self._confirmed.get(label_of(line))) in self._names:
            return _Clues(confirmed)
        said = _stems(line.description)
        coded = self._by_code.get((line.code or "").casefold())
        # The supplier's own code may equal the SKU of something else.
        if coded and said & self._names[coded]:
            return _Clues(coded)
        near = (sku for word in said for sku in self._by_rarest_word.get(word, ()))
        if named := [sku for sku in near if self._names[sku] <= said]:
            return _Clues(None, coded, named)
        sharing = self._by_word.get(self._rarest(said), ())
        return _Clues(None, coded, fuller=[sku for sku in sharing if said <= self._names[sku]])

    def _rarest(self, stems: frozenset[str]) -> str:
        return min(stems, key=lambda word: len(self._by_word.get(word, ())), default="")
