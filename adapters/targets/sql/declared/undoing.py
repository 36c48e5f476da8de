"""Reversing one write from the traces in its receipt: all of it, or none."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from okayed.adapters.targets.sql.declared import dependants, rows, sources, writing
from okayed.adapters.targets.sql.declared.accepting import typed
from okayed.adapters.targets.sql.declared.cells import Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.offers import version_of
from okayed.adapters.targets.sql.declared.previews import changes, label
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, CheckedStep
from okayed.adapters.targets.sql.declared.reflection import Reference
from okayed.adapters.targets.sql.declared.rights import RowNotFound, forbidden
from okayed.adapters.targets.sql.declared.row_names import RowNames
from okayed.adapters.targets.sql.declared.traces import TRACES, Trace, rows_of
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.operations import Line, Preview
from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.wording import listed
from okayed.bot.ports.write import Receipt

_PROPOSAL = TypeAdapter(Proposal)


@dataclass(frozen=True)
class Earlier:
    """A write, as its receipt has it."""

    number: str
    serial: int
    proposal: Proposal
    traces: list[Trace]
    undone: bool

    @classmethod
    def of(cls, receipt: Receipt, serial: int, undone: bool) -> "Earlier":
        proposal = _PROPOSAL.validate_json(json.dumps(json.loads(receipt.record)["proposal"]))
        traces = TRACES.validate_python(receipt.document.handle["traces"])
        return cls(receipt.document.number, serial, proposal, traces, undone)


def require_sight(desk: Desk, earlier: Earlier) -> None:
    if not all(sources.may_see(desk, source) for source in earlier.proposal.preview.sources):
        raise forbidden(f"Your account may not read all that {earlier.number} changed.")


def accept_undo(
    desk: Desk, recipe: CheckedOperation, earlier: Earlier, *, lock: bool
) -> tuple[Preview, Callable[[], None]]:
    original, number = earlier.proposal.preview, earlier.number
    require_sight(desk, earlier)
    if earlier.undone:
        raise Declined(f"{number} has already been undone.")
    by_hand = any(trace.kind in ("ran", "cancellable") for trace in earlier.traces)
    if by_hand and earlier.proposal.version != version_of(recipe.declared):
        raise Declined(f"{number} can't be undone: its operation has since been redefined.")
    # A statement that deleted the row that it was given left nothing to watch.
    traces = [t for t in reversed(earlier.traces) if t.kind != "watched" or t.digests]
    steps = list(_steps(desk, recipe if by_hand else None, number, traces, lock=lock))
    for reference in desk.layout.references:
        _refuse_dependants(desk, number, reference, steps, lock=lock)
    names = RowNames(desk, recipe)
    texts = [text for step in steps for text in step.texts(names)]
    afterwards = f"{number} is reversed in {desk.label}, and stays on record."
    if any(trace.kind == "ran" for trace in traces):
        afterwards = (
            f"the SQL written to undo {number} has run in {desk.label}. okayed has no record of "
            "the earlier values, so it can't check that they are back."
        )
    preview = Preview(
        title=f"Undo {number}: {original.title}",
        afterwards=afterwards,
        arguments={"document": number},
        sources=(*original.sources, *(s for s in names.sources({}) if s not in original.sources)),
        lines=tuple(Line(str(n), text) for n, text in enumerate(texts)),
        undoes=(number,),
    )

    def write() -> None:
        for step in steps:
            step.take()

    return preview, write


def _cannot(number: str, why: str) -> Declined:
    return Declined(f"{number} can't be undone: {why}.")


def _steps(
    desk: Desk, recipe: CheckedOperation | None, number: str, traces: Sequence[Trace], *, lock: bool
) -> Iterator["_Step"]:
    """Refuses if a row is no longer as the write left it."""
    for trace in traces:
        relation = desk.layout.relations.get(trace.table)
        if not {*trace.key, *trace.digests} <= {*(relation.columns if relation else ())}:
            raise _cannot(number, f"the table {trace.table} has since been altered")
    # Locking takes the right to update, which someone who may only add and delete lacks.
    lockable = {table for table, _ in desk.rights.update if lock}
    held = rows_of(desk, (trace for trace in traces if trace.table in lockable), lock=True)
    found = held | rows_of(desk, (t for t in traces if t.identity not in held), lock=False)
    for trace in traces:
        step = _Step(desk, number, trace, recipe.moves[trace.place] if recipe else None)
        if trace.table:
            step.examine(found.get(trace.identity), locked=trace.identity in held)
        yield step


def _refuse_dependants(
    desk: Desk, number: str, reference: Reference, steps: Sequence["_Step"], *, lock: bool
) -> None:
    """The database refuses for most foreign keys, but a cascade would take others' rows too."""
    deleting = [s for s in steps if s.deletes and s.trace.table == reference.parent]
    if not (parents := [step.row for step in deleting]):
        return
    if lock and reference.cascades and not all(step.locked for step in deleting):
        writing.keep_new_references_out(desk, parents[0].relation)
    own = dependants.Dependants(desk, [step.trace for step in steps], undoing=True)
    released = own.released(reference)
    found = dependants.children(desk, reference, parents, most=len(released) + 1)
    for step, children in zip(deleting, found or (), strict=False):
        rows_of_child, parent = f"rows of {reference.child}", step.row.address
        if dependants.were_recorded(step.trace, reference):
            now = own.digests(reference, step.row)
            if dependants.differ(then=step.trace.values, now=now):
                why = f"the {rows_of_child} that refer to {parent} have since been changed or used"
                raise _cannot(number, why)
            step.to_be_freed.append(reference)
        elif not {child.address for child in children} <= released:
            raise _cannot(number, f"{rows_of_child} now refer to {parent}")
    dependants.require_sight_of_cascade(desk, reference, could_look=found is not None)


