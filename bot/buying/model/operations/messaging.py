"""Approving the words of a message to a supplier, which okayed never sends."""

from okayed.bot.buying.model import records
from okayed.bot.buying.model.declarations import OperationCommand
from okayed.bot.domain.operations import Effect, Operation, Preview
from okayed.bot.domain.plans import Source

MESSAGE = Operation(
    name=records.MESSAGE_SUPPLIER,
    version=1,
    title="approve messages to suppliers",
    description="Word a message to a supplier. It is never sent: a person copies it.",
    arguments=records.SupplierMessage,
    effect=Effect.MARK_ONLY,
    reversal=None,
    approve_label="Approve wording",
)
COMMANDS = (
    OperationCommand(
        MESSAGE,
        r"message ([^:]+): ?(.+)",
        "message SUPPLIER: TEXT",
        "Get words approved, to send yourself",
        verbatim=True,
    ),
)


def message_preview(*, supplier: str, text: str, sources: tuple[Source, ...]) -> Preview:
    return Preview(
        title=f"Message to {supplier}",
        afterwards="the decision is on record. Nothing is sent: copy the text to send it.",
        arguments={"supplier": supplier, "text": text},
        sources=sources,
        party=supplier,
        text_to_copy=text,
    )
