"""The keys of a target with kind = "sql". What needs the database is checked in `recipes`."""

from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    model_validator,
)

from okayed.bot.domain.plans import ColumnKind
from okayed.bot.settings import Currency


def _as_sql(value: object) -> object:
    return str(value).lower() if isinstance(value, int | float) else value


def _as_type(value: object) -> object:
    return {"type": value} if isinstance(value, str) else value


def _every_column(value: object) -> object:
    names = isinstance(value, list) and all(isinstance(name, str) for name in value)
    return dict.fromkeys(value, "*") if names and isinstance(value, list) else value


def _star(value: object) -> object:
    return None if value == "*" else value


Name = Annotated[str, Field(pattern="^[a-z][a-z0-9_]{0,44}$")]
Words = Annotated[str, Field(min_length=1)]
Sql = Annotated[Words, BeforeValidator(_as_sql)]
Some = Annotated[list[str] | None, BeforeValidator(_star)]
"""None stands for all, which is written "*"."""
AllowList = Annotated[dict[str, Some], BeforeValidator(_every_column)]


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Argument(_Keys):
    type: ColumnKind = "text"
    row: str | None = None
    by: str | None = None
    lines: "dict[Name, Annotated[Argument, BeforeValidator(_as_type)]] | None" = None
    title: str | None = None
    description: str | None = None
    optional: StrictBool = False
    default: Any = None
    choices: list[str] | None = Field(default=None, min_length=1)
    min: Decimal | None = None
    max: Decimal | None = None
    max_length: Annotated[StrictInt, Field(ge=1, le=100_000)] = 200

    @model_validator(mode="after")
    def _keys_go_together(self) -> Self:
        shape = "lines" if self.lines else "row" if self.row else self.type
        own = {
            "lines": {"lines"},
            "row": {"row", "by", "optional"},
            "text": {"choices", "max_length"},
            "integer": {"min", "max"},
            "decimal": {"min", "max"},
        }.get(shape, set())
        plain = set() if self.lines or self.row else {"type", "optional", "default"}
        if stray := sorted(self.model_fields_set - own - plain - {"title", "description"}):
            raise ValueError(f"the key {stray[0]} does not go with {shape}")
        if self.lines and any(part.lines for part in self.lines.values()):
            raise ValueError("a line cannot have lines of its own")
        return self

    def titled(self, name: str) -> str:
        """The field's title in the form."""
        return self.title or name.replace("_", " ").capitalize()


class Check(_Keys):
    that: Sql
    otherwise: Words
    for_each: str | None = None


class DeclaredStep(_Keys):
    insert: str | None = None
    """A table."""
    called: Name | None = Field(default=None, alias="as")
    """The name by which later steps know the inserted row, if not its table's."""
    update: str | None = None
    """An argument that names a row or, with `where`, a table."""
    where: Sql | None = None
    by: str | None = None
    """The column that names the rows which `where` picks."""
    sql: Words | None = None
    for_each: str | None = None
    values: dict[str, Sql] = {}
    at_approval: dict[str, Sql] = {}
    ignore: list[str] = []
    amount: Sql | None = None
    says: Words | None = None
    undo: Words | dict[str, Sql] | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if [self.insert, self.update, self.sql].count(None) != 2:
            raise ValueError("give exactly one of insert, update and sql")
        if self.sql:
            if not (self.says and isinstance(self.undo, str)):
                raise ValueError("sql needs says, and a statement that reverses it under undo")
            if self.values or self.at_approval:
                raise ValueError("values and at_approval go with insert or update")
        elif not (self.values or self.at_approval):
            raise ValueError("values is required")
        elif self.undo is not None and not (self.insert and isinstance(self.undo, dict)):
            raise ValueError("undo is the values that cancel an inserted row; or leave it out")
        if both := sorted(self.values.keys() & self.at_approval.keys()):
            raise ValueError(f"{both[0]} is in both values and at_approval")
        if self.called and (self.for_each or not self.insert):
            raise ValueError("as goes with an insert that has no for_each")
        if self.where and (self.for_each or not self.update):
            raise ValueError("where goes with an update that has no for_each")
        if self.by and not self.where:
            raise ValueError("by goes with where")
        return self

    @property
    def row_name(self) -> str:
        """What stands before the dot when later steps use the inserted row."""
        return self.called or str(self.insert)


class OperationSettings(_Keys):
    title: Words
    description: str = ""
    summary: Words
    afterwards: Words | None = None
    party: Words | None = None
    arguments: dict[Name, Annotated[Argument, BeforeValidator(_as_type)]] = {}
    checks: list[Check] = []
    steps: list[DeclaredStep] = []
    mark_only: Words | None = None
    draft: StrictBool = False
    role: Words | None = None

    @model_validator(mode="after")
    def _writes_or_marks(self) -> Self:
        if bool(self.steps) == bool(self.mark_only):
            raise ValueError("give either steps or mark_only")
        return self


class ListedPerson(_Keys):
    read: Annotated[AllowList | None, BeforeValidator(_star)] = {}
    may: Some = []


class BuyingQueries(_Keys):
    items: Words
    offers: Words
    sales: Words
    on_order: Words


class SqlOptions(_Keys):
    url: str | None = None
    url_env: str | None = None
    schema_name: Words = Field(default="public", alias="schema")
    label: Words | None = None
    currency: Currency | None = None
    tables: AllowList = Field(min_length=1)
    people: dict[str, ListedPerson] = {}
    operations: dict[Name, OperationSettings] = {}
    buying: BuyingQueries | None = None
