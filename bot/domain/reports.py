"""A saved report: a named SELECT, or a set of other reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Report:
    name: str
    title: str
    query: str = ""
    parts: tuple[str, ...] = ()
    """The names of the reports that it gathers, if it has no query of its own."""
    note: str = ""
    """Sentences shown with its rows, such as which cost it uses."""
    totals: tuple[str, ...] = ()
    """The columns whose sums are shown with its rows."""

    target: str = ""
    """For a ready report, the target that it reads. One from the settings may read any."""
    needs: tuple[str, ...] = ()
    """For a ready report, the table.column names that decide whether an account may run it."""
    last_day: str = ""
    """A SELECT of one date, which takes the place of {day} in the query and the note.

    A period that ends with the records stays true when they are some days behind.
    """
