"""Opening a database that the settings declare."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.sql.addresses import address
from okayed.adapters.targets.sql.declared.deciding import Acceptor
from okayed.adapters.targets.sql.declared.ledger import ReceiptTable
from okayed.adapters.targets.sql.declared.settings import OperationSettings, SqlOptions
from okayed.adapters.targets.sql.declared.system import DeclaredSystem
from okayed.adapters.targets.sql.declared.target import SqlBuyingTarget, SqlTarget
from okayed.adapters.targets.sql.declared.writer import SqlWriter
from okayed.bot.buying.model.records import PURCHASE_ORDER
from okayed.bot.database.errors import DatabaseUnavailable, ReadTooSlow
from okayed.bot.database.opening import connect, sqlite_path
from okayed.bot.domain.errors import OkayedError
from okayed.bot.ports.write import OpenTarget


def settings_of(context: TargetContext) -> tuple[SqlOptions, str, str]:
    """With the database's URL, and the name of the setting that gave it."""
    options, key = context.options(SqlOptions), f"targets.{context.name}"
    if options.url and not options.url.startswith("sqlite:"):
        raise OkayedError(f"{key}.url is for SQLite. Name a variable that holds it in url_env.")
    url, setting = address(context, url=options.url, url_env=options.url_env)
    if not url:
        raise OkayedError(f"{key} needs url_env, or for SQLite a url.")
    on_sqlite = url.startswith("sqlite:")
    if on_sqlite != bool(options.people):
        why = "is required, as SQLite has no roles" if on_sqlite else "is for SQLite. Use grants"
        raise OkayedError(f"{key}.people {why}.")
    for name, declared in options.operations.items():
        where = f"{key}.operations.{name}"
        if declared.role and on_sqlite:
            raise OkayedError(f"{where}.role is for PostgreSQL. List the operation under people.")
        if declared.mark_only and not declared.role and not on_sqlite:
            raise OkayedError(f"{where}.role is required, as no grant covers what is only marked.")
        if not options.currency and any(step.amount for step in declared.steps):
            raise OkayedError(f"{key}.currency is required, as {where} has an amount.")
    if options.buying and not (
        options.currency and _orders(options.operations.get(PURCHASE_ORDER))
    ):
        raise OkayedError(
            f"{key}.buying needs a currency, and an operation {PURCHASE_ORDER} with the arguments "
            "supplier and items, whose lines are sku and then an integer quantity."
        )
    return options, url, setting


def _orders(declared: OperationSettings | None) -> bool:
    if declared is None or not {"supplier", "items"} <= declared.arguments.keys():
        return False
    lines = declared.arguments["items"].lines or {}
    return list(lines)[:2] == ["sku", "quantity"] and lines["quantity"].type == "integer"


@asynccontextmanager
async def open_target(context: TargetContext) -> AsyncIterator[OpenTarget]:
    options, url, setting = settings_of(context)
    if (path := sqlite_path(url, context.folder)) and not path.is_file():
        raise OkayedError(f"{setting}: there is no database at {path}.")
    database = connect(
        url, folder=context.folder, schema=None, key=setting, environ=context.environ
    )
    try:
        system = DeclaredSystem(context, options, database)
        with suppress(DatabaseUnavailable, ReadTooSlow):
            await system.check_settings()
        acceptor = Acceptor(system, ReceiptTable(system.name, system.schema))
        target = SqlBuyingTarget(acceptor) if options.buying else SqlTarget(acceptor)
        yield OpenTarget(target, SqlWriter(acceptor))
    finally:
        await database.close()
