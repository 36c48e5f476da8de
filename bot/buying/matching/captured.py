"""A document that someone sent, as it travels with its proposal."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from okayed.bot.buying.invoices.content import Kind
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.buying.model.records import GOODS_RECEIPT, SUPPLIER_INVOICE
from okayed.bot.domain.plans import Cell, Evidence
from okayed.bot.domain.proposals import Grounds

_MEMO_KEY = "captured"


@dataclass(frozen=True)
class Captured:
    """A file's name and digest, what was read from it, and the sender's answers about it."""

    name: str
    digest: str
    reading: Reading
    answers: dict[str, str] = field(default_factory=dict)
    """What the sender typed where the reading fell short, by the reading's field."""

    @classmethod
    def behind(cls, grounds: Grounds) -> "Captured | None":
        """Return the document kept in these grounds, or None if they came from no document."""
        kept = grounds.memo.get(_MEMO_KEY)
        return None if kept is None else _adapter().validate_python(kept)

    @property
    def is_delivery(self) -> bool:
        return self.reading.kind is Kind.DELIVERY_NOTE

    @property
    def operation(self) -> str:
        return GOODS_RECEIPT if self.is_delivery else SUPPLIER_INVOICE

    def stated(self, name: str) -> str:
        """Return a heading field as text: the sender's answer, or else what was read."""
        read = getattr(self.reading, name)
        return self.answers.get(name) or ("" if read is None else str(read))

    @property
    def blockers(self) -> tuple[str, ...]:
        """The doubts that stop approval, less those that the sender has answered."""
        doubts = self.reading.doubts
        return tuple(d.text for d in doubts if d.blocks and d.field not in self.answers)

    @property
    def cautions(self) -> tuple[str, ...]:
        return tuple(doubt.text for doubt in self.reading.doubts if not doubt.blocks)

    def record(self) -> Grounds:
        """Return grounds that keep what was read, for the audit record.

        No card shows the figures from here.
        """
        columns = ("code", "description", "quantity", "unit_price", "amount")
        rows = tuple(
            tuple(_cell(getattr(line, column)) for column in columns) for line in self.reading.lines
        )
        read = Evidence(f"the lines read from {self.name}", (), columns, rows)
        return Grounds(
            evidence=(read,), memo={_MEMO_KEY: _adapter().dump_python(self, mode="json")}
        )


def digest_behind(grounds: Grounds) -> str:
    """Return the digest of the file that a proposal was made from, or "" if there is none.

    Unlike `Grounds.files`, this knows the file behind an unpriced request too.
    """
    return str(grounds.memo.get(_MEMO_KEY, {}).get("digest", ""))


def _cell(value: Any) -> Cell:
    return None if value is None else str(value)


@cache
def _adapter() -> TypeAdapter[Captured]:
    return TypeAdapter(Captured)
