"""Choosing the total, the tax, the adjustments and the lines that best bear each other out.

The total is always a figure that is printed. Arithmetic chooses among such figures; it never
supplies one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from heapq import nlargest
from itertools import accumulate, combinations, product

from okayed.bot.buying.invoices import vocabulary as words
from okayed.bot.buying.invoices.content import Adjustment, Content, Doubt, Kind, amount_of
from okayed.bot.buying.invoices.descriptions import ItemRow
from okayed.bot.buying.invoices.reconciling import CENT, HIGHEST_TAX_RATE, reconcile, slack
from okayed.bot.buying.invoices.summary import Sum, SumKind, role_of
from okayed.bot.buying.invoices.vocabulary import fold

# These keep the search small whatever the document's length. The last of each are tried.
_MOST_TOTALS = 10
_MOST_TAXES = 8
_MOST_ADJUSTMENTS = 8
_MOST_SECTIONS = 3
_LONGEST_SECTION = 50
_LABEL_WEIGHT = {SumKind.TOTAL: 2.0, SumKind.DUE: 1.5}

_Adjustments = tuple[Adjustment, ...]


@dataclass(frozen=True, slots=True)
class _Tax:
    """One candidate for the document's tax: a printed sum, several added up, or none."""

    amount: Decimal | None
    parts: int = 0
    included: bool = False
    """Whether its label says that the total includes it."""
    labelled: bool = True
    base: Decimal | None = None
    """The sum of what its parts are shown to be charged on."""


@dataclass(frozen=True, slots=True)
class _Account:
    """One way to explain a total."""

    total: Sum
    tax: _Tax
    tax_fits: bool
    net_printed: bool
    items: Sequence[ItemRow] | None = None
    adjustments: _Adjustments = ()

    @property
    def evidence(self) -> float:
        """Score the support: lines that add up count most, then fitting tax, then printed sums."""
        score = 8.0 * (self.items is not None) + 4 * self.tax_fits + self.net_printed
        score += self.tax.labelled * (self.tax.amount is not None) + self.tax.parts / 10
        return score

    @property
    def finality(self) -> tuple[float, int]:
        """Rank this against other totals. One after discounts and rounding outranks one before."""
        score = self.evidence + 3 * bool(self.adjustments)
        score += _LABEL_WEIGHT.get(self.total.role or SumKind.NET, 0)
        score += any(role_of(each.label) is SumKind.ROUNDING for each in self.adjustments)
        return score, self.total.row


