"""The switches that stop writes: the pause, and each promotion's suspension."""

from datetime import datetime

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Actor
from okayed.store import audit, key_values


def paused(tx: Tx) -> bool:
    return key_values.get(tx, "paused") is not None


def pause(tx: Tx, *, by: str, at: datetime) -> None:
    key_values.put(tx, "paused", by)
    audit.append(tx, "paused", at, actor=by, data={})


def pause_after_restore(tx: Tx, *, by: str, at: datetime) -> None:
    """Pause until an operator has checked the links, which a restore may have brought back."""
    key_values.put(tx, "links unchecked", by)
    pause(tx, by=by, at=at)


def links_unchecked(tx: Tx) -> bool:
    """Return whether the store was restored and no operator has checked its links since."""
    return key_values.get(tx, "links unchecked") is not None


def resume(tx: Tx, *, by: str, at: datetime, links_checked: bool = False) -> bool:
    """Lift the pause. Return False, and leave it, if the links still have to be checked."""
    restored = links_unchecked(tx)
    if restored and not links_checked:
        return False
    key_values.put(tx, "links unchecked", None)
    key_values.put(tx, "paused", None)
    audit.append(tx, "resumed", at, actor=by, data={"links_checked": True} if restored else {})
    return True


def promotion_suspended(tx: Tx, operation: str) -> bool:
    return key_values.get(tx, f"suspended/{operation}") is not None


def suspend_promotion(tx: Tx, operation: str, *, by: Actor, at: datetime) -> None:
    key_values.put(tx, f"suspended/{operation}", str(by.account))
    audit.append(
        tx, "promotion suspended", at, actor=str(by.account), data={"operation": operation}
    )


def resume_promotion(tx: Tx, operation: str, *, by: str, at: datetime) -> None:
    key_values.put(tx, f"suspended/{operation}", None)
    audit.append(tx, "promotion resumed", at, actor=by, data={"operation": operation})
