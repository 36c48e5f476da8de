"""The errors that a database raises, which are the same for SQLite and PostgreSQL."""

from okayed.bot.domain.errors import OkayedError


class DatabaseUnavailable(OkayedError):
    """The database is down, full or locked. A write that raises this may still have committed."""


class DatabaseRefused(OkayedError):
    """A constraint, trigger or permission stopped a statement, and nothing was committed."""

    def __init__(
        self,
        message: str,
        *,
        code: str = "",
        table: str = "",
        column: str = "",
        constraint: str = "",
    ) -> None:
        super().__init__(message)
        self.code = code
        """PostgreSQL's SQLSTATE, or SQLite's error name."""
        self.table, self.column, self.constraint = table, column, constraint
        """What PostgreSQL says was violated. SQLite says so only in its message."""


class ReadTooSlow(OkayedError):
    """A scan was stopped at its time limit."""