class Settlement:
    """Searches a bill's sums and item rows for the combination that adds up best.

    It works on a credit as if it were a charge, and restores the sign at the end.
    """

    def __init__(self, items: Sequence[ItemRow], sums: Sequence[Sum], rates: set[Decimal]) -> None:
        self._items = items
        self._selections = list(_selections(items))
        first = self._selections[0]
        self._sign = -1 if _amount(first) < 0 else 1
        self._sums, self._rates = sums, rates
        self._printed = {abs(each.value) for each in sums}
        self._roundings = {
            way * e.value for e in sums if e.role is SumKind.ROUNDING for way in (1, -1)
        }
        self._after = max((item.row for item in first if item.proved), default=-1)
        self._reachable = [self._ways_to_adjust(selection) for selection in self._selections]

    def content(self, kind: Kind) -> Content:
        """Return the lines, adjustments, tax and total that fit best, with any doubts."""
        taxes = list(self._taxes())
        accounts: list[_Account] = []
        for total in self._totals():
            possible = filter(self._may_stand, (self._account(total, tax) for tax in taxes))
            accounts += nlargest(1, possible, key=lambda a: a.evidence - len(a.adjustments) / 4)
        if not accounts:
            return Content(kind=kind, lines=tuple(item.line for item in self._selections[0]))
        best = max(accounts, key=lambda account: account.finality)
        items = self._selections[0] if best.items is None else best.items
        sign = -1 if best.total.value < 0 or self._sign < 0 else 1
        content = Content(
            kind=kind,
            lines=tuple(i.line if sign == self._sign else i.line.negated() for i in items),
            adjustments=tuple(replace(a, amount=a.amount * sign) for a in best.adjustments),
            tax=best.tax.amount and best.tax.amount * sign,
            total=best.total.value and abs(best.total.value) * sign,
        )
        doubts = (*self._doubts(best), *_superseded(best, accounts)) if reconcile(content) else ()
        return replace(content, doubts=doubts)

    def _totals(self) -> list[Sum]:
        """Return the sums that could be the total."""
        named = [each for each in self._sums if each.role in _LABEL_WEIGHT]
        last = max([self._after, *(each.row for each in named)])
        others = [e for e in self._sums if e.role in (SumKind.NET, None) and e.row > last]
        return [*named[-_MOST_TOTALS:], *others[:_MOST_TOTALS]]

    def _taxes(self) -> Iterator[_Tax]:
        """Yield each candidate for the tax, starting with none at all."""
        yield _Tax(None)
        taxed = [each for each in self._sums if SumKind.TAX in (each.role, each.column)]
        for each in taxed[-2 * _MOST_TAXES :]:
            yield _Tax(abs(each.value), included=_says_included(each))
        # One row for each rate, in which the tax is smaller than what it is charged on.
        by_row = {e.row: e for e in sorted(taxed, key=lambda e: -abs(e.value)) if e.value}
        parts = [by_row[row] for row in sorted(by_row)][-_MOST_TAXES:]
        for start, end in combinations(range(len(parts) + 1), 2):
            amounts = [abs(each.value) for each in parts[start:end]]
            if len(amounts) > 1:
                whole = sum(amounts, Decimal(0))
                repeats = whole == 2 * max(amounts)
                base = sum((self._beside(each) for each in parts[start:end]), Decimal(0))
                count = 0 if repeats else len(amounts)
                yield _Tax(whole, count, _says_included(parts[start]), base=base)
        unnamed = [e for e in self._sums if not e.role and "%" in e.label and e.row > self._after]
        for each in [] if taxed else unnamed[-_MOST_TAXES:]:
            yield _Tax(abs(each.value), labelled=False)

    def _beside(self, tax: Sum) -> Decimal:
        """Return the next larger sum in a tax's row: the net, even if the gross is printed too."""
        row = (abs(each.value) for each in self._sums if each.row == tax.row)
        return min((value for value in row if value > abs(tax.value)), default=Decimal(0))

    def _ways_to_adjust(self, items: Sequence[ItemRow]) -> dict[Decimal, _Adjustments]:
        """Map each sum that these lines can be brought to, to the fewest adjustments that do it."""
        rows = {item.row for item in items}
        start = _amount(items) * self._sign
        named = (SumKind.DISCOUNT, SumKind.CHARGE, SumKind.ROUNDING)
        last_total = max((e.row for e in self._sums if e.role in _LABEL_WEIGHT), default=0)
        choices = [
            each
            for each in self._sums
            if each.value and each.row not in rows
            if each.role in named or (self._is_between(each, rows, last_total))
        ]
        ways: dict[Decimal, _Adjustments] = {start: ()}
        for each in choices[-_MOST_ADJUSTMENTS:]:
            for (reached, used), amount in product(list(ways.items()), self._as_added(each)):
                way = (*used, Adjustment(each.label or "Adjustment", amount))
                ways[reached + amount] = min(ways.get(reached + amount, way), way, key=len)
        return ways

    def _is_between(self, each: Sum, rows: set[int], last_total: int) -> bool:
        """Whether a sum is a fee with a name of its own, between the items and the last total."""
        named = sum(letter.isalpha() for letter in each.label) > 3 and "%" not in each.label
        return not each.role and named and max(rows, default=last_total) < each.row < last_total

    def _as_added(self, each: Sum) -> list[Decimal]:
        """Return the signed amounts that a sum could add to the total."""
        size = abs(each.value)
        by_role = {
            SumKind.DISCOUNT: [-size],
            SumKind.CHARGE: [size],
            SumKind.ROUNDING: [size, -size],
        }
        return by_role[each.role] if each.role in by_role else [each.value * self._sign]

    def _account(self, total: Sum, tax: _Tax) -> _Account:
        """Try to reach a total with this tax, exactly if possible and otherwise with rounding."""
        whole, charged = abs(total.value), tax.amount or Decimal(0)
        plausible = 0 < charged <= (whole - charged) * HIGHEST_TAX_RATE
        net = whole - charged
        nets = {net, *(net + rounding for rounding in self._roundings)}
        shown = plausible and (tax.base in nets or bool(nets & self._printed))
        at_a_rate = any(abs(net * rate / 100 - charged) <= CENT for rate in self._rates)
        fits = plausible and (tax.included or shown or at_a_rate)
        goals = [net, *([whole] if plausible else [])]
        for exact, goal in product((True, False), goals):
            for items, ways in zip(self._selections, self._reachable, strict=True):
                cents = 0 if exact else int(max(slack(len(items)), 2 * CENT) / CENT)
                near = (goal + step * CENT for step in range(-cents, cents + 1))
                if items and (found := [ways[each] for each in near if each in ways]):
                    fits |= bool(charged) and goal != whole
                    return _Account(total, tax, fits, shown, items, min(found, key=len))
        return _Account(total, tax, fits, shown)

    def _may_stand(self, account: _Account) -> bool:
        """Whether an explanation is believable enough to compete with the others."""
        if account.tax.amount and account.tax.amount > abs(account.total.value) / 3:
            return False
        if account.tax_fits:
            return True
        if not (account.total.role and account.tax.labelled):
            return False
        # Unless tax bears it out, a total that a larger one follows is a subtotal.
        return not self._larger_after(account.total)

    def _larger_after(self, total: Sum) -> list[Sum]:
        named = (each for each in self._sums if each.role in _LABEL_WEIGHT)
        return [e for e in named if e.row > total.row and abs(e.value) > abs(total.value)]

    def _doubts(self, account: _Account) -> Iterator[Doubt]:
        """Yield the reasons to mistrust figures even though they add up."""
        total, tax = account.total, account.tax.amount
        if rivals := self._larger_after(total):
            yield Doubt("total", f"A larger total, {abs(rivals[-1].value)}, is printed as well.")
        elif total.role not in _LABEL_WEIGHT and not (
            account.tax_fits and self._is_after_tax(total)
        ):
            text = f"No figure is labelled as the total, so {abs(total.value)} was taken for it."
            yield Doubt("total", text, blocks=bool(total.role) or not account.tax_fits)
        shown = [abs(e.value) for e in self._sums if e.role is SumKind.TAX and e.value]
        if tax and not account.tax_fits:
            yield Doubt("tax", f"Nothing shows that the total includes the tax of {tax}.")
        elif not tax and set(shown) - {abs(total.value)}:
            yield Doubt("tax", f"Tax of {min(shown)} is printed, but the total leaves it out.")
        last = next((each for each in self._sums if each.row > total.row), None)
        counted = {0, *(each.amount for each in account.adjustments)}
        charged = last and last.role is SumKind.CHARGE and not _says_included(last)
        if last and charged and abs(last.value) not in counted:
            yield Doubt("total", f"The total leaves out {last.value} for “{last.label}”.")
        for item in self._left_out(account):
            name = item.line.description
            yield Doubt("lines", f"The total leaves out {item.line.amount} for “{name}”.")

    def _is_after_tax(self, total: Sum) -> bool:
        """Whether a sum is called a total and follows the tax.

        A "net total" is before tax in some countries and after it in others.
        """
        taxed = any(each.role is SumKind.TAX and each.row < total.row for each in self._sums)
        return taxed and bool(words.TOTAL.search(fold(total.label)))

    def _left_out(self, account: _Account) -> Iterator[ItemRow]:
        """Yield the rows that stand in line with the items, and that no sum accounts for."""
        kept = account.items or self._selections[0]
        rows, sections = {item.row for item in kept}, {item.section for item in kept}
        edge = min((item.words_at.left for item in kept if item.words_at), default=None)
        known = {0, abs(account.total.value), account.tax.amount}
        known |= {abs(each.amount) for each in account.adjustments}
        known.add(abs(_amount(kept)))
        rows |= _section_headings(self._items)
        for item in self._items:
            if item.row in rows or item.section not in sections or not (at := item.words_at):
                continue
            in_line = edge is not None and abs(at.left - edge) < at.height / 2
            included = words.INCLUDING.match(fold(at.text))
            if in_line and not included and abs(item.line.amount or 0) not in known:
                yield item


