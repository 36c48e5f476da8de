"""Naming a stand-in, who takes someone's place in the rules and acts on their own rights."""

import re
from datetime import date, timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.messages import Content, Note
from okayed.bot.domain.people import Account
from okayed.bot.domain.places import Place
from okayed.bot.domain.schedules import day_named
from okayed.bot.flows.interaction import Interaction
from okayed.store import identities, outbox

USAGE = (
    "Write it as: away until DAY PERSON. DAY is a weekday or a date such as 2027-01-29, and "
    "PERSON is a mention or a login. “away off” ends it."
)
LONGEST = timedelta(days=366)
_FILLER = {"until", "till", "to", "with", "ask", "stand-in", "standin"}


async def away(interaction: Interaction, rest: str | None) -> None:
    gate, person = interaction.bot.gate, interaction.person
    words = [w for w in re.findall(r"[^\s,]+", rest or "") if w.lower() not in _FILLER]
    if [word.lower() for word in words] == ["off"]:
        return await interaction.commit_and_reply(lambda tx: _come_back(interaction, tx))
    today = gate.today()
    days = [day_named(word, today) for word in words]
    if len(words) != 2 or not any(days):
        return await interaction.reply_privately(USAGE)
    until, name = (days[0], words[1]) if days[0] else (days[1], words[0])
    if until is None or not today <= until <= today + LONGEST:
        return await interaction.reply_privately("That day must be from today to a year from now.")
    links = await gate.store.read(identities.everyone)
    named = {a.target: a for chat_id, a in links if name.lstrip("@") in (chat_id, str(a), a.login)}
    pairs = {a: named[a.target] for a in person.accounts if named.get(a.target, a) != a}
    if not pairs:
        return await interaction.reply_privately(
            "A stand-in must be someone else who is linked to the same system as you. "
            "Mention them with @, or give their login."
        )
    told = {chat_id for chat_id, account in links if account in pairs.values()}
    return await interaction.commit_and_reply(
        lambda tx: _leave(interaction, tx, pairs, until, told)
    )


def _leave(
    interaction: Interaction, tx: Tx, pairs: dict[Account, Account], until: date, told: set[str]
) -> list[Content]:
    """Record each account's stand-in, tell the people in `told`, and return the reply."""
    now, last_day = interaction.bot.gate.clock(), f"{until:%A} {until.day} {until:%B}"
    for account, stand_in in pairs.items():
        identities.leave(tx, account, stand_in=stand_in, until=until, at=now)
    news = Note.public(
        f"{interaction.person.name} is away until the end of {last_day}, and named you as their "
        "stand-in. You decide on your own rights and in your own name. “pending” shows what waits."
    )
    for chat_id in sorted(told):
        outbox.put(tx, Place(person=chat_id), news, now)
    login = next(iter(pairs.values())).login
    return [
        interaction.privately(
            f"{login} stands in for you until the end of {last_day}, and has been told."
        )
    ]


def _come_back(interaction: Interaction, tx: Tx) -> list[Content]:
    for account in interaction.person.accounts:
        identities.come_back(tx, account, at=interaction.bot.gate.clock())
    return [interaction.privately("Welcome back. Nobody stands in for you now.")]
