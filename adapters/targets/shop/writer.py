"""Writing to the shop as the approver."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.desk import Desk, at_desk
from okayed.adapters.targets.shop.operations.offered import (
    OPERATIONS,
    accept,
    is_heavy,
    missing_right,
)
from okayed.adapters.targets.shop.worker_calls import commit_in_worker
from okayed.adapters.targets.sql.receipts import Accepted, SqlReceipts
from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.write import ApprovedChange, Receipt, Stale

_RECEIPTS = SqlReceipts(tables.receipts)
_KEEP_ORIGINAL = insert_into(tables.originals).on_conflict_do_nothing()


@dataclass(frozen=True)
class ShopWriter:
    shop: Shop
    keeps_receipts = True

    async def check(self, login: str, operation: Operation, preview: Preview) -> Refusal | None:
        work = partial(missing_right, operation, preview)
        return await self.shop.read(
            partial(at_desk, self.shop, Account(self.shop.name, login), work)
        )

    async def rehearse(
        self, login: str, operation: Operation, preview: Preview
    ) -> Preview | Refusal:
        return preview

    async def commit(self, approved_change: ApprovedChange) -> Receipt | Stale | Refusal:
        unit = partial(_commit, approved_change)
        if is_heavy(approved_change.proposal.operation):
            return await commit_in_worker(self.shop, unit)
        bulky = bool(approved_change.originals)
        return await self.shop.write(partial(unit, self.shop), bulky=bulky)

    def receipts(self, login: str | None, sought: str = "") -> AsyncIterator[Receipt]:
        return _RECEIPTS.all(self.shop.scan, sought)


def _commit(approved_change: ApprovedChange, shop: Shop, tx: Tx) -> Receipt | Stale | Refusal:
    def as_approver(operation: Operation, arguments: BaseModel) -> Accepted | Refusal:
        def work(desk: Desk) -> Accepted | Refusal:
            # A dependant that has appeared since makes the card stale, so these are all.
            refusal = missing_right(operation, approved_change.proposal.preview, desk)
            return refusal or accept(operation, arguments, desk)

        return at_desk(shop, approved_change.approver, work, tx)

    operation = OPERATIONS.get(approved_change.proposal.operation)
    outcome = _RECEIPTS.commit_once(tx, approved_change, operation, as_approver)
    if isinstance(outcome, Receipt):
        for file in approved_change.originals:
            tx.run(
                _KEEP_ORIGINAL,
                document=outcome.document.number,
                digest=file.digest,
                name=file.name,
                media_type=file.media_type,
                content=file.content,
            )
    return outcome
