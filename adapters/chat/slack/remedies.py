"""Blocks reworked to get past the two rules that Slack applies only to rich text."""

from collections.abc import Callable

from okayed.adapters.chat.slack.blocks import MOST_IN_HEADER, rich
from okayed.adapters.chat.slack.text import WORD_JOINER, Json, pieces, plain


def _unstyled(found: list[Json]) -> list[Json]:
    """Slack caps a message's rich text by a measure that it does not publish, but not sections."""
    return [new for block in found for new in _without_rich_text(block)]


def _with_rich_text(found: list[Json]) -> list[Json]:
    """A message that is all rich text can be replaced only by one that has some."""
    return [*found, rich([{"type": "text", "text": WORD_JOINER}])]


REMEDIES: dict[str, Callable[[list[Json]], list[Json]]] = {
    "msg_blocks_too_long": _unstyled,
    "block_mismatch": _with_rich_text,
}
"""By the error that each one answers. Neither loses a word."""


def _without_rich_text(block: Json) -> list[Json]:
    if block["type"] != "rich_text":
        return [block]
    (inner,) = block["elements"]
    if any(element["type"] == "link" for element in inner["elements"]):
        return [block]
    text = _words(inner)
    if len(text) <= MOST_IN_HEADER and all("style" in run for run in inner["elements"]):
        return [{"type": "header", "text": plain(text)}]
    return [{"type": "section", "text": plain(piece)} for piece in pieces(text)]


def _words(node: Json) -> str:
    if node["type"] == "rich_text_list":
        return "\n".join(f"• {_words(entry)}" for entry in node["elements"])
    return "".join(run["text"] for run in node["elements"])
