"""Finding a file's header, and the column of each field."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from okayed.adapters.targets.shop.importing.kinds import KINDS, LOOKALIKES, FileField
from okayed.adapters.targets.shop.importing.sheets import Sheet
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import clipped, listed

HEADER_WITHIN = 50
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]\s*$|[ _]([A-Z]{3}|[£$€¥])\s*$")


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    index: int
    titles: list[str]
    positions: dict[str, int]
    """Of the fields that the file has."""

    @property
    def layout_name(self) -> str:
        return ", ".join(sorted(filter(None, map(_plain, self.titles))))

    def title(self, field: str) -> str:
        return self.titles[self.positions[field]]


def unit_in(title: str) -> str:
    """The EUR of "Cost (EUR)"."""
    found = _UNIT.search(title)
    return (found[1] or found[2] or "").strip() if found else ""


def _plain(title: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


def _unitless(title: str) -> str:
    return _plain(_UNIT.sub("", title))


def _match(kind: str, titles: list[str], named: Mapping[str, str]) -> dict[str, int]:
    whole = [_plain(title) for title in titles]
    unitless = [_unitless(title) for title in titles]
    positions: dict[str, int] = {}
    for field in sorted(KINDS[kind], key=lambda field: field.name not in named):
        usual = [field.name, *field.headers.split(",")]
        matches = (
            at
            for spelt in ((whole,) if field.holds == "text" else (whole, unitless))
            for wanted in map(_plain, [named[field.name]] if field.name in named else usual)
            for at, title in enumerate(spelt)
            if title == wanted and (field.name in named or at not in positions.values())
        )
        if (at := next(matches, None)) is not None:
            positions[field.name] = at
    return positions


def _missing(kind: str, positions: Mapping[str, int]) -> list[FileField]:
    return [field for field in KINDS[kind] if field.required and field.name not in positions]


def _likeliest(sheet: Sheet, kind: str, named: Mapping[str, str]) -> Header:
    rows = [[str(cell).strip() for cell in row] for row in sheet.head(HEADER_WITHIN)] or [[]]
    found = (Header(sheet, at, row, _match(kind, row, named)) for at, row in enumerate(rows))
    return max(found, key=_likeness)


def _likeness(header: Header) -> tuple[int, int]:
    return len(header.positions), min(2, sum(map(bool, header.titles)))


def find_header(sheets: list[Sheet], kind: str, named: Mapping[str, str]) -> Header:
    fields = [field.name for field in KINDS[kind]]
    if unknown := [name for name in named if name not in fields]:
        raise OkayedError(f"--column {unknown[0]} is no field of {kind}. Use {listed(fields)}.")
    candidates = [_likeliest(sheet, kind, named) for sheet in sheets]
    complete = [header for header in candidates if not _missing(kind, header.positions)]
    fitting = [header for header in complete if not _is_lookalike(header, kind, named)]
    if len(names := [header.sheet.name for header in fitting if header.sheet.name]) > 1:
        raise OkayedError(f"several sheets hold {kind}. Say which --sheet: {listed(names)}.")
    header = max(fitting or complete or candidates, key=_likeness)
    _check(header, kind, named)
    return header


def _is_lookalike(header: Header, kind: str, named: Mapping[str, str]) -> bool:
    """Whether another kind explains all the same numbers, and the operator has named none."""
    if kind not in LOOKALIKES:
        return False
    theirs = _match(LOOKALIKES[kind], header.titles, {})
    numbers = [f.name for f in KINDS[kind] if f.numeric and f.name in header.positions]
    return not _missing(LOOKALIKES[kind], theirs) and all(
        name not in named and header.positions[name] in theirs.values() for name in numbers
    )


def _check(header: Header, kind: str, named: Mapping[str, str]) -> None:
    if not any(header.titles):
        raise OkayedError("the file is empty. Export it again.")
    titles = listed([repr(clipped(title, 40)) for title in header.titles if title], most=15)
    for name, title in named.items():
        if name not in header.positions:
            raise OkayedError(f"--column {name}={title} names no header. It has {titles}.")
    if missing := [field.name for field in _missing(kind, header.positions)]:
        others = [k for k in KINDS if not _missing(k, _match(k, header.titles, {}))]
        hint = f" It looks like a file of {listed(others, joiner='or')}." if others else ""
        raise OkayedError(
            f"{kind} need a column for {listed(missing)}, and {header.sheet.place(header.index)} "
            f"has {titles}.{hint} If a header differs, use --column {missing[0]}=HEADER."
        )
    if _is_lookalike(header, kind, named):
        number = next(field.name for field in KINDS[kind] if field.numeric)
        raise OkayedError(
            f"its columns are those of {LOOKALIKES[kind]}: {titles}. If it does hold {kind}, "
            f"say so with --column '{number}={header.title(number)}'."
        )
    for name in header.positions:
        _check_twins(header, name, chosen=name in named)


def _check_twins(header: Header, name: str, *, chosen: bool) -> None:
    title = header.title(name)
    if sum(_plain(other) == _plain(title) for other in header.titles) > 1:
        raise OkayedError(f"two columns are headed {title!r}. Rename one.")
    twins = [repr(other) for other in header.titles if _unitless(other) == _unitless(title)]
    if len(twins) > 1 and unit_in(title) and not chosen:
        raise OkayedError(
            f"{name} could be {listed(twins, joiner='or')}. Say which with --column {name}=HEADER."
        )
