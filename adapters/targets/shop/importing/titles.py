"""Comparing the titles of columns, however they are spelt."""

import re
import unicodedata
from functools import lru_cache

_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]\s*$|[ _]([A-Z]{3}|[£$€¥])\s*$")


def unit_in(title: str) -> str:
    """Return the EUR of "Cost (EUR)"."""
    found = _UNIT.search(title)
    return (found[1] or found[2] or "").strip() if found else ""


@lru_cache(maxsize=1024)
def plain(title: str) -> str:
    """Return a title without its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


def unitless(title: str) -> str:
    return plain(_UNIT.sub("", title))


class Titles(list[str]):
    """A row that may be a header."""

    def __init__(self, titles: list[str]) -> None:
        super().__init__(titles)
        self._whole: dict[str, list[int]] = {}
        self._unitless: dict[str, list[int]] = {}
        for at, title in enumerate(titles):
            if plain(title):
                self._whole.setdefault(plain(title), []).append(at)
                self._unitless.setdefault(unitless(title), []).append(at)

    def find(self, headers: str, *, with_unit: bool = False) -> list[int]:
        """Return where these comma-separated headers are, in their order."""
        wanted = [plain(header) for header in headers.split(",")]
        spellings = (self._whole, self._unitless) if with_unit else (self._whole,)
        found = (at for spelt in spellings for key in wanted if key for at in spelt.get(key, ()))
        return list(dict.fromkeys(found))

    def has_all(self, headers: str) -> bool:
        return all(map(self.find, headers.split(",")))
