"""All that these tests import from okayed, so that moving code changes only this file."""

from importlib import resources

from okayed.adapters.targets.erpnext.credentials import Credential
from okayed.adapters.targets.python.api import Done
from okayed.adapters.targets.shop import migrations as shop_migrations
from okayed.adapters.targets.shop.sent_files.undoing import KeptImport
from okayed.adapters.targets.shop.tables import metadata as shop_tables
from okayed.adapters.targets.sql.declared.traces import Trace
from okayed.bot.buying.matching.captured import Captured
from okayed.bot.buying.reorder.calibration import Calibration
from okayed.bot.database.backups import Manifest
from okayed.bot.domain.chat_schedules import ChatSchedule
from okayed.bot.domain.messages import Content, Visibility
from okayed.bot.domain.places import Place
from okayed.bot.domain.proposals import Approval, Document, Proposal, Status
from okayed.bot.domain.turns import Exchange
from okayed.bot.flows.admin.settings_in_force import SettingsRecord
from okayed.bot.flows.jobs.schedule import Scheduled as ScheduledRun
from okayed.bot.flows.reception import Event
from okayed.bot.ports.write import ApprovedChange, Receipt
from okayed.store import migrations as store_migrations
from okayed.store.buying.tables import METADATA as store_tables  # noqa: N811
from okayed.store.buying.waiting_files import WaitingFile, WaitingSpreadsheet
from okayed.store.pins import Pinned

__all__ = ["ScheduledRun", "shop_migrations", "shop_tables", "store_migrations", "store_tables"]

# The type of each piece of stored JSON. The names on the left are in the snapshots: keep them.
STORE_JSON = {
    "proposal": Proposal,
    "status": Status,
    "content": Content,
    "place": Place,
    "views": dict[str, Visibility],
    "event": Event,
    "turn": Exchange,
    "chat_schedule": ChatSchedule,
    "waiting_file": WaitingFile,
    "waiting_spreadsheet": WaitingSpreadsheet,
    "captured_memo": Captured,
    "calibration": Calibration,
    "settings_record": SettingsRecord,
    "backup_manifest": Manifest,
    "erpnext_credential": Credential,
    "tool_pins": dict[str, Pinned],
}
SHOP_JSON = {"kept_import": KeptImport}
RECEIPT_JSON = {
    "approvals": tuple[Approval, ...],
    "document": Document,
    "sql_undo": list[Trace],
    "python_receipt": Receipt,
    "python_undo": Done,
}


def receipt_record(proposal, approvals):
    """The text that a target is given to keep."""
    return ApprovedChange(proposal, approvals).record


def erpnext_script():
    return (resources.files("okayed.manifests.erpnext") / "server_script.txt").read_text("utf-8")
