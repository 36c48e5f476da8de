"""The ways in which a database says no, the same for both kinds."""

from okayed.bot.domain.errors import OkayedError


class DatabaseUnavailable(OkayedError):
    """Down, full or locked. A write that raises this may still have been committed."""


class DatabaseRefused(OkayedError):
    """A constraint, trigger or permission stopped a statement, and nothing was committed."""

    def __init__(self, message: str, *, code: str = "") -> None:
        super().__init__(message)
        self.code = code
        """PostgreSQL's SQLSTATE, or SQLite's error name."""


class ReadTooSlow(OkayedError):
    """A scan was stopped at its time limit."""
