"""Giving each line the code of its item, from the item's name if the file has no code for it."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from okayed.adapters.targets.shop.importing.cells import tidy
from okayed.adapters.targets.shop.importing.headers import Header
from okayed.adapters.targets.shop.importing.kinds import KINDS
from okayed.adapters.targets.shop.importing.lines import LineReader, Lines, name_in
from okayed.adapters.targets.shop.importing.report import ImportReport, Reason
from okayed.adapters.targets.shop.importing.sheets import Cell, Row

_TYPED = str.maketrans("‐–—‘’“”", "---''\"\"")


def _key(text: str) -> str:
    """Return a name without the case, spacing and curly punctuation in which copies differ."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPED).casefold().split())


@dataclass(frozen=True)
class _Survey:
    """What a whole file of items says about its codes."""

    shared: set[str]
    """The codes and names that an export gives to several products."""
    mostly_uncoded: bool


class Codes:
    def __init__(self, header: Header, report: ImportReport, items: Mapping[str, str]) -> None:
        """`items` has the name of each of the shop's items, by its code."""
        self._header, self._report, self._items = header, report, items
        at = header.positions["sku"]
        self._named_only = at == header.positions.get("name")
        self._columns = [] if self._named_only else [at]
        others = header.candidates(KINDS[report.kind][0]) if header.layout else []
        if header.layout and "sku" in header.layout.columns and others[:1] == [at]:
            self._columns = others

    def fill(self, lines: Lines) -> None:
        codes = lines.columns["sku"]
        if not self._header.layout and not self._named_only and all(codes):
            return
        code_of = self._code_to_count if self._report.kind == "items" else self._code_to_find
        lines.columns["sku"] = codes = list(map(code_of, lines.rows))
        if self._report.kind == "items":
            lines.skip((not code for code in codes), Reason.NO_CODE, self._report.skipped)
        elif self._report.kind != "sales":
            lines.skip((not code for code in codes), Reason.UNKNOWN_ITEM, self._report.skipped)

    def _written(self, row: Row) -> list[str]:
        return [code for at in self._columns if (code := tidy(row[at]))]

    def _code_to_find(self, row: Row) -> Cell:
        """Return what should find a stored item, or else what to report as unknown."""
        codes = self._written(row)
        if codes and not self._header.layout:
            return codes[0]
        if known := [code for code in codes if _key(code) in self._by_code]:
            return known[0]
        name = name_in(row, self._header)
        if codes:
            # The item may have been imported under its name, as when its variants share a code.
            return self._by_code.get(_key(name), codes[0])
        return self._called(name) or name

    def _code_to_count(self, row: Row) -> Cell:
        """Return the code under which to store an item's stock, or nothing if it has none."""
        shared = self._survey.shared
        if codes := [code for code in self._written(row) if _key(code) not in shared]:
            return next((code for code in codes if _key(code) in self._by_code), codes[0])
        if _key(name := name_in(row, self._header)) in shared:
            return ""
        if known := self._called(name):
            return known
        if not self._survey.mostly_uncoded or _key(name) in self._by_name:
            return ""
        self._report.note_once("Most lines have no code, so each new item's name is its code.")
        return name

    def _called(self, name: str) -> str | None:
        return self._by_code.get(_key(name)) or self._by_name.get(_key(name))

    @cached_property
    def _by_code(self) -> dict[str, str]:
        return {_key(sku): sku for sku in self._items}

    @cached_property
    def _by_name(self) -> dict[str, str | None]:
        """A name that several items have gives None."""
        found: dict[str, str | None] = {}
        for sku, name in self._items.items():
            found[_key(name)] = None if _key(name) in found else sku
        return found

    @cached_property
    def _survey(self) -> _Survey:
        products = set()
        for lines in LineReader(self._header, "items").batches():
            places = lines.columns.get("warehouse") or [""] * len(lines.rows)
            for row, place in zip(lines.rows, places, strict=True):
                codes = tuple(map(_key, self._written(row)))
                products.add((codes, _key(name_in(row, self._header)), place, hash(tuple(row))))
        uses = Counter((k, place) for codes, name, place, _ in products for k in {*codes, name})
        # In a file of one's own, lines that disagree are a mistake, which is reported instead.
        shared = {key for (key, _), count in uses.items() if count > 1 and self._header.layout}
        uncoded = sum(shared.issuperset(codes) for codes, *_ in products)
        return _Survey(shared, 2 * uncoded > len(products))
