"""Put your own system behind the gate. docs/python.md has a whole example.

Make a `System`, and register a class for each read and each change. A class's fields are its
arguments, and its docstring tells the model when to use it. Any function here may be `def`, which
runs on a thread, or `async def`.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from pydantic.alias_generators import to_snake

from okayed.adapters.targets.calls import undo_name
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Arguments, Effect, Operation
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed

__all__ = [
    "Approved",
    "Arguments",
    "Change",
    "Done",
    "Mark",
    "Money",
    "Read",
    "Receipts",
    "Refusal",
    "Summary",
    "System",
]

_Value = TypeVar("_Value")
Returns: TypeAlias = _Value | Awaitable[_Value]


@dataclass(frozen=True)
class Summary:
    """What a card says."""

    title: str
    """Close ticket 12"""
    afterwards: str
    """ticket 12 is closed. The customer is not told."""
    lines: Sequence[str] = ()
    facts: Mapping[str, object] = field(default_factory=dict)
    """What the approver relies on, by label. If one changes, a fresh card replaces this one."""
    amount: Money | Decimal | int | None = None
    """What rules with `above` compare, pinned like a fact. A number is in the system's currency."""
    text_to_copy: str = ""
    """For a `Mark`: what a person would send."""


@dataclass(frozen=True)
class Approved:
    """One approved proposal, to be carried out now."""

    login: str
    """The final approver. Write in their name."""
    key: str
    """The proposal's id. Pass it to any API that takes an idempotency key."""
    record: str
    """The audit record, as JSON."""
    transaction: Any = None
    """What `Receipts.transaction` gave. Write through it."""


@dataclass(frozen=True)
class Done:
    """What a commit did."""

    note: str = ""
    """A few words for the card, such as your system's own reference."""
    url: str = ""
    memo: Mapping[str, Any] = field(default_factory=dict)
    """What undoing will need. It comes back as JSON would hold it."""


class _Guarded(Arguments, ABC):
    @abstractmethod
    def allowed(self, login: str) -> Returns[bool]:
        """May this account do this, now? Anything but True refuses, and so does an exception."""


class Read(_Guarded):
    """Runs at once, with no approval, so it must change nothing."""

    @abstractmethod
    def run(self, login: str) -> Returns[Iterable[Mapping[str, Any]] | Refusal]:
        """The rows, each a mapping from column to value."""


class Proposable(_Guarded):
    """What a `Change` and a `Mark` have in common."""

    @abstractmethod
    def preview(self) -> Returns[Summary | Refusal]:
        """Check the arguments and say what would happen. It runs again just before the commit."""

    def visible_to(self, login: str) -> Returns[bool]:
        """May this account ask for this and read its card, although it is not `allowed`?"""
        return False


class Mark(Proposable):
    """A decision that is recorded and never carried out, for what cannot be taken back."""


class Change(Proposable):
    """A write that can be undone."""

    @abstractmethod
    def commit(self, approved: Approved) -> Returns[Done | Refusal | None]:
        """Write. A Refusal promises that nothing was written; an exception leaves it unknown."""

    @abstractmethod
    def preview_undo(self, done: Done) -> Returns[Summary | Refusal]:
        """Say what undoing would do, or refuse if that is too late or already done."""

    @abstractmethod
    def undo(self, approved: Approved, done: Done) -> Returns[Done | Refusal | None]:
        """Reverse the commit, under the same promises."""

    def allowed_to_undo(self, login: str) -> Returns[bool]:
        return self.allowed(login)


class Receipts(ABC):
    """Keeps each write's receipt in that write's own transaction, which makes it exactly once."""

    @abstractmethod
    def transaction(
        self, key: str
    ) -> AbstractContextManager[Any] | AbstractAsyncContextManager[Any]:
        """Begin, and lock this key until the end. Commit on leaving; roll back on an exception."""

    @abstractmethod
    def find(self, transaction: Any, key: str) -> Returns[str | None]: ...

    @abstractmethod
    def keep(self, transaction: Any, key: str, receipt: str) -> Returns[object]: ...

    @abstractmethod
    def every(self) -> Returns[Iterable[str]]:
        """All the receipts, for `okayed audit verify`."""


_Read = TypeVar("_Read", bound=type[Read])
_Proposable = TypeVar("_Proposable", bound=type[Change] | type[Mark])


@dataclass(eq=False)
class System:
    label: str
    """As a sentence names it: the helpdesk."""
    role: Callable[[str], Returns[str | None]]
    """A login's role in a few words, or None if there is no such account or it is disabled."""
    currency: str | None = None
    """The currency of rules and amounts that name none."""
    receipts: Receipts | None = None
    """Without them, a change is sent at most once."""
    reads: dict[str, type[Read]] = field(default_factory=dict, init=False)
    shared_reads: set[str] = field(default_factory=set, init=False)
    changes: dict[str, Operation] = field(default_factory=dict, init=False)

    def read(self, *, shared: bool = False) -> Callable[[_Read], _Read]:
        """Register a `Read`. Its rows are shown only to whoever asked.

        `shared` promises that all who are `allowed` get the same rows, so a channel may see them.
        """

        def register(kind: _Read) -> _Read:
            name = self._admit(kind, (Read,))
            self.reads[name] = kind
            if shared:
                self.shared_reads.add(name)
            return kind

        return register

    def change(
        self, right: str, *, draft: bool = False, version: int = 1
    ) -> Callable[[_Proposable], _Proposable]:
        """Register a `Change` or a `Mark`. `right` follows "You can't": close tickets.

        A `draft` has no effect until someone takes it further. Raise `version` when the commit
        comes to mean something else, and waiting cards are replaced.
        """
        if not isinstance(right, str):
            raise OkayedError('Give each change its right, as in @system.change("close tickets").')

        def register(kind: _Proposable) -> _Proposable:
            name = self._admit(kind, (Change, Mark))
            effect, reversal = Effect.MARK_ONLY, None
            if issubclass(kind, Change):
                effect, reversal = Effect.DRAFT if draft else Effect.POSTED, undo_name(name)
            description = inspect.getdoc(kind) or ""
            self.changes[name] = Operation(
                name, version, right, description, kind, effect, reversal
            )
            return kind

        return register

    def _admit(self, kind: type[_Guarded], bases: tuple[type, ...]) -> str:
        """The name that settings and the model use: CloseTicket is close_ticket."""
        name = to_snake(kind.__name__)
        if not issubclass(kind, bases):
            wanted = listed([base.__name__ for base in bases], joiner="or")
            raise OkayedError(f"{name} must be a subclass of {wanted}.")
        missing = sorted(kind.__abstractmethods__)
        if "allowed" in missing:
            raise OkayedError(f"{name} has no permission check. Define allowed(self, login).")
        if missing:
            mark = " If it can't be undone, make it a Mark." if "undo" in missing else ""
            raise OkayedError(f"{name} must define {listed(missing)}.{mark}")
        if issubclass(kind, Mark) and hasattr(kind, "commit"):
            raise OkayedError(f"{name} is a Mark, so its commit would never run. Make it a Change.")
        if not kind.__doc__:
            raise OkayedError(f"{name} needs a docstring, which tells the model what it is for.")
        if name in self.reads or name in self.changes or name.startswith(undo_name("")):
            raise OkayedError(f"The name {name} is taken. Rename the class.")
        return name
