"""Checking a document's supplier, number, date and sign against what the business knows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

from okayed.bot.buying.invoices.content import Doubt, Method
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.matching.names import find_supplier, firm, words
from okayed.bot.buying.model.records import BookedInvoice

# Suppliers often date a bill for the day on which the goods will come.
_FURTHEST_AHEAD = timedelta(days=7)
_OLDEST = timedelta(days=365)


def with_names_checked(
    captured: Captured, *, business: str, suppliers: Sequence[str], aliases: Mapping[str, str]
) -> Captured:
    """Return the document with its supplier confirmed, replaced by a likelier name, or unread.

    `business` is the buyer's own name, or "" if that is not set.
    """
    reading = captured.reading

    def is_ours(name: str | None) -> bool:
        return bool(name and business) and _is_named(business, name or "", suppliers)

    doubts = [doubt for doubt in reading.doubts if doubt.field != "supplier"]
    unsure = [doubt for doubt in reading.doubts if doubt.field == "supplier"]
    names = [name for name in (reading.supplier, *reading.other_names) if name]
    known = {name: find_supplier(name, suppliers, {}) for name in names if not is_ours(name)}
    known = {name: supplier for name, supplier in known.items() if supplier}
    only_one = len(set(known.values())) == 1
    supplier, mistaken = reading.supplier, is_ours(reading.supplier)
    misaddressed = business and reading.buyer and not is_ours(reading.buyer)
    if mistaken and misaddressed:
        text = f"This seems to be from {business} to “{reading.buyer}”, and not from a supplier."
        supplier, doubts = None, [*doubts, Doubt("buyer", text)]
    elif supplier in known:
        unsure = [] if only_one else unsure
    elif only_one and (mistaken or unsure or reading.sources == (Method.E_INVOICE,)):
        # An e-invoice has only the seller's names: the registered one and the trading one.
        supplier = next(iter(known))
        text = f"“{supplier}” was taken for the supplier, as the only one of yours that it names."
        unsure = [Doubt("supplier", text, blocks=False)] if mistaken or unsure else []
    elif mistaken:
        supplier, unsure = None, []
    elif business and supplier and find_supplier(supplier, suppliers, aliases):
        unsure = []
    if misaddressed and not any(map(is_ours, names)):
        doubts.append(Doubt("buyer", f"It is for “{reading.buyer}”, not {business}.", blocks=False))
    if "supplier" in captured.answers:
        settled = not unsure and (reading.buyer or Method.E_INVOICE in reading.sources)
        text = f"“{supplier}” may be your own name, so it is not remembered as this supplier's."
        may_be_ours = supplier and supplier not in known and not (business or settled)
        unsure = [Doubt("supplier", text, blocks=False)] if may_be_ours else []
    return replace(captured, reading=replace(reading, supplier=supplier, doubts=(*doubts, *unsure)))


def _is_named(business: str, name: str, suppliers: Sequence[str]) -> bool:
    """Whether a name is the business's own: misread, or with more words, as a branch's has."""
    if firm(name) == firm(business):
        return True
    alike = find_supplier(name, [business], {}) or f"{firm(name)} ".startswith(f"{firm(business)} ")
    return bool(alike) and not find_supplier(name, suppliers, {})


def with_history_checked(
    captured: Captured, earlier: Sequence[BookedInvoice], *, today: date
) -> Captured:
    """Return the document with a doubt for an unlikely date, number or sign.

    `earlier` are the supplier's booked bills. What the sender typed is not questioned.
    """
    reading = captured.reading
    found = (*_date_doubts(reading.date, today), *_number_doubts(reading, earlier))
    doubts = (*reading.doubts, *(each for each in found if each.field not in captured.answers))
    return replace(captured, reading=replace(reading, doubts=doubts))


def _date_doubts(day: date | None, today: date) -> Iterator[Doubt]:
    if day and day > today + _FURTHEST_AHEAD:
        yield Doubt("date", f"Its date, {day}, is in the future.", blocks=False)
    elif day and day < today - _OLDEST:
        yield Doubt("date", f"Its date, {day}, is over a year ago.", blocks=False)


def _number_doubts(reading: Reading, earlier: Sequence[BookedInvoice]) -> Iterator[Doubt]:
    """Doubt a number that is unlike the supplier's others, where those follow a pattern.

    Many suppliers number their credits apart, so a number can also cast doubt on the sign.
    """
    if not (reading.number and reading.total) or reading.sources[0] is Method.E_INVOICE:
        return
    credit = reading.total < 0
    same = [each for each in earlier if (each.total.amount < 0) == credit]
    if not same or any(_same_pattern(reading.number, each.number) for each in same):
        return
    taken, other = ("credit", "charge") if credit else ("charge", "credit")
    opposite = (each for each in earlier if (each.total.amount < 0) != credit)
    latest = max(same, key=lambda each: each.issued_on)
    if twin := next(
        (each for each in opposite if _same_pattern(reading.number, each.number)), None
    ):
        text = f"This was taken for a {taken}, but it is numbered like the {other} {twin.number}."
        yield Doubt("total", text)
    elif sum(_same_pattern(latest.number, each.number) for each in same) > 1:
        text = f"Its number, {reading.number}, is unlike this supplier's last, {latest.number}."
        yield Doubt("number", text, blocks=False)


def _same_pattern(one: str, other: str) -> bool:
    """Whether two numbers have the same letters in the same places, and about as many digits."""
    shapes = {tuple("0" if part.isdigit() else part for part in words(n)) for n in (one, other)}
    printed = [len(re.findall(r"\d", number)) for number in (one, other)]
    bare = [sum(len(part) for part in words(n) if part.isdigit()) for n in (one, other)]
    return len(shapes) == 1 and any(abs(a - b) <= 1 for a, b in (printed, bare))
