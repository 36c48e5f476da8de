"""What a failed run means: who is told, and whether a schedule made in chat stops for good."""

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.chat_schedules import ChatSchedule
from okayed.bot.domain.messages import Note
from okayed.bot.domain.places import Place
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.flows.bot import Bot
from okayed.store import key_values, outbox, schedules

MOST_FAILURES = 3
"""A query may fail once only because the machine was busy, so it takes this many in a row."""


def _key(name: str) -> str:
    return f"failing/{name}"


def ran(tx: Tx, name: str) -> None:
    """Record that a run succeeded."""
    key_values.put(tx, _key(name), None)


def is_first_today(bot: Bot, tx: Tx, name: str) -> bool:
    """Record a failure of a sweep in the settings. Return False if it only repeats today's last."""
    earlier, today = key_values.get(tx, _key(name)), str(bot.gate.today())
    key_values.put(tx, _key(name), today)
    return earlier != today


def failed(bot: Bot, tx: Tx, schedule: ChatSchedule, refusal: Refusal) -> None:
    """Stop a schedule that has lost its rights or keeps failing. An outage never stops one.

    Its owner hears of the first failure of a series, and of the stop.
    """
    name, definition, now = schedule.name, schedule.definition, bot.gate.clock()
    earlier = key_values.get(tx, _key(name))
    count = int(earlier or 0) + (refusal.cause is not Cause.UNAVAILABLE)
    key_values.put(tx, _key(name), str(count))
    # A reason that has sources may quote rows which are now closed to the owner.
    vague = (
        "A system gave no answer." if refusal.cause is Cause.UNAVAILABLE else "Its query failed."
    )
    why = refusal.reason if refusal.sources == () else vague

    def tell_owner(news: str) -> None:
        text = f"Your {definition.noun} {name}, “{definition.title}”, {news}"
        outbox.put(tx, Place(person=definition.owner), Note.public(text), now)

    if refusal.cause is not Cause.FORBIDDEN and count < MOST_FAILURES:
        if earlier is None:
            tell_owner(f"could not run. {why} I will try again each time that it falls due.")
        return
    if not schedules.stop(tx, name, by="", why=why, at=now):
        return
    if refusal.code is not Code.NOT_A_MEMBER:
        tell_owner(f"has stopped for good. {why} To start it again, make a new one.")
    if not definition.place.person:
        news = f"{definition.owner_name}'s {definition.noun} {name} can no longer run, and has"
        outbox.put(tx, definition.place, Note.public(f"{news} stopped."), now)
