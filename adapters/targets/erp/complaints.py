"""An ERP's complaint, which may be HTML, as plain sentences."""

from html.parser import HTMLParser

from okayed.bot.domain import limits
from okayed.bot.domain.wording import clipped

_BREAKS = frozenset({"br", "p", "div", "li", "tr", "td", "th", "hr", "summary", "h1", "h2", "h3"})
_UNSEEN = frozenset({"script", "style", "title"})


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen = tag in _UNSEEN
        if tag in _BREAKS:
            self.pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        if tag in _BREAKS:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data)


def plain_complaint(html: str) -> str:
    """One line that ends as a sentence does, or nothing."""
    words = _Words()
    words.feed(html[: 20 * limits.NOTE_CHARACTERS])
    words.close()
    text = clipped(" ".join("".join(words.pieces).split()), limits.NOTE_CHARACTERS)
    return text if not text or text[-1] in ".!?…" else f"{text}."
