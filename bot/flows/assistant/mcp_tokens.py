"""Making and revoking an outside agent's token, and checking it at every request."""

import hashlib
import math
import secrets
from datetime import datetime, timedelta

from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.flows.assistant.mcp_tools import TokenRequest
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.identify import identify
from okayed.bot.flows.tasks import report
from okayed.bot.ports.outside import Denial, McpRequest
from okayed.store import identities, tokens
from okayed.store.tokens import Token

_NAME_CHARACTERS = 80
_MINUTE = timedelta(minutes=1)
_BAD_TOKEN = Denial(
    "token",
    "The token is missing, wrong, expired or revoked. Send it as Authorization: Bearer TOKEN. "
    "An operator makes one with `okayed token create`.",
)


async def create_token(bot: Bot, chat_id: str, *, name: str, days: int) -> tuple[Token, str]:
    """Make a token for a linked person. Return it with its secret, which cannot be had again."""
    if not (name.strip() and name.isprintable() and len(name) <= _NAME_CHARACTERS):
        raise OkayedError(f"A token's name is one line of 1 to {_NAME_CHARACTERS} characters.")
    now, secret = bot.gate.clock(), f"okayed_{secrets.token_urlsafe(32)}"
    token = Token(secrets.token_hex(6), chat_id, name, now, now + timedelta(days=days))

    def add(tx: Tx) -> None:
        if not identities.accounts_of(tx, chat_id):
            raise OkayedError(
                f"{chat_id} is not linked. First run: okayed link {chat_id} TARGET:LOGIN"
            )
        tokens.add(tx, token, _digest(secret), by="operator")

    await bot.store.write(add)
    return token, secret


async def revoke_token(bot: Bot, token_id: str) -> Token:
    token = next((t for t in await bot.store.read(tokens.every) if t.id == token_id), None)
    if token is None:
        # What was typed is not repeated, since it may be the secret.
        raise OkayedError("No token has that id. `okayed token list` shows the ids.")
    await bot.store.write(lambda tx: tokens.revoke(tx, token, by="operator", at=bot.gate.clock()))
    return token


async def admit(bot: Bot, secret: str) -> McpRequest | Denial:
    """Check a secret, and return the request that it may make, or why it is denied.

    Nothing is cached, so a revocation in any process holds from the next request.
    """
    try:
        return await _admit(bot, secret)
    except DatabaseUnavailable as error:
        report(error, doing="checking a token")
        return Denial("outage", "I couldn't check the token. Try again shortly.")


async def _admit(bot: Bot, secret: str) -> McpRequest | Denial:
    now = bot.gate.clock()
    token = await bot.store.read(lambda tx: tokens.with_digest(tx, _digest(secret)))
    if token is None:
        return _BAD_TOKEN
    # Judged before the write as well, so that a flood of refused requests costs only reads.
    denial = _denial(bot, token, now) or await bot.store.write(
        lambda tx: _count(bot, tx, token.id, now)
    )
    if denial:
        return denial
    person = await identify(bot, token.chat_id)
    if isinstance(person, Refusal):
        return Denial("outage" if person.cause is Cause.UNAVAILABLE else "person", person.reason)
    if not person.accounts:
        return Denial("person", "This token's person has no account in any connected system.")
    return TokenRequest(bot, token, person)


def _count(bot: Bot, tx: Tx, token_id: str, now: datetime) -> Denial | None:
    """Count a request against the token's rate limit, unless the token is denied."""
    token = tokens.get(tx, token_id)
    if denial := _denial(bot, token, now):
        return denial
    since, requests = _this_minute(token, now)
    tokens.set_count(tx, token, requests + 1, since=since)
    return None


def _denial(bot: Bot, token: Token, now: datetime) -> Denial | None:
    if token.state(now) != "active":
        return _BAD_TOKEN
    most = bot.settings.outside_agents.requests_per_minute
    since, requests = _this_minute(token, now)
    if requests < most:
        return None
    wait = math.ceil((since + _MINUTE - now).total_seconds())
    return Denial("rate", f"That is more than {most} requests in a minute. Wait {wait} s.", wait)


def _this_minute(token: Token, now: datetime) -> tuple[datetime, int]:
    """Return when the token's current minute began, and how many requests it has made since."""
    since = token.counted_since
    return (since, token.requests) if since and abs(now - since) < _MINUTE else (now, 0)


def _digest(secret: str) -> str:
    """Hash a secret for storage. It is 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
