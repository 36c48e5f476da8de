"""The memory port, encrypted at rest, for people's credentials."""

import base64
import hashlib
import json

from cryptography.fernet import Fernet, InvalidToken

from okayed.bot.domain.errors import OkayedError
from okayed.bot.ports.memory import Memory


class Vault:
    """A `Memory` that encrypts its values.

    A value that another secret key encrypted reads as absent, so its owner links again.
    """

    def __init__(self, memory: Memory, secret_key: str) -> None:
        if len(secret_key) < 32:
            raise OkayedError(
                "A target keeps people's credentials, so OKAYED_SECRET_KEY must be set to at "
                "least 32 random characters. Make one with: openssl rand -hex 32"
            )
        self._memory = memory
        self._cipher = Fernet(
            base64.urlsafe_b64encode(hashlib.sha256(secret_key.encode()).digest())
        )

    async def get(self, key: str) -> str | None:
        return self._open(key, await self._memory.get(key))

    async def put(self, key: str, value: str) -> None:
        await self._memory.put(key, self._seal(key, value))

    async def swap(self, key: str, *, old: str | None, new: str | None) -> bool:
        sealed = await self._memory.get(key)
        if self._open(key, sealed) != old:
            return False
        return await self._memory.swap(key, old=sealed, new=new and self._seal(key, new))

    def _seal(self, key: str, value: str) -> str:
        # The key goes inside, so that one person's row cannot be copied onto another's.
        return self._cipher.encrypt(json.dumps([key, value]).encode()).decode()

    def _open(self, key: str, sealed: str | None) -> str | None:
        try:
            sealed_for, value = json.loads(self._cipher.decrypt(sealed or ""))
        except InvalidToken:
            return None
        return str(value) if sealed_for == key else None
