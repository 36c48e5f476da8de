"""Replacing a kept credential, while other processes may be doing the same."""

from okayed.bot.ports.memory import Memory


async def exchange(vault: Memory, name: str, new: str | None) -> str | None:
    """Return the one that was displaced, to exactly one caller, who should revoke it."""
    while True:
        old = await vault.get(name)
        if await vault.swap(name, old=old, new=new):
            return None if old == new else old
