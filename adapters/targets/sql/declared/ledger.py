"""The table of receipts, which numbers the writes. Only okayed's own login may read it."""

import re

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared.layout import RECEIPTS
from okayed.adapters.targets.sql.declared.undoing import Earlier
from okayed.adapters.targets.sql.receipts import SqlReceipts, receipt_from, receipts_table
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.wording import clipped


class ReceiptTable:
    def __init__(self, target: str, schema: str | None) -> None:
        self._target, self._prefix = target, f"{target.upper()}-"
        table = receipts_table(RECEIPTS, sa.MetaData(schema=schema))
        for name in ("serial", "undoes"):
            table.append_column(sa.Column(name, sa.BigInteger))
        if schema:
            table.c.login.server_default = sa.FetchedValue()
        self.receipts = SqlReceipts(table)
        reversal = table.alias()
        undone = sa.exists().where(reversal.c.undoes == table.c.serial)
        self._last = sa.select(sa.func.max(table.c.serial))
        self._find = sa.select(
            *table.c["proposal_id", "document", "record", "serial"], undone
        ).where(table.c.serial == sa.bindparam("serial"))

    def number(self, serial: int) -> str:
        return f"{self._prefix}{serial}"

    def next_serial(self, tx: Tx) -> int:
        return int(tx.value(self._last) or 0) + 1

    def earlier(self, tx: Tx, number: str, *, made_by: str | None = None) -> Earlier:
        shape = re.fullmatch(rf"{re.escape(self._prefix)}([0-9]{{1,15}})", number.upper())
        row = tx.row(self._find, serial=int(shape[1])) if shape else None
        earlier = Earlier.of(receipt_from(row[:3]), *row[3:]) if row else None
        if earlier is None or earlier.proposal.target != self._target:
            missing = f"okayed has made no {clipped(number, 40)} in {self._target}."
            raise Declined(f"{missing} Its numbers look like {self.number(1)}.", sources=())
        if made_by not in (None, earlier.proposal.operation):
            raise Declined(f"{earlier.number} was made by another operation.")
        return earlier
