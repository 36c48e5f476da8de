"""Telling a bill that is already booked from one that only resembles another."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from okayed.bot.buying.model.records import BookedInvoice, SupplierInvoice, bill_key

_TOO_SOON_TO_REUSE = timedelta(days=92)
"""A supplier may restart its numbers each year, but hardly repeats one within a quarter."""
_NEARLY_A_YEAR = timedelta(days=350)
"""A yearly fee may come with the same number and amount each time."""


def with_same_number(bill: SupplierInvoice, booked: Sequence[BookedInvoice]) -> list[BookedInvoice]:
    key = bill_key(bill.number)
    return [other for other in booked if bill_key(other.number) == key]


def booked_as(
    bill: SupplierInvoice, booked: Sequence[BookedInvoice], *, priced: bool
) -> BookedInvoice | None:
    """Return the booked copy of this bill: the same number, and the same time, order or amount.

    The date alone cannot tell, because a typed bill is dated on the day that it is typed. Amounts
    are compared only if `priced`, so that a refusal reveals none.
    """
    for other in with_same_number(bill, booked):
        apart = abs(other.issued_on - bill.issued_on)
        same_amount = priced and other.total.amount in (bill.total, bill.total - bill.tax)
        if (
            other.issued_on.year == bill.issued_on.year
            or apart <= _TOO_SOON_TO_REUSE
            or set(other.orders) & set(bill.orders)
            or (same_amount and apart < _NEARLY_A_YEAR)
        ):
            return other
    return None


def resemblances(bill: SupplierInvoice, booked: Sequence[BookedInvoice]) -> Iterator[str]:
    """Yield a flag for each booked bill with this one's number, or with its date and total."""
    same_number = with_same_number(bill, booked)
    for other in booked:
        if other in same_number:
            yield (
                f"{other.document}, dated {other.issued_on} for {other.total}, has the same number."
            )
        elif (other.issued_on, other.total.amount) == (bill.issued_on, bill.total):
            # One misread digit, or a prefix left off, makes another number of the same bill.
            yield f"{other.document}, numbered {other.number}, has the same date and total."
