"""Files that people sent, by digest."""

import sqlalchemy as sa

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.files import Original
from okayed.store.tables import originals

_ADD = insert_into(originals).on_conflict_do_nothing()
_GET = sa.select(originals.c.name, originals.c.media_type, originals.c.content).where(
    originals.c.digest == sa.bindparam("digest")
)


def add(tx: Tx, file: Original) -> None:
    tx.run(
        _ADD, digest=file.digest, name=file.name, media_type=file.media_type, content=file.content
    )


def get(tx: Tx, digest: str) -> Original:
    return Original(*tx.rows(_GET, digest=digest)[0])
