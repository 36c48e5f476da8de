"""Charts and pictures made small enough to travel inside a card."""

import base64
import io

from PIL import Image

from okayed.adapters.chat.chart import png
from okayed.bot.domain.cards import Chart, Picture

_LONGEST_SIDES = (1100, 900, 720, 560, 420, 300)


def data_url(part: Chart | Picture, *, most_characters: int) -> str | None:
    """None if even the smallest legible size is too large. Slow, so call it in a thread."""
    kind, content = ("png", png(part)) if isinstance(part, Chart) else ("jpeg", part.jpeg)
    if len(url := _inline(kind, content)) <= most_characters:
        return url
    image = Image.open(io.BytesIO(content)).convert("RGB")
    for side in _LONGEST_SIDES:
        image.thumbnail((side, side))
        smaller = io.BytesIO()
        image.save(smaller, "JPEG", quality=40, optimize=True)
        if len(url := _inline("jpeg", smaller.getvalue())) <= most_characters:
            return url
    return None


def _inline(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
