"""The shop's own accounts, and the single-use codes by which a person claims one."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.roles import ROLES
from okayed.adapters.targets.shop.tables import accounts, link_codes
from okayed.bot.database.statements import upsert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Card, Input
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.ports.link import Challenge

CODE_HOURS = 24
# No 0, O, 1 or I, since a code may be read aloud. Sixteen of these are 80 bits: past guessing.
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"

_SET = upsert_into(accounts)
_ALL = sa.select(accounts).order_by(accounts.c.login)
_FIND = _ALL.where(accounts.c.login == sa.bindparam("login"))
_REMOVE = accounts.delete().where(accounts.c.login == sa.bindparam("login"))
_ISSUE = upsert_into(link_codes)
_FORGET = link_codes.delete().where(link_codes.c.login == sa.bindparam("login"))
_CLAIMANT = sa.select(link_codes.c.login).where(
    link_codes.c.digest == sa.bindparam("digest"), link_codes.c.expires_at > sa.bindparam("now")
)


async def set_role(shop: Shop, login: str, role: str) -> None:
    if not re.fullmatch(r"[\w.@+-]{1,100}", login):
        raise OkayedError("A login is up to 100 letters, digits and . _ @ + -, with no spaces.")
    if role not in ROLES:
        raise OkayedError(f"There is no role '{role}'. Use {listed(list(ROLES), joiner='or')}.")
    await shop.database.write(lambda tx: tx.run(_SET, login=login, role=role))


async def remove_account(shop: Shop, login: str) -> None:
    if not await shop.database.write(lambda tx: tx.run(_REMOVE, login=login)):
        raise _unknown(login)


async def list_accounts(shop: Shop) -> dict[str, str]:
    """Each login's role."""
    return {row[0]: row[1] for row in await shop.database.read(lambda tx: tx.rows(_ALL))}


async def issue_code(shop: Shop, login: str) -> str:
    """Replaces the login's earlier code. Only a digest is kept."""
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    expires_at = int(shop.clock().timestamp()) + CODE_HOURS * 3600

    def issue(tx: Tx) -> None:
        if not tx.row(_FIND, login=login):
            raise _unknown(login)
        tx.run(_ISSUE, login=login, digest=_digest(code), expires_at=expires_at)

    await shop.database.write(issue)
    return code


def _unknown(login: str) -> OkayedError:
    return OkayedError(f"The shop has no account '{login}'. See `okayed shop user list`.")


def _digest(code: str) -> str:
    return hashlib.sha256(re.sub("[^0-9A-Z]", "", code.upper()).encode()).hexdigest()


@dataclass(frozen=True)
class CodeLinker:
    _shop: Shop

    async def challenge(self, chat_id: str) -> Challenge:
        instructions = Card.saying(
            "Ask whoever runs okayed for a link code, and enter it here. "
            "They make one with: okayed shop user code LOGIN"
        )
        return Challenge(instructions, (Input("code", "Link code", required=True),))

    async def prove(self, chat_id: str, values: Mapping[str, str]) -> str | Refusal:
        digest, now = _digest(values.get("code", "")), int(self._shop.clock().timestamp())

        def spend(tx: Tx) -> str | Refusal:
            login: str | None = tx.value(_CLAIMANT, digest=digest, now=now)
            if login is None:
                reason = "That code is wrong, used or out of date. Ask for a new one."
                return Refusal(reason, Cause.FORBIDDEN, sources=())
            tx.run(_FORGET, login=login)
            return login

        return await self._shop.write(spend)

    async def forget(self, login: str) -> None:
        await self._shop.write(lambda tx: tx.run(_FORGET, login=login))
