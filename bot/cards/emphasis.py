"""The bold and italics in a model's prose. Any other markup stays the characters that it is."""

import re

from okayed.bot.domain.cards import Emphasis, Text

_BULLET = re.compile(r"^( *)\* +", re.MULTILINE)
# A mark counts only at the edge of a word, so that 2*3*4 and unit_cost_now stay as they are.
_MARKED = re.compile(
    r"^#{1,6} +\**(?P<heading>[^\n*]+)\**$"
    r"|(?<![\w*])(?P<stars>\*{2,3})(?P<bold>[^\s*](?:[^\n]{0,500}?[^\s*])??)(?P=stars)(?!\*)"
    r"|(?<![\w*])(?P<mark>[*_])(?P<italic>[^\s*_](?:[^\n*]{0,500}?[^\s*_])??)(?P=mark)(?![\w*])"
    r"|`(?P<code>[^`\n]+)`",
    re.MULTILINE,
)


def prose(written: str) -> Text:
    """Return a paragraph in which Markdown's marks for emphasis have become real emphasis."""
    written = _BULLET.sub(r"\1• ", written)
    text, spans, done = "", [], 0
    for found in _MARKED.finditer(written):
        text += written[done : found.start()]
        words = found["heading"] or found["bold"] or found["italic"] or found["code"]
        if not found["code"]:
            end = len(text) + len(words)
            spans.append(Emphasis(len(text), end, "italic" if found["italic"] else "bold"))
        text, done = text + words, found.end()
    return Text(text + written[done:], emphasis=tuple(spans))
