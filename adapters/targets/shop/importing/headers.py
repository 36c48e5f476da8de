"""Finding a file's header, its layout, and the column of each field."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from okayed.adapters.targets.shop.importing.choices import NO_COLUMN, ChoiceNeeded
from okayed.adapters.targets.shop.importing.kinds import KINDS, LOOKALIKES, FileField
from okayed.adapters.targets.shop.importing.layouts import LAYOUTS, Layout
from okayed.adapters.targets.shop.importing.sheets import Sheet
from okayed.adapters.targets.shop.importing.titles import Titles, plain
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import clipped, listed

HEADER_WITHIN = 50


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    index: int
    titles: Titles
    layout: Layout | None
    positions: dict[str, int] = field(default_factory=dict)
    """The column of each field that the file has."""
    locations: dict[int, str] = field(default_factory=dict)
    """The location whose stock each column holds, if there is a column for each."""

    @property
    def layout_name(self) -> str:
        if self.layout:
            return self.layout.name
        return ", ".join(sorted(filter(None, map(plain, self.titles))))

    def title(self, name: str) -> str:
        if self.locations and name in ("on_hand", "warehouse"):
            return listed([self.titles[at] for at in self.locations], most=5)
        return self.titles[self.positions[name]]

    def candidates(self, wanted: FileField) -> list[int]:
        """Return the columns whose titles the field goes by, the likeliest first."""
        own = self.layout.columns.get(wanted.name) if self.layout else None
        if own is not None:
            return self.titles.find(own, with_unit=wanted.numeric)
        for headers in (f"{wanted.name},{wanted.headers}", wanted.vague):
            found = self.titles.find(headers, with_unit=wanted.holds != "text")
            # "In stock?" holds yes or no, often written 1 or 0.
            found = [at for at in found if not (wanted.numeric and self.titles[at].endswith("?"))]
            if found:
                return found
        return []

    def ask_for_column(self, name: str, problem: str, among: list[int] | None = None) -> Exception:
        titles = self.titles if among is None else [self.titles[at] for at in among]
        return ChoiceNeeded(problem, option="columns", field=name, choices=filter(None, titles))


def _read(sheet: Sheet, index: int, titles: Titles, kind: str, named: Mapping[str, str]) -> Header:
    layout = next((layout for layout in LAYOUTS if titles.has_all(layout.signs)), None)
    header = Header(sheet, index, titles, layout)
    positions, fields = header.positions, {field.name: field for field in KINDS[kind]}
    for name in sorted(fields, key=lambda name: name not in named):
        if name in named:
            found = titles.find(plain(named[name]), with_unit=fields[name].holds != "text")
        else:
            found = [at for at in header.candidates(fields[name]) if at not in positions.values()]
        if found:
            positions[name] = found[0]
    if kind == "items" and "on_hand" not in named and "warehouse" not in positions:
        _place_locations(header)
    if "sku" in fields:
        _share_code_and_name(header, fields["name"], named)
    if "unit_price" in positions and "line_total" not in named:
        positions.pop("line_total", None)
    return header


def _place_locations(header: Header) -> None:
    layout, positions = header.layout, header.positions
    if not layout or not layout.locations or "on_hand" in positions.keys() & layout.columns:
        return
    for at, title in enumerate(header.titles):
        if found := re.fullmatch(layout.locations, title, re.IGNORECASE):
            header.locations[at] = found[1].replace("_", " ")
    if header.locations:
        positions["on_hand"] = positions["warehouse"] = min(header.locations)


def _share_code_and_name(header: Header, name: FileField, named: Mapping[str, str]) -> None:
    """Let one column stand for both, in a file that has only names or only an "Item"."""
    positions = header.positions
    if "sku" not in positions and "name" in positions and named.get("sku", NO_COLUMN) == NO_COLUMN:
        positions["sku"] = positions["name"]
    elif "name" not in {*positions, *named} and positions.get("sku") in header.candidates(name):
        positions["name"] = positions["sku"]


def _missing(kind: str, header: Header) -> list[str]:
    return [f.name for f in KINDS[kind] if f.required and f.name not in header.positions]


def _read_as(kind: str, header: Header) -> Header:
    return _read(header.sheet, header.index, header.titles, kind, {})


def _likeliest(sheet: Sheet, kind: str, named: Mapping[str, str]) -> Header:
    rows = [[str(cell).strip() for cell in row] for row in sheet.head(HEADER_WITHIN)] or [[]]
    found = (_read(sheet, at, Titles(row), kind, named) for at, row in enumerate(rows))
    return max(found, key=_likeness)


def _likeness(header: Header) -> tuple[bool, int, int]:
    columns = len(set(header.positions.values()))
    return header.layout is not None, columns, min(2, sum(map(bool, header.titles)))


def find_header(sheets: list[Sheet], kind: str, named: Mapping[str, str]) -> Header:
    fields = [field.name for field in KINDS[kind]]
    if unknown := [name for name in named if name not in fields]:
        raise OkayedError(f"--column {unknown[0]} is no field of {kind}. Use {listed(fields)}.")
    candidates = [_likeliest(sheet, kind, named) for sheet in sheets]
    complete = [header for header in candidates if not _missing(kind, header)]
    fitting = [header for header in complete if not _lookalike(header, kind, named)]
    if len(names := [header.sheet.name for header in fitting if header.sheet.name]) > 1:
        raise ChoiceNeeded(
            f"several sheets hold {kind}. Say which --sheet: {listed(names)}.",
            option="sheet",
            choices=names,
        )
    header = max(fitting or complete or candidates, key=_likeness)
    _check(header, kind, named)
    return header


def _lookalike(header: Header, kind: str, named: Mapping[str, str]) -> str | None:
    """Return another kind that explains all the same numbers, if the operator has named none."""
    if header.layout:
        return None
    numbers = [f.name for f in KINDS[kind] if f.numeric and f.name in header.positions]
    for other in LOOKALIKES.get(kind, ()):
        theirs = _read_as(other, header)
        explained = all(header.positions[name] in theirs.positions.values() for name in numbers)
        if explained and not _missing(other, theirs) and not named.keys() & (numbers or ["name"]):
            return other
    return None


def kinds_of(header: Header) -> list[str]:
    """Return the kinds of file that a header could belong to."""
    if header.layout:
        return list(header.layout.kinds)
    readings = {kind: _read_as(kind, header) for kind in KINDS}
    return [k for k, read in readings.items() if not (_missing(k, read) or _lookalike(read, k, {}))]


def _check(header: Header, kind: str, named: Mapping[str, str]) -> None:
    if not any(header.titles):
        raise OkayedError("the file is empty. Export it again.")
    if header.layout and kind not in header.layout.kinds and not named:
        raise OkayedError(
            f"it is an export of {header.layout.name}, which holds no {kind}. Import it as "
            f"{listed(header.layout.kinds, joiner='or')}."
        )
    titles = listed([repr(clipped(title, 40)) for title in header.titles if title], most=15)
    for name, title in named.items():
        if name not in header.positions and title != NO_COLUMN:
            problem = f"--column {name}={title} names no header. It has {titles}."
            raise header.ask_for_column(name, problem)
    if missing := _missing(kind, header):
        others = [other for other in kinds_of(header) if other not in (kind, "suppliers")]
        hint = f" It looks like a file of {listed(others, joiner='or')}." if others else ""
        raise header.ask_for_column(
            missing[0],
            f"{kind} need a column for {listed(missing)}, and {header.sheet.place(header.index)} "
            f"has {titles}.{hint} If a header differs, use --column {missing[0]}=HEADER.",
        )
    if other := _lookalike(header, kind, named):
        numbers = (f.name for f in KINDS[kind] if f.numeric and f.name in header.positions)
        name = next(numbers, "name")
        raise header.ask_for_column(
            name,
            f"its columns are those of {other}: {titles}. If it does hold {kind}, "
            f"say so with --column '{name}={header.title(name)}'.",
            [header.positions[name]],
        )
    for at in (header.positions.get(f.name) for f in KINDS[kind] if f.stored or f.numeric):
        if at is not None and len(header.titles.find(plain(header.titles[at]))) > 1:
            raise OkayedError(f"two columns are headed {header.titles[at]!r}. Rename one.")
