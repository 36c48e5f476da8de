"""Cutting long content into pages that every platform can show whole. Nothing is left out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import assert_never

from okayed.bot.domain.cards import (
    Action,
    Bullets,
    Button,
    Buttons,
    Chart,
    Entry,
    Grid,
    Heading,
    Link,
    Part,
    Picture,
    Quote,
    Text,
)

# Leaves room within MOST_CHARACTERS and MOST_PARTS for a title and buttons.
PAGE_CHARACTERS = 6_500
PAGE_PIECES = 36
_CHUNK = 2_500
_UNCUT_CHARACTERS = 200
"""The room allowed for a part that is never cut."""


def pages(parts: Iterable[Part]) -> list[tuple[Part, ...]]:
    """Split parts into pages, cutting any part that is too long for one."""
    filled: list[list[Part]] = [[]]
    characters = pieces = 0
    for part in parts:
        for piece, size in _pieces(part):
            if pieces and (characters + size > PAGE_CHARACTERS or pieces >= PAGE_PIECES):
                filled.append([])
                characters = pieces = 0
            _add(filled[-1], piece)
            characters, pieces = characters + size, pieces + 1
    return [tuple(page) for page in filled]


def one_page(parts: Iterable[Part], page: int, *, action: Action, ref: str) -> tuple[Part, ...]:
    """Return one page of a dialog, counting from 0, with buttons whose refs name the others."""
    paged = pages(parts)
    page = min(page, len(paged) - 1)
    if len(paged) == 1:
        return paged[0]
    turns = (("Previous", page - 1), ("Next", page + 1))
    buttons = (Button(action, label, f"{ref}.{to}") for label, to in turns if 0 <= to < len(paged))
    place = Text(f"Page {page + 1} of {len(paged)}", tone="quiet")
    return (*paged[page], place, Buttons(tuple(buttons)))


def _chunks(text: str) -> list[str]:
    return [text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK)] or [""]


def _pieces(part: Part) -> Iterator[tuple[Part, int]]:
    """Yield the smallest parts that a part can be cut into, each with its size."""
    match part:
        case Text():
            for start in range(0, len(part.text) or 1, _CHUNK):
                piece = part.cut(start, start + _CHUNK)
                yield piece, len(piece.text)
        case Quote():
            yield from ((Quote(chunk), len(chunk)) for chunk in _chunks(part.text))
        case Bullets():
            for entry in part.entries:
                if len(entry.text) + len(entry.detail) <= _CHUNK:
                    yield Bullets((entry,)), len(entry.text) + len(entry.detail)
                else:
                    for chunk in _chunks(f"{entry.text}\n{entry.detail}".strip()):
                        yield Bullets((Entry(chunk),)), len(chunk)
        case Grid():
            for row in part.rows:
                yield replace(part, rows=(row,)), sum(map(len, (*part.columns, *row)))
        case Heading() | Link() | Chart() | Picture() | Buttons():
            yield part, _UNCUT_CHARACTERS
        case _:
            assert_never(part)


def _add(page: list[Part], piece: Part) -> None:
    """Add a piece to a page, joining it to the list or table that it continues."""
    last = page[-1] if page else None
    if isinstance(last, Bullets) and isinstance(piece, Bullets):
        page[-1] = Bullets(last.entries + piece.entries)
    elif isinstance(last, Grid) and isinstance(piece, Grid) and last.columns == piece.columns:
        page[-1] = replace(last, rows=last.rows + piece.rows)
    else:
        page.append(piece)
