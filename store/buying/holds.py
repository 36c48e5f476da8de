"""What sweeps remember about items: holds on ordering them, and the days they were sold out."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date

import sqlalchemy as sa

from okayed.bot.database.statements import as_list, one_of, upsert_into
from okayed.bot.database.transactions import Tx
from okayed.store.buying.tables import holds, sold_out_days

_FEW = 20
"""Up to this many SKUs, searching a day's text for them costs less than parsing it."""
_HOLD = upsert_into(holds)
_OF_TARGET = holds.c.target == sa.bindparam("target")
_LIFT = holds.delete().where(_OF_TARGET, one_of(holds.c.sku, "skus"))
_LIFT_FOR = _LIFT.where(holds.c.reason == sa.bindparam("reason"))
_HOLDS = sa.select(holds.c.sku, holds.c.reason, holds.c.until).where(
    _OF_TARGET, sa.or_(holds.c.until.is_(None), holds.c.until > sa.bindparam("today"))
)
_RECORD = upsert_into(sold_out_days)
_SOLD_OUT = sa.select(sold_out_days.c.day, sold_out_days.c.sold_out).where(
    sold_out_days.c.target == sa.bindparam("target"), sold_out_days.c.day >= sa.bindparam("since")
)


def hold(tx: Tx, target: str, skus: Iterable[str], *, reason: str, until: date | None) -> None:
    """Keep sweeps from proposing these items until a date. With None, the hold has no end."""
    row = {"target": target, "reason": reason, "until": until and until.isoformat()}
    tx.run_many(_HOLD, [{"sku": sku, **row} for sku in skus])


def lift_holds(tx: Tx, target: str, skus: Iterable[str], *, reason: str = "") -> int:
    """Lift the holds on these items, and return how many were lifted.

    Given a reason, lift only those that were placed for it.
    """
    if reason:
        return tx.run(_LIFT_FOR, target=target, skus=as_list(skus), reason=reason)
    return tx.run(_LIFT, target=target, skus=as_list(skus))


def held(tx: Tx, target: str, today: date, *, ignoring: str = "") -> dict[str, str]:
    """Return the reason for each current hold, by SKU.

    Holds placed for the reason `ignoring` are left out.
    """
    rows = tx.rows(_HOLDS, target=target, today=today.isoformat())
    return {
        sku: f"on hold until {until} ({reason})" if until else reason
        for sku, reason, until in rows
        if reason != ignoring
    }


def record_sold_out(tx: Tx, target: str, day: date, skus: Sequence[str]) -> None:
    tx.run(_RECORD, target=target, day=day.isoformat(), sold_out=json.dumps(skus))


def sold_out(
    tx: Tx, target: str, *, since: date
) -> Callable[[Collection[str]], dict[date, list[str]]]:
    """Load the days since a date, and return a function that gives each day's sold-out SKUs.

    The function skips a day that cannot name the SKUs that it is given. It parses JSON, so call it
    off the event loop.
    """
    rows = tx.rows(_SOLD_OUT, target=target, since=since.isoformat())

    def parse(skus: Collection[str]) -> dict[date, list[str]]:
        def may_name_one(text: str) -> bool:
            return len(skus) > _FEW or any(json.dumps(sku) in text for sku in skus)

        days = ((date.fromisoformat(day), text) for day, text in rows)
        return {day: json.loads(text) if may_name_one(text) else [] for day, text in days}

    return parse
