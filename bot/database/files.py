"""Making sure that one of okayed's own SQLite files is the live one: not missing, and not moved.

A hidden note beside each file tells a loss from a first start. A moved file says so itself, so
that a copy of it is refused too.
"""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.domain.errors import OkayedError


def open_file(path: Path, *, seconds: float = 60) -> "closing[sqlite3.Connection]":
    """Open a file that exists, waiting up to `seconds` for another process's lock."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    return closing(sqlite3.connect(uri, uri=True, timeout=seconds, isolation_level=None))


def has_table(connection: sqlite3.Connection, name: str) -> bool:
    found = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name])
    return found.fetchone() is not None


def _note(path: Path) -> Path:
    return path.with_name(f".{path.name}.expected")


def expect(path: Path) -> None:
    """Leave a note that this file exists, so that okayed refuses to make it anew if it is lost."""
    if not (note := _note(path)).exists():
        note.write_text(
            f"okayed has data here or elsewhere, and won't make {path.name} anew.\n", "utf-8"
        )


def refuse_unless_live(path: Path) -> None:
    """Raise if the file has been lost or moved. One that has never existed passes."""
    # The note is read first, because a process that is starting beside this one writes it last.
    expected = _note(path).exists()
    if path.exists() and path.stat().st_size:
        _refuse_if_moved(path)
    elif expected:
        raise OkayedError(
            f"This site already has data, but {path} is missing or empty. Nothing was changed. If "
            "the data is elsewhere, such as in PostgreSQL, set DATABASE_URL or the target's url. "
            "If the file was lost, put it back or run `okayed restore FOLDER`. To start again "
            f"with no data, delete {_note(path)}."
        )


def _refuse_if_moved(path: Path) -> None:
    try:
        with open_file(path) as connection:
            if not has_table(connection, "moved"):
                return
            place, step = connection.execute("SELECT place, step FROM moved").fetchone()
    except sqlite3.Error as error:
        raise DatabaseUnavailable(f"Can't open the database {path}: {error}") from error
    raise OkayedError(f"The data in {path} has moved to {place}. Nothing was changed. Now {step}.")


def mark_moved(connection: sqlite3.Connection, *, url: str, step: str) -> None:
    """Record where the data went and how to reach it, and commit. No password is kept."""
    place = re.sub(r"(?<=://)[^/@]*@|\?.*", "", url)
    connection.execute("CREATE TABLE moved (place TEXT, step TEXT)")
    connection.execute("INSERT INTO moved VALUES (?, ?)", [place, step])
    # Earlier releases do not look for that table, but they refuse a format that they don't know.
    connection.execute("UPDATE alembic_version SET version_num = ?", [f"moved to {place}"])
    connection.commit()
