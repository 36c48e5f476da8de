"""Adding a supplier, and taking one off the list again."""

from collections.abc import Sequence

from pydantic import Field

from okayed.bot.buying.model.declarations import OperationCommand, reversal
from okayed.bot.buying.model.documents import Heading, Vocabulary
from okayed.bot.buying.model.records import Name
from okayed.bot.domain.operations import Arguments, Effect, Operation, Preview
from okayed.bot.domain.plans import Source
from okayed.bot.domain.wording import clipped, listed


class NewSupplier(Arguments):
    name: Name = Field(title="Supplier's name", pattern=r"\w")


class AdditionNumber(Arguments):
    addition: Name = Field(description="The number under which the supplier was added.")


REMOVE_SUPPLIER = reversal("remove_supplier", "remove suppliers", AdditionNumber)
ADD_SUPPLIER = Operation(
    name="add_supplier",
    version=1,
    title="add suppliers",
    description="Add a new supplier, such as a courier, so that its bill can be booked.",
    arguments=NewSupplier,
    effect=Effect.POSTED,
    reversal=REMOVE_SUPPLIER.name,
    approve_label="Approve supplier",
)
COMMANDS = (
    OperationCommand(
        ADD_SUPPLIER, r"add supplier (.+)", "add supplier NAME", "Propose a new supplier"
    ),
)


def how_to_add(name: str) -> str:
    """Return the advice that follows the refusal of a bill from an unknown supplier."""
    return f"If they are new, propose them first: add supplier {clipped(name, 60)}"


def addition_preview(
    name: str, similar: Sequence[str], words: Vocabulary, sources: tuple[Source, ...]
) -> Preview:
    """Word a new supplier. `similar` are known suppliers that it could be mistaken for."""
    alike = f"There is already {listed(similar)}. Check that this is another business."
    return Preview(
        title=f"Add {name} as a supplier",
        afterwards=f"{words.system} takes bills from {name}, and flags the first. "
        "No bank details are kept, and nothing is booked or paid.",
        arguments={"name": name},
        sources=sources,
        party=name,
        flags=(alike,) if similar else (),
    )


def removal_preview(addition: Heading, words: Vocabulary) -> Preview:
    return Preview(
        title=f"Remove the supplier {addition.supplier}",
        afterwards=f"{words.system} takes no orders or bills for {addition.supplier}. "
        f"{addition.number} is cancelled, and stays on record.",
        arguments={"addition": addition.number},
        sources=addition.sources,
        party=addition.supplier,
        undoes=(addition.number,),
    )
