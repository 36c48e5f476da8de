"""One import, all or nothing."""

import asyncio
from functools import partial
from pathlib import Path

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.documents import POSTED, DocumentSeries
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

IMPORTS = DocumentSeries("IM-", "import", tables.imports)
_LOADERS = {
    "items": load_items,
    "prices": load_prices,
    "purchases": load_purchases,
    "sales": load_sales,
    "suppliers": load_suppliers,
}


def load(tx: Tx, *, table: FileTable, by: str) -> None:
    """Make a file's changes in this transaction, and fill in its report."""
    report, choices = table.report, table.choices
    if choices.as_of is not None and report.kind != "items":
        raise OkayedError(f"--as-of dates a count, so it is for items and not for {report.kind}.")
    if choices.channel is not None and report.kind != "sales":
        raise OkayedError(f"--channel is for sales, and not for {report.kind}.")
    today = table.shop.today()
    as_of = day_of(choices.as_of, today)
    _, made = IMPORTS.add(
        tx, by, today, status=POSTED, kind=report.kind, as_of=as_of and str(as_of)
    )
    report.number = made.number
    _LOADERS[report.kind](tx, table)
    table.measures.save(tx)
    if not report.imported and not report.replaced:
        reasons = "; ".join(reason.value for reason in report.skipped)
        why = f"every line was skipped: {reasons}" if reasons else "it has a header and no lines"
        raise OkayedError(f"{why}. Check the export.")


async def import_file(
    shop: Shop,
    kind: str,
    path: Path,
    choices: Choices | None = None,
    progress: Progress = unwatched,
) -> ImportReport:
    """Raises OkayedError with nothing changed. It holds the shop's write lock while it reads."""
    try:
        items = await shop.database.scan(item_names)
        units = await shop.database.scan(stored_units)
        table = await asyncio.to_thread(
            FileTable, path, kind, shop, choices or Choices(), progress, items, units
        )
        await shop.database.write_alone(partial(load, table=table, by="operator"))
    except DatabaseUnavailable:
        raise
    except OSError as error:
        raise OkayedError(f"{path}: {error.strerror}. Nothing was imported.") from None
    except OkayedError as error:
        # Reworded in place, so that a ChoiceNeeded keeps its option and choices.
        error.args = (f"{path}: {error} Nothing was imported.",)
        raise
    return table.report
