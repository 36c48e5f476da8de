"""The little that an adapter may keep between runs, shared by every process."""

from typing import Protocol


class Memory(Protocol):
    async def get(self, key: str) -> str | None: ...

    async def put(self, key: str, value: str) -> None: ...

    async def swap(self, key: str, *, old: str | None, new: str | None) -> bool:
        """Change a value only if it is still `old`, and return whether it was.

        None stands for no value.
        """
