"""Accepting the import of a file, and its undo. Each is tried first, to see what it changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.documents import CANCELLED, IMPORTS, Import
from okayed.adapters.targets.shop.importing import loading
from okayed.adapters.targets.shop.importing.choices import Choices
from okayed.adapters.targets.shop.importing.report import ImportReport
from okayed.adapters.targets.shop.sent_files import previews, questions, undoing
from okayed.adapters.targets.shop.sent_files.changes import LAYOUTS, Days, try_out
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.operations.importing import FileImport, ImportNumber
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.proposals import Document


def accept_import(desk: Desk, sent: FileImport) -> Accepted:
    with _opened(sent) as path:
        kind = sent.kind or questions.kind_of(path, _choices(desk, sent, kind=""))
    load = partial(_load, desk, sent, kind)
    report, changes = try_out(desk.tx, kind, load, _days_of)
    # A count that agrees with the stock is still worth recording.
    unchanged = kind != "items" and all(change.subject is LAYOUTS for change in changes)
    if unchanged and previews.may_compare(desk, kind):
        raise Declined(f"The shop already has all of its {kind}, exactly as it gives them.")

    def write() -> Document:
        number = load().number
        undoing.keep(desk.tx, number, changes, name=sent.name, days=_days_of(report))
        return Document(number, IMPORTS.kind)

    return Accepted(previews.import_preview(desk, sent, report, changes), write)


def accept_undo(desk: Desk, named: ImportNumber) -> Accepted:
    tx = desk.tx
    made = Import(*IMPORTS.find(tx, named.number))
    undo = undoing.kept(tx, made.number, kind=made.kind)
    undo.check_unchanged(tx)
    _, changes = try_out(tx, made.kind, partial(undo.put_back, tx), lambda _: undo.days)

    def write() -> Document:
        undo.put_back(tx)
        return IMPORTS.mark(tx, made, CANCELLED)

    return Accepted(previews.undo_preview(desk, undo, changes), write)


def _load(desk: Desk, sent: FileImport, kind: str) -> ImportReport:
    choices, login = _choices(desk, sent, kind), desk.account.login
    with _opened(sent) as path:
        return loading.load(desk.tx, desk.shop, kind, path, choices, by=login, only_once=True)


@contextmanager
def _opened(sent: FileImport) -> Iterator[Path]:
    """Put the file where the importer can read it, and make its complaints into refusals."""
    if sent.original is None:
        raise Declined("I don't have that file. Send it to me in chat.", sources=())
    with NamedTemporaryFile() as file:
        file.write(sent.original.content)
        file.flush()
        try:
            yield Path(file.name)
        except OkayedError as error:
            raise questions.Complaint(error) from None


def _choices(desk: Desk, sent: FileImport, kind: str) -> Choices:
    options = {option.name: getattr(sent, option.name) for option in fields(Choices)}
    options["columns"] = {one.field.lower().replace(" ", "_"): one.header for one in sent.columns}
    if kind == "items":
        options["as_of"] = sent.as_of or sent.overdue_count(desk.shop.today())
    return Choices(**options)


def _days_of(report: ImportReport) -> Days | None:
    return (report.first_day, report.last_day) if report.first_day and report.last_day else None
