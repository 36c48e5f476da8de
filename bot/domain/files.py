"""A file that someone sent, kept with the document made from it."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Original:
    name: str
    media_type: str
    content: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()
