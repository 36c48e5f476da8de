"""A backup folder: its manifest, and the checks that each file in it is whole."""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from okayed.bot.database.files import has_table, open_file
from okayed.bot.domain.errors import OkayedError

MANIFEST = "manifest.json"


class Manifest(BaseModel):
    taken_at: datetime
    sha256: dict[str, str]
    """Each file's digest, by its name."""


class DamagedBackup(OkayedError):
    def __init__(self, file: Path, fault: str) -> None:
        super().__init__(f"{file} is damaged: {fault}. Nothing was restored. Use another backup.")


def write_manifest(folder: Path, copies: Iterable[Path], *, taken_at: datetime) -> None:
    manifest = Manifest(taken_at=taken_at, sha256={copy.name: _digest(copy) for copy in copies})
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", "utf-8")


def read_manifest(folder: Path) -> Manifest | None:
    """Return a backup's manifest, or None if it was made before backups had manifests."""
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise DamagedBackup(folder / MANIFEST, "it can't be read as a manifest") from None


def databases_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.db"))


def take_out(copy: Path, to: Path, manifest: Manifest | None, *, table: str) -> None:
    """Copy a file out of a backup, which is only read, and raise unless it is whole."""
    log = Path(f"{copy}-wal")
    if log.exists() and log.stat().st_size:
        raise DamagedBackup(copy, f"part of it is in {log.name}, so it is or was in use")
    to.touch(mode=0o600)
    shutil.copyfile(copy, to)
    if manifest and manifest.sha256.get(copy.name) != _digest(to):
        raise DamagedBackup(copy, f"it is not the file that {MANIFEST} lists")
    if fault := fault_in(to, table=table):
        raise DamagedBackup(copy, fault)


def fault_in(path: Path, *, table: str) -> str | None:
    """Say what is wrong with a database, if anything. `table` is one that its kind always has."""
    try:
        with open_file(path) as connection:
            if not has_table(connection, table):
                return "it is empty, or is another kind of database"
            if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return "it fails SQLite's integrity check"
    except sqlite3.Error as error:
        return str(error)
    return None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