class _Step:
    row: rows.Found

    def __init__(self, desk: Desk, number: str, trace: Trace, move: CheckedStep | None) -> None:
        self.desk, self.number, self.trace, self.move = desk, number, trace, move
        self.undo = move.step.undo if move and trace.kind != "watched" else None
        self.deletes = trace.kind == "inserted"
        self.locked = False
        self.to_be_freed: list[Reference] = []
        """The foreign keys whose rows the operation's own `undo` statements must take away."""

    def examine(self, row: rows.Found | None, *, locked: bool) -> None:
        trace = self.trace
        if row is None:
            gone = _cannot(self.number, f"{trace.address} is gone, or you may not read it").refusal
            raise RowNotFound(
                gone.reason, perhaps_hidden=trace.table in self.desk.rights.restricted
            )
        now = row.digests()
        if moved := [label(n) for n, then in trace.digests.items() if now.get(n, then) != then]:
            raise _cannot(self.number, f"{trace.address} has since changed, in its {listed(moved)}")
        self.row, self.locked = row, locked

    def _values(self) -> dict[str, Value]:
        if self.move and isinstance(self.undo, dict):
            return next(self.desk.evaluate(typed(self.move, self.undo), [self._scope()]))
        columns = self.row.relation.columns
        return {name: Value(was, columns[name].type) for name, was in self.trace.values.items()}

    def _scope(self) -> dict[str, Value]:
        types = self.move.types if self.move else {}
        then = {name: Value(stored, types[name]) for name, stored in self.trace.values.items()}
        return then | self.desk.late()

    def texts(self, names: RowNames) -> Iterator[str]:
        trace = self.trace
        if trace.kind == "ran":
            yield f"Reverse this: {trace.words}"
        elif self.deletes:
            yield f"Delete {trace.address}" + (f" ({trace.words})" if trace.words else "")
        elif isinstance(self.undo, dict):
            yield f"Cancel {trace.address} by setting its {listed([*map(label, self.undo)])}"
        elif trace.kind == "updated":
            self.desk.must_read({trace.table: trace.values})
            whose = names.of(self.row) if trace.words == trace.address else trace.words
            yield from changes(self.desk, names, self.row, self._values(), whose=whose)

    def take(self) -> None:
        if self.trace.kind == "ran":
            writing.run(self.desk, str(self.undo), self._scope())
        elif self.deletes:
            self._delete()
        elif self.trace.kind != "watched":
            writing.update(self.desk, self.row.relation, self.trace.key, self._values())

    def _delete(self) -> None:
        for reference in self.to_be_freed:
            if any(dependants.children(self.desk, reference, [self.row], most=1) or ()):
                why = f"its undo leaves rows of {reference.child} that refer to {self.row.address}"
                raise _cannot(self.number, why)
        gone = writing.delete(self.desk, self.row, self.trace.key)
        if not self.locked and gone.cells != self.row.cells:
            raise _cannot(self.number, f"{self.trace.address} has just been changed")
