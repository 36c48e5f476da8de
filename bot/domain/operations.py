"""One kind of change in a target, and the target's account of what one change would do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, PrivateAttr, ValidationError
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_json

from okayed.bot.domain.files import Original
from okayed.bot.domain.misfits import explain, misfits_in
from okayed.bot.domain.money import Money
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Refusal


class Arguments(BaseModel):
    """The base of every operation's arguments. Lax pydantic would take `true` as quantity 1.

    The edit form is built from the fields and their titles. In a list of lines, the first field
    names the line, and a line whose quantity a person changes to 0 is dropped.
    """

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)


class FileArguments(Arguments):
    """The base of the arguments of an operation that reads a file which someone sent.

    A proposal holds only the file's digest. The gate supplies the file itself at each check.
    """

    digest: SkipJsonSchema[str]
    _original: Original | None = PrivateAttr(None)

    def model_post_init(self, originals: Sequence[Original] | None, /) -> None:
        self._original = next((o for o in originals or () if o.digest == self.digest), None)

    @property
    def original(self) -> Original | None:
        """The file with this digest, if it was among those given to `Operation.parse`."""
        return self._original


class Effect(StrEnum):
    """What approving does: makes a draft, makes a final change, or only records the decision."""

    DRAFT = "draft"
    POSTED = "posted"
    MARK_ONLY = "mark_only"


@dataclass(frozen=True, slots=True)
class Fact:
    """Something true at the preview that the approver relies on."""

    label: str
    value: str
    kind: str = ""
    """The name of one of the operation's tolerances.

    Without one, any change in the fact makes the card stale.
    """
    number: Decimal | None = None


@dataclass(frozen=True, slots=True)
class Tolerance:
    """How far a fact's number may move before a card is stale. None means any distance."""

    rise: Decimal | None = Decimal(0)
    fall: Decimal | None = Decimal(0)

    def allows(self, *, before: Decimal, after: Decimal) -> bool:
        most = self.rise if after > before else self.fall
        return most is None or abs(after - before) <= most


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a proposed change, as a card shows it."""

    key: str
    """What identifies the line, such as an item's code. Reasons are stored under it."""
    text: str
    quantity: Decimal | None = None
    unit_cost: Decimal | None = None
    pack_size: int | None = None
    name: str = ""
    """The item's name, for where the whole text would be too much."""
    unit: str = ""
    """What the quantity is measured in, such as kg. Empty for a count."""


@dataclass(frozen=True, slots=True)
class Preview:
    """What the target says that a change would do. Every figure on a card comes from here."""

    title: str
    """The change in one line, such as "Order 48 oat milk from Northfield Dairy for £62.40"."""
    afterwards: str
    """What will be true once it is approved. It follows "Afterwards", so starts in lower case."""
    arguments: dict[str, Any]
    """The arguments as the target accepted them, in JSON form.

    Names are resolved, and values may be adjusted, as when a quantity is rounded to packs.
    """
    sources: tuple[Source, ...]
    lines: tuple[Line, ...] = ()
    party: str = ""
    """Whom the change concerns, such as a customer. Earlier amounts are compared by party."""
    amount: Money | None = None
    facts: tuple[Fact, ...] = ()
    notes: tuple[str, ...] = ()
    """What the target adjusted or wants known, such as rounding up to a pack."""
    unpriced: bool = False
    """The account may not see prices, so someone who may must review this first."""
    text_to_copy: str = ""
    """The text that a person would send themselves, for a mark-only operation."""
    undoes: tuple[str, ...] = ()
    """The numbers of the documents that this reverses, in order."""
    flags: tuple[str, ...] = ()
    """The target's reasons to look twice. Pin what they rest on as facts, to keep them true."""
    hidden_amount: Money | None = None
    """What rules compare in place of `amount`, where approvers may not see it. No card shows it."""


@dataclass(frozen=True, slots=True)
class Operation:
    """One kind of change that a target offers."""

    name: str
    """The name is unique in its target. Settings write it as target.name."""
    version: int
    title: str
    """A phrase that can follow "You can't", such as "create purchase orders"."""
    description: str
    """What the model is told about the operation."""
    arguments: type[BaseModel]
    effect: Effect
    reversal: str | None
    """The operation that undoes this one. Only mark-only operations and reversals have none."""
    approve_label: str = "Approve"
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)
    reverses: bool = False
    """Whether this undoes another. If so, it is never offered to the agent, and never edited."""
    sealed: bool = False
    """Whether only okayed's own code fills in its arguments, so that no form or edit may."""

    @property
    def is_editable(self) -> bool:
        return not (self.reverses or self.sealed)

    @property
    def reads_file(self) -> bool:
        return issubclass(self.arguments, FileArguments)

    @property
    def on_request(self) -> bool:
        """Whether the agent and blank forms offer this. The rest have their own way in."""
        return self.is_editable and not self.reads_file

    def parse(
        self,
        arguments: Mapping[str, Any],
        *,
        labels: Mapping[str, str] | None = None,
        originals: Sequence[Original] = (),
    ) -> BaseModel | Refusal:
        """Check the arguments. A refusal is for a person, and names lines by `labels`."""
        try:
            # Strict mode takes dates and decimals as text only when it reads JSON.
            return self.arguments.model_validate_json(to_json(arguments), context=originals or None)
        except ValidationError as error:
            return Refusal(
                explain(misfits_in(error), self.arguments, arguments, labels=labels or {})
            )

    def changes(self, *, pinned: Preview, current: Preview) -> tuple[str, ...]:
        """Describe what has changed since the card was made, beyond this operation's tolerances."""
        now = {fact.label: fact for fact in current.facts}
        found = [
            f"{fact.label} was {fact.value}, now {now[fact.label].value}"
            if fact.label in now
            else f"{fact.label} no longer applies"
            for fact in pinned.facts
            if not self._holds(fact, now.get(fact.label))
        ]
        known = {fact.label for fact in pinned.facts}
        found += [f"{f.label} is now {f.value}" for f in current.facts if f.label not in known]
        if current.amount != pinned.amount:
            found.append(f"The total was {pinned.amount}, now {current.amount}")
        if current.hidden_amount != pinned.hidden_amount and not found:
            found.append("Its value has changed")
        if current.arguments != pinned.arguments and not found:
            found.append("The target would now write something different")
        return tuple(found)

    def _holds(self, pinned: Fact, current: Fact | None) -> bool:
        """Whether a fact is unchanged, or has moved no further than its tolerance allows."""
        if current is None:
            return False
        tolerance = self.tolerances.get(pinned.kind)
        if tolerance is None or pinned.number is None or current.number is None:
            return pinned.value == current.value
        return tolerance.allows(before=pinned.number, after=current.number)