def _superseded(best: _Account, accounts: Sequence[_Account]) -> Iterator[Doubt]:
    """Doubt the chosen total if an earlier one was already complete.

    What follows a complete total may be an old debt, a penalty or an offer, and still add up.
    """
    for other in accounts:
        finished = other.total.role in _LABEL_WEIGHT and other.items is not None
        taxed = other.tax.amount == best.tax.amount and (other.tax_fits or not best.tax.amount)
        if not (finished and taxed and other.total.row < best.total.row):
            continue
        for each in best.adjustments:
            owed = role_of(each.label) in (SumKind.CHARGE, SumKind.ROUNDING)
            if not owed and each not in other.adjustments:
                before, after = abs(other.total.value), abs(best.total.value)
                yield Doubt("total", f"The total is {before} before “{each.label}”, {after} after.")
                return


def _amount(items: Sequence[ItemRow]) -> Decimal:
    return amount_of(item.line for item in items)


def _says_included(tax: Sum) -> bool:
    return bool(words.INCLUDING.search(fold(tax.label)))


def _selections(items: Sequence[ItemRow]) -> Iterator[Sequence[ItemRow]]:
    """Yield the sets of rows that could be the lines, likeliest first.

    A document may repeat its charges in a summary, or list the parts of a line beneath it.
    """
    if any(item.proved for item in items):
        last = max(item.section for item in items if item.proved)
        stretches = [[item for item in items if item.section <= n] for n in (last, 0)]
    else:
        sections = ([item for item in items if item.section == n] for n in range(_MOST_SECTIONS))
        stretches = sorted(sections, key=len, reverse=True)
    for stretch in [*stretches, list(items)]:
        yield stretch
        if proved := [item for item in stretch if item.proved]:
            yield [item for item in stretch if item.row <= proved[-1].row]
            yield proved
        yield [item for item in stretch if item.line.unit_price is not None]
        if placed := [(item, item.words_at) for item in stretch if item.words_at]:
            edge = min(at.left for _, at in placed)
            yield [item for item, at in placed if at.left - edge < at.height / 2]
    if headings := _section_headings(items):
        yield [item for item in items if item.row not in headings]


def _section_headings(items: Sequence[ItemRow]) -> set[int]:
    """Return the rows that have no price, and whose amount is the sum of the rows after them."""
    headings, place = set(), 0
    while place < len(items):
        item, place = items[place], place + 1
        if item.line.unit_price is None and item.line.amount:
            following = items[place : place + _LONGEST_SECTION]
            sums = list(accumulate(each.line.amount or 0 for each in following))
            if item.line.amount in sums:
                headings.add(item.row)
                place += sums.index(item.line.amount) + 1
    return headings
