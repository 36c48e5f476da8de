"""What `okayed doctor` says about a declared database."""

from collections.abc import Iterator

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared import roles
from okayed.adapters.targets.sql.declared.fragments import quoted
from okayed.adapters.targets.sql.declared.layout import RECEIPTS
from okayed.adapters.targets.sql.declared.system import DeclaredSystem
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.domain.wording import counted, listed
from okayed.bot.ports.health import Finding

_MAY_ENTER = sa.text("SELECT has_schema_privilege(CAST(:login AS name), :schema, 'USAGE')")
_ROLES = sa.text("SELECT CAST(rolname AS text) FROM pg_roles")
_RECEIPTS = sa.text("""
    SELECT has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
            AND has_column_privilege('public', c.oid, 'record', 'INSERT'),
        c.relrowsecurity AND NOT has_column_privilege('public', c.oid, 'login', 'INSERT')
            AND NOT has_table_privilege('public', c.oid, 'SELECT, UPDATE, DELETE, TRUNCATE')
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = :schema AND c.relname = :name
""")
_SET_UP = "Run the SQL that `okayed setup sql` prints."


async def diagnose(system: DeclaredSystem) -> list[Finding]:
    cure = f"Check {system.key} and the database that it names."
    try:
        found = await system.read(lambda tx: list(_findings(system, tx)))
    except TargetUnreachable as error:
        return [Finding("error", system.name, str(error), cure)]
    if isinstance(found, Refusal):
        return [Finding("error", system.name, found.reason, cure)]
    tables = counted(len(system.options.tables), "table")
    offers = f"It offers {tables} and {counted(len(system.options.operations), 'operation')}."
    return found or [Finding("ok", system.name, offers)]


def _findings(system: DeclaredSystem, tx: Tx) -> Iterator[Finding]:
    name, schema = system.name, system.schema
    if not sa.inspect(tx.connection).has_table(RECEIPTS, schema):
        yield Finding("error", name, f"It has no table {RECEIPTS}.", _SET_UP)
    if schema is None:
        return
    for usable, guarded in tx.rows(_RECEIPTS, schema=schema, name=RECEIPTS):
        if not (usable and guarded):
            yield Finding("error", name, f"The rights on {RECEIPTS} are wrong.", _SET_UP)
    people = roles.people(tx)
    if not people:
        yield Finding("warning", name, "okayed may act as no role.", "GRANT each person's to it.")
    if outside := [p for p in people if not tx.value(_MAY_ENTER, login=p, schema=schema)]:
        names = ", ".join(map(quoted, outside))
        cure = f"Run GRANT USAGE ON SCHEMA {quoted(schema)} TO {names}."
        yield Finding("error", name, f"{listed(outside)} may not use the schema {schema}.", cure)
    layout = system.checked.layout
    faults = (fault for login in ("", *people) for fault in roles.faults(tx, layout, schema, login))
    for fault, cure in dict.fromkeys(faults):
        yield Finding("error", name, fault, cure)
    needed = {declared.role for declared in system.options.operations.values() if declared.role}
    if missing := sorted(needed - {role for (role,) in tx.rows(_ROLES)}):
        text = f"Operations need the role {listed(missing)}, which does not exist."
        yield Finding("error", name, text, f"Create it, or mend {system.key}.operations.")
