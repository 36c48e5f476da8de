"""The rows that refer to an inserted row, and whether they are still only the write's own."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from okayed.adapters.targets.sql.declared import rows
from okayed.adapters.targets.sql.declared.cells import Stored
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.reflection import Reference
from okayed.adapters.targets.sql.declared.rights import forbidden
from okayed.adapters.targets.sql.declared.traces import Trace

Digests = dict[str, Stored]
"""For each path of foreign keys, a digest of each column of all the rows that it leads to."""


def children(
    desk: Desk, reference: Reference, parents: Sequence[rows.Found], *, most: int | None = None
) -> Iterator[list[rows.Found]] | None:
    """The rows that refer to each parent, or None when this person cannot look."""
    child, on = desk.layout.relations.get(reference.child), reference.on
    if child is None or not desk.may_read(child.name, [*on, *child.key]):
        return None
    if not desk.may_read(reference.parent, on.values()):
        return None
    keys = ({own: parent.cells[theirs] for own, theirs in on.items()} for parent in parents)
    scopes = [rows.scope_of(child, key) for key in keys]
    limit = f" LIMIT {most}" if most else ""
    return rows.where(desk, child, rows.equal(child, on) + limit, scopes)


def require_sight_of_cascade(desk: Desk, reference: Reference, *, could_look: bool) -> None:
    """Refuse an undo whose cascade might take rows that this person cannot see."""
    if reference.cascades and (not could_look or reference.child in desk.rights.restricted):
        raise forbidden(f"Undoing that takes the right to read all of {reference.child}.")


@dataclass(frozen=True)
class Dependants:
    """The rows that refer to those which one write inserted."""

    desk: Desk
    traces: Sequence[Trace]
    undoing: bool
    _released: dict[str, set[str]] = field(default_factory=dict)

    def released(self, reference: Reference) -> set[str]:
        """The addresses of the rows that stop using this foreign key when the traces are undone."""
        if reference.name not in self._released:
            own = (trace.address for trace in self.traces if _releases(trace, reference))
            self._released[reference.name] = set(own)
        return self._released[reference.name]

    def digests(self, reference: Reference, parent: rows.Found) -> Digests:
        """Describe the rows that refer to `parent`, and those that refer to them in turn.

        Rows with a trace of their own are left out, so what remains is the work of `sql` steps.
        """
        return dict(self._descend([reference], [parent]))

    def _descend(
        self, path: list[Reference], parents: Sequence[rows.Found]
    ) -> Iterator[tuple[str, str]]:
        desk, reference = self.desk, path[-1]
        each = children(desk, reference, parents)
        if self.undoing:
            require_sight_of_cascade(desk, reference, could_look=each is not None)
        if each is None:
            return
        traced = self.released(reference)
        found = [row for some in each for row in some if row.address not in traced]
        columns = rows.readable(desk, desk.layout.relations[reference.child])
        route = " < ".join(step.name for step in path)
        yield from ((f"{route}.{column}", _digest(found, column)) for column in columns)
        for further in desk.layout.references if found else ():
            if further.parent == reference.child and further not in path:
                yield from self._descend([*path, further], found)


def _releases(trace: Trace, reference: Reference) -> bool:
    restores = trace.kind == "updated" and bool(trace.values.keys() & reference.on.keys())
    return trace.table == reference.child and (restores or trace.kind == "inserted")


def _digest(found: Collection[rows.Found], column: str) -> str:
    return rows.digest(repr(sorted(repr((row.key_text, row.cells[column])) for row in found)))


def differ(*, then: Digests, now: Digests) -> bool:
    """People may read different tables and columns, so only those that both read can differ."""
    return any(now.get(name, digest) != digest for name, digest in then.items())


def were_recorded(trace: Trace, reference: Reference) -> bool:
    """Whether an insert's trace has digests of the rows that use this foreign key."""
    return any(name.startswith(f"{reference.name}.") for name in trace.values)
