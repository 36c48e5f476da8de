"""What an operator may say about a file that does not speak for itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from okayed.bot.domain.errors import OkayedError

NO_COLUMN = "-"
"""In place of a header, says that a field is not to be read from any column."""


class ChoiceNeeded(OkayedError):
    """The file can be imported once someone gives an option, which a form can ask for too."""

    def __init__(
        self, message: str, *, option: str, choices: Iterable[str] = (), field: str | None = None
    ) -> None:
        super().__init__(message)
        self.option = option
        """The name of the attribute of `Choices` that answers it."""
        self.choices = tuple(choices)
        """The possible answers. There are none for free text, or for an option that is a flag."""
        self.field = field
        """For `columns`, the field whose header is wanted."""


@dataclass(frozen=True)
class Choices:
    """Each is the command-line option of the same name."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """From a field to its header."""
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    """point or comma."""
    date_order: str | None = None
    """dmy, mdy or ymd."""
    warehouse: str | None = None
    as_of: str | None = None
    """The day at whose end a stock file was counted, or now."""
    channel: str | None = None
    free_lines: str | None = None
    """keep or skip."""
    skip_unknown: bool = False
    allow_shrink: bool = False
