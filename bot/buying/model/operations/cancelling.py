"""Undoing an order, a goods receipt or an invoice, after whatever depends on it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from okayed.bot.buying.model import records
from okayed.bot.buying.model.declarations import reversal
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.domain.operations import Fact, Line, Operation, Preview
from okayed.bot.domain.wording import listed

CANCEL_ORDER = reversal(records.CANCEL_ORDER, "cancel purchase orders", records.OrderNumber)
CANCEL_RECEIPT = reversal(records.CANCEL_RECEIPT, "cancel goods receipts", records.ReceiptNumber)
CANCEL_INVOICE = reversal(records.CANCEL_INVOICE, "cancel supplier invoices", records.InvoiceNumber)


@dataclass(frozen=True, slots=True)
class Removal:
    """One document that an undo cancels or deletes."""

    number: str
    kind: str
    """As it goes before the number: goods receipt."""
    facts: tuple[Fact, ...]
    deletes: bool = False
    their_number: str = ""
    """The supplier's own number for it."""
    stock_taken: str = ""
    """In words, the goods that leave the stock with it."""
    stock_put_back: str = ""
    counted_since: tuple[str, ...] = ()
    """The names of its items whose stock stays as it is, because a later count decides that."""

    @property
    def verb(self) -> str:
        return "Delete the draft" if self.deletes else "Cancel"

    @property
    def line(self) -> Line:
        theirs = f" (their {self.their_number})" if self.their_number else ""
        stock = f", taking {self.stock_taken} out of stock" if self.stock_taken else ""
        if self.stock_put_back:
            stock += f", putting {self.stock_put_back} back in stock"
        if self.counted_since:
            stock += f". The stock of {listed(self.counted_since, most=3)} stays as last counted"
        return Line(self.number, f"{self.verb} {self.kind} {self.number}{theirs}{stock}")


def naming(operation: Operation, number: str) -> dict[str, str]:
    """Return the arguments of an operation whose only one is a document's number."""
    (field,) = operation.arguments.model_fields
    return {field: number}


def check_no_obstacles(document: Heading, obstacles: Sequence[str]) -> None:
    """Refuse an undo, naming all that prevents it. Each obstacle is a clause."""
    if obstacles:
        document.decline(f"{document.number} can't be undone: {listed(obstacles)}.")


def cancellation_preview(
    operation: Operation,
    document: Heading,
    removals: Sequence[Removal],
    words: Vocabulary,
    *,
    notes: Iterable[str] = (),
) -> Preview:
    """Word an undo. `removals` are in the order in which they happen, with `document` last."""
    numbers, supplier = tuple(removal.number for removal in removals), document.supplier
    dependants = f", with {listed(numbers[:-1], most=3)}" if numbers[1:] else ""
    if operation.name == CANCEL_ORDER.name and not document.draft:
        told = f"{supplier} is not told. If they have the order, cancel it with them too."
        notes = (told, *notes)
    return Preview(
        title=f"{removals[-1].verb} {document.number} from {supplier}{dependants}",
        afterwards=f"{'. '.join(_fates(removals))}. {words.nothing_sent}",
        arguments=naming(operation, document.number),
        sources=document.sources,
        lines=tuple(removal.line for removal in removals),
        party=supplier,
        facts=tuple(fact for removal in removals for fact in removal.facts),
        notes=tuple(notes),
        undoes=numbers,
    )


def _fates(removals: Sequence[Removal]) -> Iterator[str]:
    if kept := [removal.number for removal in removals if not removal.deletes]:
        stay = "are cancelled, in that order, and stay" if kept[1:] else "is cancelled, and stays"
        yield f"{listed(kept)} {stay} on record"
    if gone := [removal.number for removal in removals if removal.deletes]:
        yield f"{listed(gone)} {'are' if gone[1:] else 'is'} deleted"
