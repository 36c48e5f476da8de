"""Putting an import's changes into words: a few phrases for the title, and a line for each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.sent_files.changes import Change, Record
from okayed.bot.buying.model.quantities import as_quantity, with_unit
from okayed.bot.domain.money import Money
from okayed.bot.domain.wording import counted, listed

_STEEP_MOVE = Decimal("0.5")
"""A cost that moves by this share is more often a case's price, or a slip, than a real change."""
_MOST_DAYS = 31
"""A longer history is told by month."""
_UNREMARKABLE = ("packs of 1", "no lead time")
_AMOUNTS = ("min_order_value", "carriage_paid")


class Item(NamedTuple):
    name: str
    unit: str
    cost: Decimal | None
    """None if it is unknown, or may not be shown."""


class Told(NamedTuple):
    """One change, as "WHAT: BEFORE → AFTER (REMARK)"."""

    what: str
    before: str
    after: str
    remark: str = ""

    def __str__(self) -> str:
        change = f"{self.before} → {self.after}" if self.before else self.after
        return f"{self.what}: {change}" + (f" ({self.remark})" if self.remark else "")


@dataclass
class Telling:
    """The words for one subject's changes."""

    phrases: list[str]
    lines: list[Told]
    """The most important comes first."""
    flags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Wording:
    """Has a method for each subject that a card tells of."""

    shop: Shop
    catalogue: Mapping[str, Item]

    def items(self, changes: Sequence[Change], stock: Sequence[Change]) -> Telling:
        """A new item is told with its opening `stock`."""
        opening: defaultdict[str, Decimal] = defaultdict(Decimal)
        for change in stock:
            opening[change.key[0]] += _figures(change, "on_hand")[1]

        def words(change: Change, item: Record) -> str:
            if change.had_rows:
                return str(item["name"]) + (f", by the {item['unit']}" if item["unit"] else "")
            return f"{item['name']}, {with_unit(opening[change.key[0]], item['unit'])} on hand"

        return _records(changes, "item", words)

    def suppliers(self, changes: Sequence[Change]) -> Telling:
        return _records(changes, "supplier", lambda _, supplier: self._supplier_terms(supplier))

    def on_hand(self, changes: Sequence[Change]) -> Telling:
        """The dearest difference comes first. There is no phrase, as only a count has one."""
        sized, placed = [], {sku for sku, warehouse in (c.key for c in changes) if warehouse}
        for change in changes:
            item, (before, after) = self.catalogue[change.key[0]], _figures(change, "on_hand")
            worth = Money(abs(after - before) * (item.cost or 0), self.shop.currency).rounded()
            remark = f"{worth} {'more' if after > before else 'less'}" if item.cost else ""
            old, new = with_unit(before, item.unit), with_unit(after, item.unit)
            unplaced = " with no warehouse" * (change.key[0] in placed and not change.key[1])
            told = Told(f"Stock of {self._place(change)}{unplaced}", old, new, remark)
            sized.append((-worth.amount, -abs(after - before), told))
        return Telling([], [told for *_, told in sorted(sized)])

    def reserved(self, changes: Sequence[Change]) -> Telling:
        lines = [
            Told(
                f"{self._place(c)}, reserved", *(with_unit(n, "") for n in _figures(c, "reserved"))
            )
            for c in changes
        ]
        return Telling([f"{counted(len(lines), 'reservation')} changed"], lines)

    def prices(self, changes: Sequence[Change]) -> Telling:
        moves = sorted(((_move(c), c) for c in changes), key=lambda pair: -abs(pair[0]))
        others = [change for move, change in moves if not move]
        phrases = [
            *_moved("up", [move for move, _ in moves if move > 0]),
            *_moved("down", [-move for move, _ in moves if move < 0]),
            *_tally(others, "price", changed="with other terms"),
        ]
        steep = [self.catalogue[c.key[0]].name for move, c in moves if abs(move) >= _STEEP_MOVE]
        flag = f"The cost moves by half or more for {listed(steep, most=3)}. Is it for one piece?"
        return Telling(
            phrases, [self._price(c, move) for move, c in moves], [flag] if steep else []
        )

    def sales(self, changes: Sequence[Change]) -> Telling:
        return self._history(changes, "sales", price="unit_price")

    def purchases(self, changes: Sequence[Change]) -> Telling:
        return self._history(changes, "purchases", price="unit_cost")

    def _place(self, change: Change) -> str:
        sku, warehouse = change.key
        return f"{self.catalogue[sku].name} ({sku})" + (f" in {warehouse}" if warehouse else "")

    def _supplier_terms(self, supplier: Record) -> str:
        terms = [
            f"{name.replace('_', ' ')} {self.shop.money(value) if name in _AMOUNTS else value}"
            for name, value in supplier.items()
            if name != "key" and value not in (None, "")
        ]
        return ", ".join(terms) or "no details"

    def _price(self, change: Change, move: Decimal) -> Told:
        sku, supplier = change.key
        item = self.catalogue[sku]
        old, new = self._terms(change.before, item.unit), self._terms(change.after, item.unit)
        before = "; ".join(term for term in old if term not in new)
        unsaid = old or _UNREMARKABLE
        after = "; ".join(term for term in new if term not in unsaid) or "none"
        remark = f"{'up' if move > 0 else 'down'} {_percent(abs(move))}" if move else ""
        return Told(f"{item.name} ({sku}) from {supplier}", before, after, remark if old else "new")

    def _terms(self, breaks: list[Record], unit: str) -> list[str]:
        costs, others = [], []
        for row in sorted(breaks, key=lambda row: row["min_order"]):
            cost = "no cost" if row["unit_cost"] is None else self.shop.money(row["unit_cost"])
            least, pack, days = row["min_order"], row["pack_size"], row["lead_time_days"]
            costs.append(f"{cost} from {with_unit(least, unit)}" if least > 1 else str(cost))
            others.append(f"packs of {with_unit(pack, unit)}" if pack else "no pack size")
            others.append("no lead time" if days is None else f"{counted(days, 'day')} to deliver")
        return [", ".join(costs), *dict.fromkeys(others)] if breaks else []

    def _history(self, changes: Sequence[Change], noun: str, *, price: str) -> Telling:
        days = sorted({change.key[0] for change in changes})
        by_month = len(days) > _MOST_DAYS
        totals: defaultdict[str, tuple[_Total, _Total]] = defaultdict(lambda: (_Total(), _Total()))
        for change in changes:
            day = date.fromisoformat(change.key[0])
            before, after = totals[f"{day:%b %Y}" if by_month else _day(day)]
            before.add(change.before, price)
            after.add(change.after, price)
        lines = [Told(period, *map(self._total, both)) for period, both in totals.items()]
        span = " to ".join(_day(date.fromisoformat(d)) for d in dict.fromkeys([days[0], days[-1]]))
        stored = len({change.key[0] for change in changes if change.had_rows})
        replaced = [f"replaces {counted(stored, 'stored day')}"] if stored else []
        lines = [told._replace(after=told.after or "none") for told in reversed(lines)]
        return Telling([f"{noun} of {span}", *replaced], lines)

    def _total(self, total: "_Total") -> str:
        if not total.lines:
            return ""
        amount = self.shop.money(round(total.amount)).rounded()
        return counted(total.lines, "line") + (f" for {amount}" if total.amount else "")


