"""Text that Teams shows as it was written."""

import re

from okayed.adapters.chat.teams.connector import Json

_JOINER = "\N{WORD JOINER}"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_DATE_FUNCTION = re.compile(r"(?<=\{)(?=\{\s*(?:DATE|TIME))", re.IGNORECASE)
_LIVE = re.compile(r"(?<=\])(?=[(\[:])|(?<=<)(?=\S)|(?<=:)(?=//)|(?<=www)(?=\.)", re.IGNORECASE)


def run(text: str, **style: object) -> Json:
    """A TextRun, which unlike a TextBlock reads no Markdown and no HTML."""
    return {"type": "TextRun", "text": _literal(text), **style}


def paragraph(*runs: Json, **layout: object) -> Json:
    return {"type": "RichTextBlock", "inlines": [r for r in runs if r["text"]], **layout}


def inert(text: str) -> str:
    """For labels, notifications and invoke answers, where no TextRun can go.

    An invisible character breaks up whatever would become a link, a tag or a mention.
    """
    return _LIVE.sub(_JOINER, _literal(text))


def _literal(text: str) -> str:
    """Even a TextRun would turn {{DATE(...)}} into a date."""
    return _DATE_FUNCTION.sub(_JOINER, _CONTROLS.sub("", text))
