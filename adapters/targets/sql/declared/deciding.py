"""The one path from arguments to a preview and its write, for previews and commits alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from pydantic import BaseModel

from okayed.adapters.targets.sql.declared.accepting import actions_for
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.ledger import ReceiptTable
from okayed.adapters.targets.sql.declared.offers import UNDO, DocumentNumber
from okayed.adapters.targets.sql.declared.permission import require_right
from okayed.adapters.targets.sql.declared.previews import preview_of
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation
from okayed.adapters.targets.sql.declared.resolving import resolve
from okayed.adapters.targets.sql.declared.rights import RowNotFound
from okayed.adapters.targets.sql.declared.system import DeclaredSystem
from okayed.adapters.targets.sql.declared.traces import Trace
from okayed.adapters.targets.sql.declared.undoing import Earlier, accept_undo, require_sight
from okayed.adapters.targets.sql.declared.writing import carry_out
from okayed.bot.buying.model.records import PURCHASE_ORDER
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.refusals import Cause, Refusal

Write = Callable[[], list[Trace] | None]


@dataclass(frozen=True)
class Decided:
    preview: Preview
    write: Write
    undoes: int | None = None


@dataclass(frozen=True)
class Acceptor:
    system: DeclaredSystem
    ledger: ReceiptTable

    def accept(
        self, tx: Tx, login: str, operation: Operation, arguments: BaseModel, *, writing: bool
    ) -> Decided:
        """`writing` needs the right to write, and locks the rows."""
        desk, recipe, earlier = self._sit_down(tx, login, operation, arguments)
        if writing:
            require_right(desk, recipe, operation)
        if earlier is None:
            return Decided(*self._forward(desk, recipe, arguments, lock=writing))
        return Decided(*accept_undo(desk, recipe, earlier, lock=writing), earlier.serial)

    def check(
        self, tx: Tx, login: str, operation: Operation, arguments: BaseModel | Refusal
    ) -> Refusal | None:
        """The grants, and sight of all that it reads. Bad content is for the commit to refuse."""
        desk, recipe, earlier = self._sit_down(tx, login, operation, arguments)
        require_right(desk, recipe, operation)
        if earlier:
            require_sight(desk, earlier)
        elif not isinstance(arguments, Refusal):
            desk.must_read(recipe.reads)
            try:
                resolve(desk, recipe, arguments, lock=False)
            except RowNotFound as unseen:
                refusal = unseen.for_an_approver.refusal
                return refusal if refusal.cause is Cause.FORBIDDEN else None
        return None

    def _sit_down(
        self, tx: Tx, login: str, operation: Operation, arguments: object
    ) -> tuple[Desk, CheckedOperation, Earlier | None]:
        name, earlier = operation.name.removeprefix(UNDO), None
        if isinstance(arguments, DocumentNumber):
            # Before becoming the person, who may not read receipts.
            earlier = self.ledger.earlier(tx, arguments.document, made_by=name)
        checked = self.system.checked
        touched = {trace.table for trace in earlier.traces} if earlier else set()
        references = checked.layout.references if earlier else ()
        children = {r.child for r in references if r.parent in touched or r.cascades}
        return self.system.desk(tx, login, also=children), checked.recipes[name], earlier

    def _forward(
        self, desk: Desk, recipe: CheckedOperation, arguments: BaseModel, *, lock: bool
    ) -> tuple[Preview, Write]:
        given = resolve(desk, recipe, arguments, lock=lock)
        stockroom = self.system.checked.stockroom if recipe.name == PURCHASE_ORDER else None
        notes, sources = stockroom.fit_to_packs(desk, given) if stockroom else ([], ())
        actions = actions_for(desk, recipe, given, lock=lock)
        preview = preview_of(desk, recipe, given, actions)
        preview = replace(
            preview, notes=(*notes, *preview.notes), sources=(*preview.sources, *sources)
        )
        if stockroom:
            pinned = stockroom.open_order_facts(desk, given)
            preview = replace(preview, facts=(*preview.facts, *pinned))
        return preview, partial(carry_out, desk, actions)
