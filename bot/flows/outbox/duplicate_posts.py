"""Adopting a copy of a message that was posted and never recorded, so that it is kept true.

No platform posts exactly once: after a crash or a lost reply, the first copy's handle is unknown.
"""

from datetime import datetime

from okayed.bot.database.transactions import Tx
from okayed.bot.flows.bot import Bot
from okayed.bot.ports.chat import Copy
from okayed.store import outbox, sending
from okayed.store.outbox import Outgoing


async def track_duplicate_post(bot: Bot, copy: Copy) -> None:
    """Adopt the copy of a message that someone has clicked, if the outbox does not know it."""
    if await bot.store.read(lambda tx: _strayed_from(tx, copy)):
        await bot.gate.change(lambda tx: adopt(tx, copy, bot.gate.clock()))


def adopt(tx: Tx, copy: Copy, now: datetime) -> None:
    """Record an unknown copy's handle, so that it is updated from now on.

    If the message has been posted again, the copy becomes a message too, and who may see it is
    judged afresh.
    """
    if not (message := _strayed_from(tx, copy)):
        return
    key = message.key
    if message.handle:
        key = outbox.new_key()
        outbox.put(tx, message.place, message.content, now, key=key)
    sending.found(tx, key, handle=copy.posted.handle, thread=copy.posted.place.thread)


def _strayed_from(tx: Tx, copy: Copy) -> Outgoing | None:
    """Return the message of which this is an unrecorded copy, or None if it is not one."""
    message, posted = outbox.load(tx, copy.key), copy.posted
    if message is None or message.handle == posted.handle:
        return None
    # The key can come from the clicker's device. It must neither carry a message into another
    # conversation nor take over a different one.
    if message.lane != posted.place.conversation:
        return None
    return None if sending.is_known(tx, posted.place, posted.handle) else message
