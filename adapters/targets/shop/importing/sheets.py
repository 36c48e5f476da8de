"""A file as grids of cells: text under each usual separator, or each sheet of a workbook."""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from okayed.adapters.targets.shop.importing.choices import ChoiceNeeded, Choices
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import listed

MEGABYTE = 1024 * 1024
TEXT_BYTES = 2048 * MEGABYTE
LINE_BYTES = MEGABYTE
WORKBOOK_BYTES = 512 * MEGABYTE
"""Unpacked. A sheet is held in memory, and text is not."""
GZIP_RATIO = 500

_CHUNK_BYTES = 64 * 1024
_SEPARATORS = ",;\t|"
_ENCODINGS = ("utf-8", "utf-16", "cp1252")
_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Cell = str | float
"""A float is a workbook's own fraction, which needs no convention to be read."""
Row = list[Cell]
Progress = Callable[[float], None]
"""Is told the share of the file that has been read."""


def unwatched(share: float) -> None:
    """Progress that nobody sees."""


@dataclass(frozen=True)
class TextSheet:
    path: Path
    separator: str
    encoding: str | None
    name = ""

    def head(self, count: int) -> list[Row]:
        """Lenient about quotes, since the separator may be the wrong one."""
        with self.reading(unwatched, strict=False) as reader:
            return list(islice(reader, count))

    def place(self, index: int) -> str:
        """Where a row starts. Counted again on demand, since a quoted cell may span lines."""
        with self.reading(unwatched) as reader:
            for _ in islice(reader, index):
                pass
            return f"line {reader.line_num + 1}"

    @contextmanager
    def reading(self, progress: Progress, *, strict: bool = True) -> Iterator[Any]:
        with self.path.open("rb") as file, self._decoded(_Meter(file, progress)) as text:
            reader = csv.reader(
                text, delimiter=self.separator, skipinitialspace=True, strict=strict
            )
            try:
                yield reader
            except csv.Error as error:
                raise OkayedError(
                    f"line {reader.line_num}: {error}. The file is cut short, or a quotation "
                    "mark on or before this line is not paired. Mend it or export it again."
                ) from None
            except UnicodeError:
                raise ChoiceNeeded(
                    f"it is not {self.encoding or 'UTF-8'} text. Save it as CSV UTF-8 or XLSX, or "
                    "name its encoding, such as --encoding cp1252 or --encoding utf-16.",
                    option="encoding",
                    choices=_ENCODINGS,
                ) from None
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise OkayedError("the gzip is damaged or cut short. Copy it again.") from None

    def _decoded(self, content: "_Meter") -> io.TextIOWrapper:
        try:
            return io.TextIOWrapper(
                io.BufferedReader(content, _CHUNK_BYTES), self.encoding or "utf-8-sig", newline=""
            )
        except LookupError:
            raise ChoiceNeeded(
                f"--encoding {self.encoding} is not known. Try {listed(_ENCODINGS, joiner='or')}.",
                option="encoding",
                choices=_ENCODINGS,
            ) from None


class _Meter(io.RawIOBase):
    """A file's bytes, unpacked, which stop at the limits."""

    def __init__(self, file: BinaryIO, progress: Progress) -> None:
        self._file, self._progress = file, progress
        packed = file.read(2) == _GZIP
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self._content = gzip.GzipFile(fileobj=file) if packed else file
        self._unpacked = self._line = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._content.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self._unpacked += len(chunk)
        self._line = 0 if b"\n" in chunk or b"\r" in chunk else self._line + len(chunk)
        position = self._file.tell()
        if max(self._size, self._unpacked) > TEXT_BYTES:
            raise OkayedError(f"it holds over {TEXT_BYTES // MEGABYTE:,} MB. Split it by date.")
        if self._unpacked > GZIP_RATIO * position:
            raise OkayedError(f"it unpacks to over {GZIP_RATIO} times its size. Unpack it first.")
        if self._line > LINE_BYTES:
            raise OkayedError("a line is over 1 MB long, so this is no table. Export CSV or XLSX.")
        self._progress(position / self._size)
        return len(chunk)


@dataclass(frozen=True)
class WorkbookSheet:
    name: str
    content: Any
    separator = ""

    @contextmanager
    def reading(self, progress: Progress) -> Iterator[Iterator[Row]]:
        yield self._rows(progress)

    def _rows(self, progress: Progress) -> Iterator[Row]:
        if not self.content.height:
            return
        for index, row in enumerate(self.content.iter_rows(preserve_errors=True)):
            if index % 1000 == 0:
                progress(index / (self.content.total_height + 1))
            yield [_cell(value) for value in row]

    def head(self, count: int) -> list[Row]:
        return list(islice(self._rows(unwatched), count))

    def place(self, index: int) -> str:
        return f"row {index + 1}"


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else value
    if isinstance(value, date):
        return value.isoformat()
    return value.value if isinstance(value, CellError) else str(value).strip()


Sheet = TextSheet | WorkbookSheet


def sheets_in(path: Path, choices: Choices) -> list[Sheet]:
    """Every grid that the file could mean. Its first bytes give its format, whatever its name."""
    if not path.is_file():
        raise OkayedError("there is no such file." if not path.exists() else "it is not a file.")
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise OkayedError("the file is empty. Export it again.")
    if start == _OLD_EXCEL:
        raise OkayedError("it is an old or password-protected workbook. Save it as plain XLSX.")
    if start == b"%PDF":
        raise OkayedError("it is a PDF. Export the table as CSV or XLSX.")
    if start != _ZIP:
        return [TextSheet(path, separator, choices.encoding) for separator in _SEPARATORS]
    try:
        return _workbook_sheets(path, choices.sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise OkayedError(
            f"it can't be read as a workbook ({error}). If it is a zip, unpack it. Otherwise "
            "export it again, or save it as CSV."
        ) from None


def _workbook_sheets(path: Path, wanted: str | None) -> list[Sheet]:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > WORKBOOK_BYTES:
            raise OkayedError(
                f"the workbook unpacks to over {WORKBOOK_BYTES // MEGABYTE} MB. Save it as CSV."
            )
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        if wanted is None:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        else:
            names = [name for name in book.sheet_names if name.casefold() == wanted.casefold()]
        if not names:
            raise ChoiceNeeded(
                f"say which --sheet: {listed(book.sheet_names, joiner='or')}.",
                option="sheet",
                choices=book.sheet_names,
            )
        return [
            WorkbookSheet(name, book.get_sheet_by_name(name, load_merged_cells=False))
            for name in names
        ]
