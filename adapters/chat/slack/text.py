"""Words in and out of Slack's markup, so that text stays text."""

import html
import re
import unicodedata
from typing import Any

from okayed.adapters.chat.slack.ids import qualified

Json = dict[str, Any]

MOST_IN_BLOCK = 3_000
MENTION = re.compile(r"<@(\w+)")
WORD_JOINER = "\u2060"

# Where an emoji code, an address or a bare @here would begin.
_LIVE = re.compile(r":(?=[\w+'-]+:|//)|@(?=\w)|www(?=\.)", re.IGNORECASE)
_BRACKETED = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def plain(text: str, most: int = MOST_IN_BLOCK) -> Json:
    """Slack refuses an empty text object."""
    shown = shortened(text, most) if text.strip() else "–"
    return {"type": "plain_text", "text": shown, "emoji": False}


def notification(headline: str) -> str:
    """A message's `text`, the one field that Slack always reads as markup."""
    # An update's text may be 4,000 bytes as stored: escaped, and each emoji as its long name.
    emoji = sum(unicodedata.category(letter) in ("So", "Sk") for letter in headline[:500])
    shown = shortened(headline.strip() or "okayed", 500 if emoji <= 20 else 60)
    inert = _LIVE.sub(rf"\g<0>{WORD_JOINER}", shown)
    return html.escape(inert, quote=False)


def pieces(text: str) -> list[str]:
    """Split into what a block can hold, after a line or a word if one ends near the limit."""
    found, start = [], 0
    while len(text) - start > MOST_IN_BLOCK:
        limit = start + MOST_IN_BLOCK
        gaps = (text.rfind(gap, limit - 300, limit) + 1 for gap in "\n ")
        end = next(filter(None, gaps), limit)
        found.append(text[start:end])
        start = end
    return [*found, text[start:]]


def as_typed(markup: str, *, team: str, bot: str) -> str:
    """Undo what Slack does to a person's message, and drop the bot's own mention."""

    def typed(match: re.Match[str]) -> str:
        target, label = match.groups()
        if target.startswith("@"):
            return qualified(team=team, slack_id=target[1:])
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if target.startswith("!"):
            return label or f"@{target[1:]}"
        return label or target.removeprefix("mailto:")

    markup = re.sub(rf"<@{re.escape(bot)}(\|[^<>]*)?>[:,]?[ \xa0]?", "", markup)
    text = _BRACKETED.sub(typed, markup)
    # Slack escapes these three alone; html.unescape would also rewrite "&copy".
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()
