"""Importing a spreadsheet that someone sent, and undoing that."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from okayed.bot.buying.model.declarations import reversal
from okayed.bot.domain import limits
from okayed.bot.domain.operations import Arguments, Effect, FileArguments, Operation
from okayed.bot.domain.refusals import Refusal

_Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]


class ColumnChoice(Arguments):
    field: _Name
    header: _Name


class FileImport(FileArguments):
    """A file, and what its sender says about it. The options are those of `okayed shop import`."""

    name: SkipJsonSchema[str]
    sent_on: SkipJsonSchema[date]
    kind: Literal["items", "prices", "suppliers", "sales", "purchases"] | None = Field(
        None, title="Kind of file"
    )
    as_of: _Name | None = Field(None, title="Day of the count")
    warehouse: _Name | None = None
    channel: _Name | None = Field(None, title="Sales channel")
    sheet: _Name | None = None
    encoding: _Name | None = None
    decimal: Literal["point", "comma"] | None = Field(None, title="Decimal mark")
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(None, title="Date order")
    free_lines: Literal["keep", "skip"] | None = Field(None, title="Lines priced at zero")
    skip_unknown: bool = Field(False, title="Skip unknown items")
    allow_shrink: bool = Field(False, title="Let stored days shrink")
    columns: list[ColumnChoice] = Field([], max_length=50)

    def overdue_count(self, today: date) -> str | None:
        """Return the day of an undated count whose card has waited overnight: when it was sent."""
        return self.sent_on.isoformat() if self.as_of is None and self.sent_on < today else None


@dataclass(frozen=True, slots=True)
class OptionsNeeded(Refusal):
    """A file's refusal, which one of these options would settle."""

    options: tuple[str, ...] = ()
    """Fields of `FileImport`. The first is the one that is asked for."""
    choices: tuple[str, ...] = ()
    """The possible answers for the first option, if they depend on the file."""
    column: str = ""
    """When the first option is `columns`, the field whose header is wanted."""


def column_label(field: str) -> str:
    """Return the label of the input that asks which column holds a field."""
    return f"Column for {field.replace('_', ' ')}"


class ImportNumber(Arguments):
    number: _Name


UNDO_IMPORT = reversal("undo_import", "undo imports", ImportNumber)
IMPORT_FILE = Operation(
    name="import_file",
    version=1,
    title="import files",
    description="",
    arguments=FileImport,
    effect=Effect.POSTED,
    reversal=UNDO_IMPORT.name,
    approve_label="Approve import",
)
