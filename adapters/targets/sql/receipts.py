"""Exactly one write for a proposal, with its receipt in the same transaction."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.proposals import Document
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale, staleness

_DOCUMENT = TypeAdapter(Document)
_PAGE = 200


def receipts_table(name: str, metadata: sa.MetaData) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("proposal_id", sa.Text, primary_key=True),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )


@dataclass(frozen=True, slots=True)
class Accepted:
    """An acceptor's yes. A preview drops `write`; a commit calls it in the same transaction."""

    preview: Preview
    write: Callable[[], Document] | None
    """None for a mark-only operation."""
    columns: Mapping[str, object] = field(default_factory=dict)
    """Values for whatever further columns the table of receipts has."""


class SqlReceipts:
    """The table may have more columns, and a default for `login`, which is then left to it."""

    def __init__(self, table: sa.Table) -> None:
        key = table.c.proposal_id
        select = sa.select(key, table.c.document, table.c.record)
        self._find = select.where(key == sa.bindparam("id"))
        self._page = select.where(key > sa.bindparam("after")).order_by(key).limit(_PAGE)
        self._names_login = table.c.login.server_default is None
        self._insert = insert_into(table, omit=() if self._names_login else ["login"])

    def commit_once(
        self,
        tx: Tx,
        approved_change: ApprovedChange,
        operation: Operation | None,
        accept: Callable[[Operation, BaseModel], Accepted | Refusal],
    ) -> Receipt | Stale | Refusal:
        """`accept` checks the approver's rights, then runs the acceptor that made the preview.

        Attempts at one proposal must take turns. Should two overlap, the receipt's key rolls back
        the second.
        """
        proposal = approved_change.proposal
        # First, so that a right revoked since cannot hide a finished write.
        if existing := tx.row(self._find, id=proposal.id):
            return receipt_from(existing)
        if operation is None:
            return Refusal(f"The operation {proposal.operation} no longer exists.", sources=())
        arguments = operation.parse(proposal.preview.arguments, originals=approved_change.originals)
        accepted = arguments if isinstance(arguments, Refusal) else accept(operation, arguments)
        if isinstance(accepted, Refusal):
            return accepted
        if accepted.write is None:
            return Refusal("That is only ever marked, and nothing is written.", sources=())
        if stale := staleness(operation, proposal, accepted.preview):
            return stale
        document = accepted.write()
        login = {"login": approved_change.approver.login} if self._names_login else {}
        tx.run(
            self._insert,
            proposal_id=proposal.id,
            document=_DOCUMENT.dump_json(document).decode(),
            record=approved_change.record,
            **login,
            **accepted.columns,
        )
        return Receipt(proposal.id, document, approved_change.record)

    async def all(
        self,
        read: Callable[[Callable[[Tx], Sequence[Row]]], Awaitable[Sequence[Row] | Refusal]],
        sought: str,
    ) -> AsyncIterator[Receipt]:
        after = ""
        while page := await read(partial(self._page_after, after, sought)):
            if isinstance(page, Refusal):
                raise TargetUnreachable(page.reason)
            for row in page:
                yield receipt_from(row)
            after = page[-1][0]

    def _page_after(self, after: str, sought: str, tx: Tx) -> Sequence[Row]:
        if sought:
            return () if after else tx.rows(self._find, id=sought)
        return tx.rows(self._page, after=after)


def receipt_from(row: Row) -> Receipt:
    proposal_id, document, record = row
    return Receipt(proposal_id, _DOCUMENT.validate_json(document), record)
