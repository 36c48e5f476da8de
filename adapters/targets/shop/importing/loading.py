"""One import, all or nothing, whether it comes from the command line or from chat."""

import hashlib
from pathlib import Path

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.documents import IMPORTS, POSTED
from okayed.adapters.targets.shop.importing.catalogue import load_items
from okayed.adapters.targets.shop.importing.choices import Choices
from okayed.adapters.targets.shop.importing.counts import day_of
from okayed.adapters.targets.shop.importing.history import load_purchases, load_sales
from okayed.adapters.targets.shop.importing.measures import stored_units
from okayed.adapters.targets.shop.importing.names import item_names
from okayed.adapters.targets.shop.importing.prices import load_prices
from okayed.adapters.targets.shop.importing.report import ImportReport
from okayed.adapters.targets.shop.importing.sheets import Progress, unwatched
from okayed.adapters.targets.shop.importing.suppliers import load_suppliers
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError

_LOADERS = {
    "items": load_items,
    "prices": load_prices,
    "purchases": load_purchases,
    "sales": load_sales,
    "suppliers": load_suppliers,
}
_import = tables.imports.c
_IMPORTED_BEFORE = sa.select(_import.number, _import.date).where(
    _import.status == POSTED,
    *(_import[name] == sa.bindparam(name) for name in ("kind", "digest", "sheet")),
)


def load(
    tx: Tx,
    shop: Shop,
    kind: str,
    path: Path,
    choices: Choices,
    *,
    by: str,
    progress: Progress = unwatched,
    only_once: bool = False,
) -> ImportReport:
    """Make a file's changes in this transaction. After an OkayedError, roll it back.

    With `only_once`, a file is refused if it has been imported before, and that is not undone.
    """
    if choices.as_of is not None and kind != "items":
        raise OkayedError(f"--as-of dates a count, so it is for items and not for {kind}.")
    if choices.channel is not None and kind != "sales":
        raise OkayedError(f"--channel is for sales, and not for {kind}.")
    table = FileTable(path, kind, shop, choices, progress, item_names(tx), stored_units(tx))
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    source = {"kind": kind, "digest": digest, "sheet": table.sheet}
    if only_once and (before := tx.row(_IMPORTED_BEFORE, **source)):
        raise OkayedError(f"this file was already imported as {before[0]}, on {before[1]}.")
    report, today = table.report, shop.today()
    as_of = day_of(choices.as_of, today)
    _, made = IMPORTS.add(tx, by, today, status=POSTED, as_of=as_of and str(as_of), **source)
    report.number = made.number
    _LOADERS[kind](tx, table)
    table.measures.save(tx)
    if not report.imported and not report.replaced:
        reasons = "; ".join(reason.value for reason in report.skipped)
        why = f"every line was skipped: {reasons}" if reasons else "it has a header and no lines"
        raise OkayedError(f"{why}. Check the export.")
    return report


async def import_file(
    shop: Shop,
    kind: str,
    path: Path,
    choices: Choices | None = None,
    progress: Progress = unwatched,
) -> ImportReport:
    """Import a file for an operator, or raise OkayedError with nothing changed.

    It holds the shop's write lock while it reads.
    """
    try:
        return await shop.database.write_alone(
            lambda tx: load(
                tx, shop, kind, path, choices or Choices(), by="operator", progress=progress
            )
        )
    except DatabaseUnavailable:
        raise
    except OSError as error:
        raise OkayedError(f"{path}: {error.strerror}. Nothing was imported.") from None
    except OkayedError as error:
        # Reworded in place, so that a ChoiceNeeded keeps its option and choices.
        error.args = (f"{path}: {error} Nothing was imported.",)
        raise
