"""The switches that stop writes: the pause, and each promotion's suspension."""

from datetime import datetime

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Actor
from okayed.store import audit, memory


def paused(tx: Tx) -> bool:
    return memory.get(tx, "paused") is not None


def set_paused(tx: Tx, *, on: bool, by: str, at: datetime) -> None:
    memory.put(tx, "paused", by if on else None)
    audit.append(tx, "paused" if on else "resumed", at, actor=by, data={})


def promotion_suspended(tx: Tx, operation: str) -> bool:
    return memory.get(tx, f"suspended/{operation}") is not None


def suspend_promotion(tx: Tx, operation: str, *, by: Actor, at: datetime) -> None:
    memory.put(tx, f"suspended/{operation}", str(by.account))
    audit.append(
        tx, "promotion suspended", at, actor=str(by.account), data={"operation": operation}
    )


def resume_promotion(tx: Tx, operation: str, *, by: str, at: datetime) -> None:
    memory.put(tx, f"suspended/{operation}", None)
    audit.append(tx, "promotion resumed", at, actor=by, data={"operation": operation})
