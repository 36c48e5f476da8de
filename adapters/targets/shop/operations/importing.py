"""Offering the import of a file sent in chat, and its undo. Their code loads only in a worker."""

from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.documents import IMPORTS
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import MANAGER
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.operations.importing import (
    IMPORT_FILE,
    UNDO_IMPORT,
    FileImport,
    ImportNumber,
)
from okayed.bot.domain.proposals import Intent


def _accept_import(desk: Desk, sent: FileImport) -> Accepted:
    from okayed.adapters.targets.shop.sent_files.accepting import accept_import

    return accept_import(desk, sent)


def _accept_undo(desk: Desk, named: ImportNumber) -> Accepted:
    from okayed.adapters.targets.shop.sent_files.accepting import accept_undo

    return accept_undo(desk, named)


def _plan_undo(desk: Desk, number: str) -> Intent | None:
    """Obstacles are left to the preview, since finding them is heavy."""
    if not number.strip().upper().startswith(IMPORTS.prefix):
        return None
    return Intent(desk.shop.name, UNDO_IMPORT.name, {"number": number.strip().upper()})


OFFERINGS = (
    Offering(IMPORT_FILE, _accept_import, MANAGER, heavy=True),
    Offering(UNDO_IMPORT, _accept_undo, MANAGER, instead=_plan_undo, heavy=True),
)
