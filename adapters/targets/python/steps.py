"""A change and its reversal in one shape, and the checks that both readers and writers make."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from pydantic import BaseModel

from okayed.adapters.targets.calls import may_not, reversal_of
from okayed.adapters.targets.python.api import Change, Done, Proposable, Returns, Summary, System
from okayed.adapters.targets.python.results import money_from, role_from, summary_from
from okayed.adapters.targets.python.running import Runner
from okayed.bot.domain.operations import Arguments, Fact, Line, Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Cause, Refusal

_Change = TypeVar("_Change", bound=Change)


class Undoing(Arguments, Generic[_Change]):
    """The arguments of a reversal."""

    number: str
    change: _Change
    done: Done


def operations_of(system: System) -> dict[str, Operation]:
    operations = dict(system.changes)
    for forward in system.changes.values():
        if forward.reversal:
            arguments = Undoing[forward.arguments]  # type: ignore[name-defined]
            operations[forward.reversal] = reversal_of(forward, arguments)
    return operations


@dataclass(frozen=True)
class Asking:
    """Questions put to a system about one account. They raise whatever the team's code raises."""

    system: System
    account: Account
    runner: Runner

    async def role(self) -> str | Refusal:
        role = role_from(await self.runner.call(self.system.role, self.account.login))
        if role is not None:
            return role
        reason = f"There is no account '{self.account.login}' in {self.system.label}."
        return Refusal(reason, Cause.FORBIDDEN, ())

    async def passes(self, *checks: Callable[[str], Returns[bool]]) -> bool:
        """Whether the account exists and any of these says yes."""
        if isinstance(await self.role(), Refusal):
            return False
        for check in checks:
            if await self.runner.call(check, self.account.login) is True:
                return True
        return False

    async def missing_right(self, operation: Operation, arguments: BaseModel) -> Refusal | None:
        allowed = await self.passes(_Step.of(arguments).allowed)
        return None if allowed else may_not(operation, self.system.label)

    async def may_see(self, arguments: BaseModel) -> bool:
        step = _Step.of(arguments)
        return await self.passes(step.allowed, step.visible_to)

    async def preview(self, operation: Operation, arguments: BaseModel) -> Preview | Refusal:
        step = _Step.of(arguments)
        summary = summary_from(await self.runner.call(step.preview))
        written = arguments.model_dump(mode="json", by_alias=True, round_trip=True)
        sources = (Source(self.account, query=operation.name, arguments=written),)
        if isinstance(summary, Refusal):
            # A preview is not told who asks, so anyone who may see it would get the same refusal.
            return replace(summary, sources=sources) if summary.sources is None else summary
        return Preview(
            summary.title,
            summary.afterwards,
            written,
            sources,
            lines=tuple(Line(str(place), text) for place, text in enumerate(summary.lines)),
            amount=money_from(summary.amount, self.system.currency),
            facts=tuple(Fact(label, str(value)) for label, value in summary.facts.items()),
            text_to_copy=summary.text_to_copy,
            undoes=step.undoes,
        )


@dataclass(frozen=True)
class _Step:
    allowed: Callable[[str], Returns[bool]]
    visible_to: Callable[[str], Returns[bool]]
    preview: Callable[[], Returns[Summary | Refusal]]
    undoes: tuple[str, ...] = ()

    @classmethod
    def of(cls, arguments: BaseModel) -> "_Step":
        if isinstance(arguments, Proposable):
            return cls(arguments.allowed, arguments.visible_to, arguments.preview)
        assert isinstance(arguments, Undoing)
        change: Change = arguments.change
        preview = partial(change.preview_undo, arguments.done)
        return cls(change.allowed_to_undo, change.visible_to, preview, (arguments.number,))
