"""The rows of a table that are items, read into lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.arithmetic import Product, find_product
from okayed.bot.buying.invoices.columns import ColumnMeaning, TableHeading
from okayed.bot.buying.invoices.content import PrintedLine
from okayed.bot.buying.invoices.dates import dates_in
from okayed.bot.buying.invoices.descriptions import CODE, Descriptions, ItemRow, is_wordy
from okayed.bot.buying.invoices.figures import Figure
from okayed.bot.buying.invoices.layout import Cell, Row
from okayed.bot.buying.invoices.regions import CURRENCY
from okayed.bot.buying.invoices.summary import SumKind, labelled, role_of, sums_in
from okayed.bot.buying.invoices.vocabulary import fold

_CLOSING = (SumKind.NET, SumKind.TOTAL, SumKind.DUE)


@dataclass(frozen=True)
class ItemTable:
    """A document's rows and their figures, from which its items are read."""

    rows: Sequence[Row]
    figures: Sequence[Sequence[Figure]]
    header: TableHeading

    def priced_items(self) -> list[ItemRow]:
        """Return the rows of a bill that may be items. `Settlement` chooses among them."""
        items: list[ItemRow] = []
        section = 0
        for index in range(self.header.rows.stop, len(self.rows)):
            if not (sums := labelled(self.rows[index], self.figures[index])):
                continue
            roles = [role_of(label) for label, _ in sums]
            if not any(map(is_wordy, self.rows[index].cells)):
                roles = [each.role for each in sums_in(self.rows, self.figures, index, self.header)]
                roles = [role for role in roles if role in (*_CLOSING, SumKind.TAX)]
            spare = not items or items[-1].row < index - 1
            item = self._priced(index, section, any(roles), borrow=spare)
            if item:
                items.append(item)
            elif items and any(role in _CLOSING for role in roles):
                section = items[-1].section + 1
        return Descriptions(self.rows, self.figures, self.header).added_to(items)

    def counted_items(self) -> list[ItemRow]:
        """Return a delivery note's items.

        Each has a quantity in its column, or at the start of a row of words.
        """
        delivered = self.header.has(ColumnMeaning.DELIVERED)
        wanted = ColumnMeaning.DELIVERED if delivered else ColumnMeaning.QUANTITY
        items: list[ItemRow] = []
        for index in range(self.header.rows.stop, len(self.rows)):
            row, figures = self.rows[index], self.figures[index]
            if self.header.has(wanted):
                count = self._in_column(figures, wanted)
                count = count if count and (count.alone or count.cell is row.cells[0]) else None
            else:
                count = figures[0] if re.match(r"\d+ ?[x×] ", row.text) and figures else None
            label = role_of(row.cells[0].text)
            if label and (":" in row.text or self._is_only_a_label(index)):
                continue
            if not count:
                uncounted = self._item(index, PrintedLine(""), [], proved=False, section=0)
                follows = index - (items[-1].row if items else self.header.rows.stop - 1) == 1
                if follows and uncounted.line.code and uncounted.words_at:
                    items.append(uncounted)
                continue
            items.append(self._counted(index, count))
        return [
            item
            for item in Descriptions(self.rows, self.figures, self.header).added_to(items)
            if item.line.description or item.line.code
        ]

    def _counted(self, index: int, count: Figure) -> ItemRow:
        """Read one row of a delivery note.

        Prices are kept out of its description, which people who may not see costs will read.
        """
        figures, line = self.figures[index], PrintedLine("", count.value)
        prices = [figure for figure in figures if re.search(CURRENCY, figure.place.text)]
        if product := find_product(figures, self.header):
            prices += [product.price, product.amount]
            if self.header.has(ColumnMeaning.PRICE):
                line = PrintedLine("", count.value, product.price.value, product.amount.value)
        return self._item(index, line, [count, *prices], proved=False, section=0)

    def _priced(self, index: int, section: int, has_role: bool, *, borrow: bool) -> ItemRow | None:
        """Read one row of a bill as an item, or return None if it is not one.

        `has_role` says that it is labelled like a total. `borrow` lets it use figures from the row
        above.
        """
        figures = self.figures[index]
        product = find_product(figures, self.header)
        if not (product or has_role) and borrow and index > self.header.rows.stop:
            product = self._across_rows(index)
        labels = has_role and self._is_only_a_label(index)
        if product and (not labels or self._fills_the_columns(product, index)):
            used = [product.quantity, product.price, product.amount]
            quantity, price, amount = (figure.value for figure in used)
            line = PrintedLine("", quantity, price, amount, discounted=product.discounted)
            return self._item(index, line, used, proved=True, section=section)
        last = [figure for figure in figures if figure.money][-1]
        last = self._in_column([f for f in figures if f.money], ColumnMeaning.AMOUNT) or last
        before = [f for f in figures if f.place.left < last.place.left]
        count = self._in_column(before, ColumnMeaning.QUANTITY)
        prices = [f for f in before if f.money and f is not count]
        each = self._in_column(prices, ColumnMeaning.PRICE)
        if has_role and (not count or count.money or self._is_only_a_label(index)):
            return None
        if not self._ends_row(last, index):
            return None
        line = PrintedLine(
            "", count.value if count else None, each.value if each else None, last.value
        )
        lost = not count and self.header.has(ColumnMeaning.QUANTITY)  # OCR overlooks lone digits.
        if lost and each and each.value and (times := last.value / each.value) in range(1, 10):
            line = replace(line, quantity=round(times, 0))
        used = [figure for figure in (count, each, last) if figure]
        return self._item(index, line, used, proved=False, section=section)

    def _across_rows(self, index: int) -> Product | None:
        """Find a product whose amount is printed a little lower than the rest of its line."""
        product = find_product([*self.figures[index - 1], *self.figures[index]], self.header)
        return product if product and product.amount in self.figures[index] else None

    def _fills_the_columns(self, product: Product, index: int) -> bool:
        """Whether a row has a quantity and a price under their headings, and is not a total.

        It is then an item, even with a name such as "Deposit" or "EX40" that reads like a label.
        """
        text = fold(self.rows[index].text).replace("subtota", "tota")
        return (
            ColumnMeaning.QUANTITY in self.header.over(product.quantity.place)
            and ColumnMeaning.PRICE in self.header.over(product.price.place)
            and not (product.discounted or words.TOTAL.search(text) or words.TAX.search(text))
        )

    def _is_only_a_label(self, index: int) -> bool:
        """Whether a row has no words but those that label totals."""
        text = fold(self.rows[index].text)
        for label in (words.NET, words.TOTAL, words.DUE, words.TAX, words.NOT_A_CHARGE):
            text = label.sub("", text)
        return not re.search("[a-z]{4}", words.COUNTED.sub("", text))

    def _ends_row(self, amount: Figure, index: int) -> bool:
        """Whether a sum stands where a line's amount would, and not in mid-sentence."""
        after = amount.cell.text[amount.end :]
        if amount.cell.text[: amount.start].rstrip().endswith("@"):
            return False
        if self.header.has(ColumnMeaning.AMOUNT):
            return len(after) <= 4 and ColumnMeaning.AMOUNT in self.header.over(amount.place)
        return len(after) <= 4 and amount.cell in self.rows[index].cells[-2:]

    def _in_column(self, figures: Sequence[Figure], column: ColumnMeaning) -> Figure | None:
        fitting = [
            figure
            for figure in figures
            if not figure.percent
            and (figure.start == 0 or figure.alone)
            and column in self.header.over(figure.place)
        ]
        return fitting[-1] if fitting else None

    def _item(
        self, index: int, line: PrintedLine, used: Sequence[Figure], *, proved: bool, section: int
    ) -> ItemRow:
        """Complete a line with the description and code that stand beside its figures."""
        cells = [_without(cell, used) for cell in self.rows[index].cells]
        codes = [cell for cell in cells if self._is_code(cell)]
        texts = [cell for cell in cells if cell not in codes and is_wordy(cell)]
        placed = [cell for cell in texts if ColumnMeaning.DESCRIPTION in self.header.over(cell)]
        counted = {figure.cell.right for figure in used if figure.alone and figure.start == 0}
        loose = [cell for cell in texts if cell.right not in counted or " " in cell.text]
        # A description such as "EX40, 30 TB" has no word of three letters.
        terse = [c for c in cells if self.header.over(c) == {ColumnMeaning.DESCRIPTION}]
        terse = [cell for cell in terse if len(re.findall(r"[^\W\d]{2,}", cell.text)) > 1]
        text = max(placed or loose or terse, key=lambda cell: len(cell.text), default=None)
        # A long run of digits is a barcode, and no code of the supplier's own.
        codes.sort(key=lambda cell: bool(re.fullmatch(r"\d{12,}\W?", cell.text)))
        code = max(codes, key=lambda c: ColumnMeaning.CODE in self.header.over(c), default=None)
        line = replace(
            line, description=text.text if text else "", code=code.text if code else None
        )
        return ItemRow(index, line, proved, section, text)

    def _is_code(self, cell: Cell) -> bool:
        if dates_in(cell.text):
            return False
        over = self.header.over(cell)
        if ColumnMeaning.CODE in over and re.fullmatch(r"[\w./-]{3,30}", cell.text):
            return not cell.text.isalpha() or (over == {ColumnMeaning.CODE} and cell.text.isupper())
        numeric = over & {ColumnMeaning.QUANTITY, ColumnMeaning.PRICE}
        return bool(CODE.fullmatch(cell.text)) and not numeric


def _without(cell: Cell, used: Sequence[Figure]) -> Cell:
    """Return the part of a cell that lies between a leading figure and any later one."""
    inside = [figure for figure in used if figure.cell is cell]
    start = max((figure.end for figure in inside if figure.start == 0), default=0)
    end = min((figure.start for figure in inside if figure.start), default=len(cell.text))
    text = cell.text[start:end]
    kept = re.sub(r"^\s*(?:[x×*]\s)?\s*", "", text) if start else text
    return cell.part(end - len(kept), end - len(kept) + len(kept.rstrip(" @")))
