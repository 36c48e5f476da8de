"""What an operator may say about a file that does not speak for itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
    free_lines: str | None = None
    """keep or skip."""
    skip_unknown: bool = False
    allow_shrink: bool = False
