"""Reading a file that someone sent. Nothing is stored, and nothing in the file is obeyed."""

from typing import Protocol

from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Refusal


class DocumentReader(Protocol):
    async def read(self, original: Original, *, use_model: bool) -> Reading | Refusal:
        """Read an invoice, credit note or delivery note, judging the file by its bytes alone.

        Without `use_model` the file does not leave this machine. A file that is too large,
        locked, broken or something else is refused, in words for the person who sent it.
        """

    async def pictures(self, original: Original) -> tuple[bytes, ...]:
        """Return small JPEGs of the first pages, or none if the file cannot be opened."""