@dataclass
class _Total:
    lines: int = 0
    amount: Decimal = Decimal(0)

    def add(self, rows: list[Record], price: str) -> None:
        self.lines += len(rows)
        self.amount += sum(Decimal(str(row["quantity"])) * (row[price] or 0) for row in rows)


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _figures(change: Change, column: str) -> tuple[Decimal, Decimal]:
    before, after = (sum(row[column] for row in rows) for rows in (change.before, change.after))
    return as_quantity(before), as_quantity(after)


def _records(
    changes: Sequence[Change], noun: str, words: Callable[[Change, Record], str]
) -> Telling:
    """Tell of rows that are added, removed or altered. Those that existed come first."""
    lines = [
        Told(
            change.key[0],
            "".join(words(change, row) for row in change.before),
            "".join(words(change, row) for row in change.after) or "removed",
            "" if change.had_rows else f"new {noun}",
        )
        for change in sorted(changes, key=lambda change: not change.had_rows)
    ]
    return Telling(list(_tally(changes, noun, changed="changed")), lines)


def _tally(changes: Sequence[Change], noun: str, *, changed: str) -> Iterator[str]:
    added = sum(not change.had_rows for change in changes)
    removed = sum(not change.has_rows for change in changes)
    if altered := len(changes) - added - removed:
        yield f"{counted(altered, noun)} {changed}"
    if added:
        yield counted(added, f"new {noun}")
    if removed:
        yield f"{counted(removed, noun)} removed"


def _move(change: Change) -> Decimal:
    """Return the largest move of a cost, as a share of it, comparing like quantities if it can."""
    old, new = (
        {row["min_order"]: row["unit_cost"] for row in rows if row["unit_cost"] is not None}
        for rows in (change.before, change.after)
    )
    pairs = [(old[least], new[least]) for least in old if least in new]
    if old and new and not pairs:
        pairs = [(old[min(old)], new[min(new)])]
    return max((Decimal(b - a) / a for a, b in pairs if a), key=abs, default=Decimal(0))


def _moved(way: str, shares: list[Decimal]) -> Iterator[str]:
    if percents := list(dict.fromkeys(map(_percent, sorted(shares)))):
        sizes = listed(percents) if len(percents) <= 3 else f"{percents[0]} to {percents[-1]}"
        yield f"{counted(len(shares), 'price')} {way}, {sizes}"


def _percent(share: Decimal) -> str:
    return f"{share:,.0%}" if share >= Decimal("0.01") else "under 1%"
