"""A result drawn as a table or a chart, with the Details and buttons that go with it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from okayed.bot.cards.paging import one_page
from okayed.bot.cards.result_columns import ShownColumn, columns_of
from okayed.bot.domain.cards import (
    Action,
    Button,
    Buttons,
    Card,
    Chart,
    Grid,
    Part,
    Quote,
    Series,
    Text,
)
from okayed.bot.domain.messages import Note
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.results import SelectResult, TitledResult
from okayed.bot.domain.wording import clipped, counted, listed

TABLE_ROWS = 15
TABLE_COLUMNS = 8
MOST_BARS = 40
_CELL_CHARACTERS = 60
_CHARACTERS_ACROSS = 40
"""What fits along the bottom of a chart on a phone."""
_UPRIGHT_LABEL_CHARACTERS = 10


def table_parts(read: Evidence) -> list[Part]:
    """Draw the first rows and columns of a read as a table, and say what is left out."""
    if not read.rows:
        return [Text("There are no rows.", tone="quiet")]
    columns = columns_of(read)[:TABLE_COLUMNS]
    cells = ([_brief(column.text(x)) for x in column.values[:TABLE_ROWS]] for column in columns)
    grid = Grid(
        tuple(_brief(column.heading) for column in columns),
        tuple(zip(*cells, strict=True)),
        tuple("right" if column.is_numeric else "left" for column in columns),
    )
    shown = [rows] if (rows := _first_rows(len(grid.rows), read)) else []
    if len(columns) < len(read.columns):
        shown.append(f"the first {len(columns)} of {len(read.columns)} columns")
    return [grid, Text(f"This shows {listed(shown)}.", tone="quiet")] if shown else [grid]


def chart_of(
    result: TitledResult, *, labels: str, values: Sequence[str], style: Literal["bars", "line"]
) -> Chart | Refusal:
    """Draw named columns of a result. Bars are grouped, and run across if they would crowd."""
    read = result.read
    if not read.rows:
        return Refusal("That read has no rows to draw.", sources=())
    columns = {column.name: column for column in columns_of(read)}
    if unknown := [name for name in (labels, *values) if name not in columns]:
        return Refusal(f"That read has no column {listed(unknown, joiner='or')}.", sources=())
    if not all(columns[name].is_numeric for name in values):
        return Refusal("values must name columns of numbers.", sources=())
    count = min(len(read.rows), MOST_BARS // len(values)) if style == "bars" else len(read.rows)
    names = tuple(
        _brief(columns[labels].text(x)) or "(none)" for x in columns[labels].values[:count]
    )
    series = tuple(_series(columns[name], count, style) for name in values)
    title = clipped(result.title, 250)
    title += f" ({rows})" if (rows := _first_rows(count, read)) else ""
    return Chart(title, names, series, horizontal=style == "bars" and _crowded(names, series))


def remarks_on(reads: Sequence[Evidence]) -> list[Text]:
    """Return what a reader must be told about these reads, whatever the model chose to say."""
    remarks = dict.fromkeys(remark for read in reads for remark in read.remarks)
    notes = dict.fromkeys(read.note for read in reads if read.note)
    return [
        *(Text(remark, tone="warning") for remark in remarks),
        *(Text(note, tone="quiet") for note in notes),
    ]


def totals_of(result: SelectResult, names: Sequence[str]) -> str:
    """Return a sentence with the sums of the named columns, or "" if any row is missing."""
    if result.truncated or not result.rows or not names:
        return ""
    summed = [column for column in columns_of(result.as_evidence()) if column.name in names]
    sums = [f"{column.heading.lower()} {column.total}" for column in summed if column.figures]
    return f"In all: {listed(sums)}." if sums else ""


def buttons_of(note: Note, key: str) -> tuple[Buttons, ...]:
    """Return the row of buttons, if any, for the answer that the outbox holds under `key`."""
    has_rows = any(result.read.rows for result in note.results)
    row = [Button(Action.SPREADSHEET, "Spreadsheet", key)] if has_rows else []
    row += [Button(Action.REPEAT, "Repeat", key)] if note.is_repeatable else []
    row += [Button(Action.ANSWER_DETAILS, "Details", key)] if note.reads else []
    return (Buttons(tuple(row)),) if row else ()


def reads_card(reads: Sequence[Evidence], key: str, *, page: int) -> Card:
    """Draw one page of an answer's Details: each read in plain words, and its query."""
    parts: list[Part] = []
    for read in reads:
        accounts = listed(list(dict.fromkeys(str(source.account) for source in read.sources)))
        parts.append(Text(read.title, "Read"))
        parts += [Quote(read.query)] if read.query else []
        parts += [Text(f"With the rights of {accounts}.", tone="quiet")] if accounts else []
    return Card(parts=one_page(parts, page, action=Action.ANSWER_DETAILS, ref=key))


def _series(column: ShownColumn, count: int, style: Literal["bars", "line"]) -> Series:
    values = column.values[:count]
    heights = tuple(float(value) if isinstance(value, Decimal) else None for value in values)
    texts = tuple(column.text(value) or "–" for value in values) if style == "bars" else ()
    # A line carries no figures, so only its name can give the unit.
    in_cells = column.unit if column.unit in ("%", column.currency) else ""
    name = f"{column.heading} ({in_cells})" if in_cells and not texts else column.heading
    return Series(name, heights, style, texts)


def _crowded(labels: Sequence[str], series: Sequence[Series]) -> bool:
    """Whether upright bars would lack room for every label and figure."""
    label = max(map(len, labels))
    figures = len(series) * (1 + max(len(text) for each in series for text in each.texts))
    across = len(labels) * max(label + 1, figures)
    return label > _UPRIGHT_LABEL_CHARACTERS or across > _CHARACTERS_ACROSS


def _first_rows(count: int, read: Evidence) -> str:
    """Say that only `count` of a read's rows are shown. Return "" if those are all of them."""
    if count == len(read.rows):
        return f"the first {counted(count, 'row')}" if read.truncated else ""
    return f"the first {count} of {'more than ' if read.truncated else ''}{len(read.rows):,} rows"


def _brief(text: str) -> str:
    return clipped(" ".join(text.split()), _CELL_CHARACTERS)
