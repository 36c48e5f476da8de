"""Matching a file's codes and names to the shop's own spelling of them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing.cells import tidy
from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded, Choices
from okayed.adapters.targets.shop.importing.report import ImportReport, Reason
from okayed.adapters.targets.shop.tables import key_of
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import listed

_NUMERIC = re.compile(r"0*(\d+?)(?:\.0)?")
_ADD_SUPPLIER = insert_into(tables.suppliers, omit=tables.SUPPLIER_DETAILS).on_conflict_do_update(
    index_elements=["name"], set_={"removed_on": sa.null()}
)


class Spellings(dict[str | None, str]):
    """Gives the first spelling of a name in any letter case, and `blank` for none."""

    def __init__(self, known: Iterable[str], *, blank: str = "") -> None:
        self._first = {key_of(name): name for name in known}
        self._blank = blank

    def __missing__(self, name: str | None) -> str:
        written = name or self._blank
        spelling = self[name] = self._first.setdefault(key_of(written), written)
        return spelling


def stored(tx: Tx, column: sa.Column[str]) -> list[str]:
    return list(tx.connection.scalars(sa.select(column).distinct()))


def item_names(tx: Tx) -> dict[str, str]:
    return dict(tx.connection.execute(sa.select(tables.items.c.sku, tables.items.c.name)).all())


def warehouses(tx: Tx, choices: Choices, *also: str) -> Spellings:
    known = [*also, *stored(tx, tables.stock.c.warehouse)]
    return Spellings(known, blank=tidy(choices.warehouse or ""))


def add_suppliers(tx: Tx, names: Iterable[str]) -> None:
    tx.run_many(_ADD_SUPPLIER, [{"name": name, "key": key_of(name)} for name in names])


class Skus(dict[str | None, str | None]):
    """Gives the item that a code means, or None."""

    def __init__(self, tx: Tx) -> None:
        skus = stored(tx, tables.items.c.sku)
        if not skus:
            raise OkayedError(
                "the shop has no items yet. Import them first: okayed shop import items FILE."
            )
        self._by_key = {key_of(sku): sku for sku in skus}
        # Spreadsheets turn 00417 into 417, which is safe to undo when only one item fits.
        numeric = [(found[1], sku) for sku in skus if (found := _NUMERIC.fullmatch(sku))]
        uses = Counter(number for number, _ in numeric)
        self._by_number = {number: sku for number, sku in numeric if uses[number] == 1}

    def __missing__(self, code: str | None) -> str | None:
        if code is None:
            return None
        # NFKC makes plain letters of full-width ones.
        spellings = (key_of(code), key_of(unicodedata.normalize("NFKC", code)))
        sku = self._by_key.get(spellings[0]) or self._by_key.get(spellings[1])
        if sku is None and (found := _NUMERIC.fullmatch(code)):
            sku = self._by_number.get(found[1])
        if sku is not None:
            self[code] = sku
        return sku


def refuse_mostly_unknown(report: ImportReport, choices: Choices) -> None:
    """Skipping is for the odd postage line, and must not hide a wrong file or column."""
    unknown = report.skipped[Reason.UNKNOWN_ITEM]
    lines = report.imported + report.skipped.total() - report.skipped[Reason.NOT_DATA]
    if 2 * unknown > lines and not choices.skip_unknown:
        raise ChoiceNeeded(
            f"{unknown:,} of its {lines:,} lines name no item of the shop, such as "
            f"{listed([repr(code) for code in report.commonest_unknown()])}. Import those items "
            "first, name the right column with --column sku=HEADER, or pass --skip-unknown.",
            option="skip_unknown",
        )
