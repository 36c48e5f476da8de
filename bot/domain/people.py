"""Who is asking, and as whom they act in a target."""

import re
from dataclasses import dataclass

CHAT_ID = re.compile(r"[a-z]+:[^:\s]+:\S+")
"""A chat id names a person or a channel by platform, workspace or tenant, and immutable id."""

BUILT_IN = "okayed"
"""The name of okayed's own target, unless the settings give that name to another."""


def canonical(chat_id: str) -> str:
    """Return a chat id with any GUID in lower case.

    Platforms send it so, but people may copy it in capitals from a portal.
    """
    return re.sub(r"[\dA-F]{8}(-[\dA-F]{4}){3}-[\dA-F]{12}", lambda guid: guid[0].lower(), chat_id)


def platform_of(chat_id: str) -> str:
    return chat_id.partition(":")[0]


@dataclass(frozen=True, slots=True, order=True)
class Account:
    """A login in a target."""

    target: str
    login: str

    @classmethod
    def parse(cls, text: str) -> "Account":
        target, _, login = text.partition(":")
        if not target or not login:
            raise ValueError(f"'{text}' is not an account; write TARGET:LOGIN, as in shop:buyer")
        return cls(target, login)

    def __str__(self) -> str:
        return f"{self.target}:{self.login}"


@dataclass(frozen=True, slots=True)
class Actor:
    """An account and the person behind it. A sweep has an account and no person."""

    account: Account
    chat_id: str = ""
    name: str = ""

    def __str__(self) -> str:
        login = self.account.login
        if login == self.chat_id:
            return self.name or login
        return f"{self.name} ({login})" if self.name and self.name != login else login


@dataclass(frozen=True, slots=True)
class Person:
    """Someone in chat, with at most one account in each target."""

    chat_id: str
    name: str
    accounts: tuple[Account, ...]
    without_link: tuple[Account, ...] = ()
    """Their accounts in the targets where a person's login is their chat id."""

    def actor_in(self, target: str) -> Actor | None:
        """Return this person as their account in a target, or None if they have none there."""
        for account in (*self.accounts, *self.without_link):
            if account.target == target:
                return Actor(account, self.chat_id, self.name)
        return None
