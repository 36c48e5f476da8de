"""Which accounts each chat id may act as, and who stands in for whom."""

from datetime import date, datetime

import sqlalchemy as sa

from okayed.bot.database.statements import upsert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Account
from okayed.store import audit, tokens
from okayed.store.tables import absences, links

_LINK = upsert_into(links)
_OF_PERSON = links.c.chat_id == sa.bindparam("chat_id")
_UNLINK = links.delete().where(_OF_PERSON)
_ACCOUNTS = sa.select(links.c.target, links.c.login).where(_OF_PERSON).order_by(links.c.target)
_EVERYONE = sa.select(links).order_by(links.c.target, links.c.login, links.c.chat_id)
_LEAVE = upsert_into(absences)
_RETURN = absences.delete().where(absences.c.account == sa.bindparam("account"))
_AWAY = sa.select(absences).where(absences.c.until >= sa.bindparam("today"))


def accounts_of(tx: Tx, chat_id: str) -> tuple[Account, ...]:
    return tuple(Account(*row) for row in tx.rows(_ACCOUNTS, chat_id=chat_id))


def everyone(tx: Tx) -> list[tuple[str, Account]]:
    """Return every link, as a chat id and an account."""
    return [(chat_id, Account(target, login)) for chat_id, target, login in tx.rows(_EVERYONE)]


def link(tx: Tx, chat_id: str, account: Account, *, by: str, at: datetime) -> None:
    tx.run(_LINK, chat_id=chat_id, target=account.target, login=account.login)
    audit.append(tx, "linked", at, actor=by, data={"chat_id": chat_id, "account": str(account)})


def unlink(tx: Tx, chat_id: str, *, by: str, at: datetime) -> tuple[Account, ...]:
    """Remove a person's links and revoke their tokens. Return the accounts that they had."""
    if accounts := accounts_of(tx, chat_id):
        tx.run(_UNLINK, chat_id=chat_id)
        # Otherwise, linking this person again would bring their old tokens back to life.
        tokens.revoke_all(tx, chat_id, by=by, at=at)
        audit.append(
            tx,
            "unlinked",
            at,
            actor=by,
            data={"chat_id": chat_id, "accounts": [*map(str, accounts)]},
        )
    return accounts


def leave(tx: Tx, account: Account, *, stand_in: Account, until: date, at: datetime) -> None:
    """Record that an account is away until a date, and who its stand-in is."""
    absence = {"stand_in": str(stand_in), "until": until.isoformat()}
    tx.run(_LEAVE, account=str(account), **absence)
    audit.append(tx, "away", at, actor=str(account), data=absence)


def come_back(tx: Tx, account: Account, *, at: datetime) -> None:
    """End an account's absence early."""
    if tx.run(_RETURN, account=str(account)):
        audit.append(tx, "back", at, actor=str(account), data={})


def stand_ins(tx: Tx, today: date) -> dict[Account, Account]:
    """Return today's stand-in for each account that is away."""
    rows = tx.rows(_AWAY, today=today.isoformat())
    return {Account.parse(away): Account.parse(stand_in) for away, stand_in, _ in rows}
