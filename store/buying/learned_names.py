"""What approved documents have taught: which item or supplier a printed name stands for."""

from collections.abc import Mapping

import sqlalchemy as sa

from okayed.bot.database.statements import as_list, one_of, upsert_into
from okayed.bot.database.transactions import Tx
from okayed.store.buying.tables import matches

SUPPLIERS = ""
"""Pass this as `supplier` to keep or look up the names of suppliers themselves."""

_OWN = (matches.c.target == sa.bindparam("target"), matches.c.supplier == sa.bindparam("supplier"))
_CONFIRMED = sa.select(matches.c.printed, matches.c.meaning).where(*_OWN)
_FORGET = matches.delete().where(*_OWN, one_of(matches.c.printed, "labels"))
_REMEMBER = upsert_into(matches)


def confirmed(tx: Tx, *, target: str, supplier: str) -> dict[str, str]:
    """Return what each name printed on this supplier's documents stands for."""
    return {row[0]: row[1] for row in tx.rows(_CONFIRMED, target=target, supplier=supplier)}


def confirm(tx: Tx, meanings: Mapping[str, str | None], *, target: str, supplier: str) -> None:
    """Remember what each printed name stands for. A meaning of None forgets that name."""
    own = {"target": target, "supplier": supplier}
    tx.run(_FORGET, labels=as_list(label for label in meanings if not meanings[label]), **own)
    if rows := [{"printed": k, "meaning": v, **own} for k, v in meanings.items() if v]:
        tx.run_many(_REMEMBER, rows)
