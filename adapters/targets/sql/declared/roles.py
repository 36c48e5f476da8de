"""Becoming a person's PostgreSQL role for one transaction, unless its rights would not bind."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared.fragments import quoted
from okayed.adapters.targets.sql.declared.layout import Cells, Layout
from okayed.adapters.targets.sql.declared.rights import Rights, forbidden
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.refusals import Cause
from okayed.bot.domain.wording import listed

# From PostgreSQL 16, a member of a role need not be allowed to switch to it.
_MAY_SWITCH = """pg_has_role(session_user, r.oid, CASE
    WHEN CAST(current_setting('server_version_num') AS integer) < 160000 THEN 'MEMBER' ELSE 'SET'
END)"""
_PEOPLE = sa.text(f"""
    SELECT CAST(r.rolname AS text) FROM pg_roles r WHERE {_MAY_SWITCH} AND r.oid IN (
        SELECT roleid FROM pg_auth_members WHERE pg_get_userbyid(member) = session_user
    ) ORDER BY 1
""")
# The name is compared as text, since a cast to `name` would cut it to 63 bytes.
_ROLES = sa.text(f"""
    SELECT CAST(r.rolname AS text), r.rolname = session_user, r.rolsuper OR r.rolbypassrls,
        r.rolinherit OR EXISTS (
            SELECT FROM pg_auth_members WHERE member = r.oid AND pg_has_role(r.oid, roleid, 'USAGE')
        ),
        ARRAY(
            SELECT CAST(g.rolname AS text) FROM pg_roles g
            WHERE g.oid != r.oid AND CAST(r.rolname AS text) = :login
                AND pg_has_role(r.oid, g.oid, 'USAGE')
            ORDER BY 1
        ),
        r.rolvaliduntil < now()
    FROM pg_roles r
    WHERE r.rolname = session_user
        OR CAST(r.rolname AS text) = :login AND {_MAY_SWITCH}
""")
_BYPASSED = sa.text("""
    WITH RECURSIVE reached (oid) AS (
        SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = :schema AND c.relname = ANY (CAST(:tables AS name[]))
        UNION
        SELECT d.refobjid FROM reached
        JOIN pg_rewrite w ON w.ev_class = reached.oid
        JOIN pg_depend d ON d.objid = w.oid AND d.classid = CAST('pg_rewrite' AS regclass)
            AND d.refclassid = CAST('pg_class' AS regclass)
    )
    SELECT c.relname, format('%s.%I', CAST(c.relnamespace AS regnamespace), c.relname),
        c.relkind = 'v'
    FROM reached JOIN pg_class c USING (oid)
    WHERE c.relkind = 'v' AND NOT EXISTS (
            SELECT FROM pg_options_to_table(c.reloptions)
            WHERE CASE option_name WHEN 'security_invoker' THEN CAST(option_value AS boolean) END
        )
        OR c.relrowsecurity AND NOT c.relforcerowsecurity
            AND pg_has_role(CAST(:login AS name), c.relowner, 'USAGE')
""")
_BECOME = sa.text("SELECT set_config('role', :login, true)")
_GRANTS = sa.text("""
    SELECT c.relname, granted.*, has_table_privilege(c.oid, 'DELETE'),
        c.relrowsecurity OR c.relkind = 'v',
        c.relkind = 'v' OR c.relrowsecurity AND (
            SELECT bool_or(polpermissive AND open) IS NOT TRUE
                OR bool_or(NOT (polpermissive OR open))
            FROM pg_policy, LATERAL (SELECT pg_get_expr(polqual, polrelid) = 'true' AS open) q
            WHERE polrelid = c.oid AND polcmd IN ('r', '*') AND polqual IS NOT NULL AND EXISTS (
                SELECT FROM unnest(polroles) r
                WHERE CASE r WHEN 0 THEN true ELSE pg_has_role(r, 'USAGE') END
            )
        )
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, LATERAL (
        SELECT array_agg(attname) FILTER (WHERE has_column_privilege(c.oid, attnum, 'SELECT')),
            array_agg(attname) FILTER (WHERE has_column_privilege(c.oid, attnum, 'INSERT')),
            array_agg(attname) FILTER (WHERE has_column_privilege(c.oid, attnum, 'UPDATE'))
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
    ) granted
    WHERE n.nspname = :schema AND c.relname = ANY (CAST(:tables AS name[]))
        AND has_schema_privilege(n.oid, 'USAGE')
""")
_EVERYONE_READS = sa.text("""
    SELECT DISTINCT ARRAY(
        SELECT ARRAY[CAST(c.relname AS text), CAST(a.attname AS text)]
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
        WHERE n.nspname = :schema AND c.relname = ANY (CAST(:tables AS name[]))
            AND has_column_privilege(m.roleid, c.oid, a.attnum, 'SELECT')
    )
    FROM pg_auth_members m WHERE pg_get_userbyid(m.member) = session_user
""")


def everyone_reads(tx: Tx, schema: str, tables: Collection[str]) -> list[Cells]:
    """The columns of these tables that each role granted to okayed's login may read."""
    found = tx.rows(_EVERYONE_READS, schema=schema, tables=[*tables])
    return [frozenset(map(tuple, cells)) for (cells,) in found]


def people(tx: Tx) -> list[str]:
    """The roles that were granted to okayed's login."""
    return [login for (login,) in tx.rows(_PEOPLE)]


def _disinherit(login: str, granted: Sequence[str]) -> str:
    """From PostgreSQL 16, each grant keeps the inheritance that it was made with."""
    names = ", ".join(map(quoted, granted))
    again = f"; REVOKE {names} FROM {login}; GRANT {names} TO {login}" if names else ""
    return f"ALTER ROLE {login} NOINHERIT{again}"


def faults(tx: Tx, layout: Layout, schema: str, login: str = "") -> Iterator[tuple[str, str]]:
    """Each way round the database's rights, and its cure: for everyone, or for this role too."""
    return _faults(tx, layout, schema, tx.rows(_ROLES, login=login))


def _faults(tx: Tx, layout: Layout, schema: str, roles: Sequence[Row]) -> Iterator[tuple[str, str]]:
    for name, is_pool, unbound, inherits, _, expired in roles:
        if unbound:
            cure = "Use a role that is NOSUPERUSER and NOBYPASSRLS."
            yield f"The role {name} bypasses row security.", cure
        elif is_pool and inherits:
            cure = f"Run {_disinherit(quoted(name), people(tx))}."
            yield f"The login {name} inherits the rights of everyone it may act as.", cure
        elif expired and not is_pool:
            cure = "Revoke it from okayed's login, or give it a later VALID UNTIL."
            yield f"The role {name} has expired.", cure
    acting = min(roles, key=lambda role: role[1])[0]
    bypassed = tx.rows(_BYPASSED, schema=schema, tables=[*layout.allowed], login=acting)
    for name, in_full, is_view in bypassed:
        if is_view:
            cure = f"Run ALTER VIEW {in_full} SET (security_invoker = true)."
            yield f"The view {name} reads with its owner's rights.", cure
        else:
            cure = f"Run ALTER TABLE {in_full} FORCE ROW LEVEL SECURITY."
            yield f"The role {acting} owns {name}, so its row security does not apply.", cure


def become(tx: Tx, layout: Layout, schema: str, login: str, *, also: Collection[str]) -> Rights:
    """The role lasts until the transaction ends, so a pooled connection never keeps it.

    The rights are those to the listed tables, and to the tables in `also`.
    """
    # To set_config, "none" means the pool's own login.
    roles = () if login == "none" or "\0" in login else tx.rows(_ROLES, login=login)
    person = next((role for role in roles if not role[1]), None)
    if person is None:
        raise forbidden(f"The database has no role '{login}' that okayed may act as.")
    for fault, _ in _faults(tx, layout, schema, roles):
        raise Declined(f"{fault} An operator can run `okayed doctor`.", Cause.FORBIDDEN)
    tx.run(_BECOME, login=login)
    grants = tx.rows(_GRANTS, schema=schema, tables=[*layout.allowed, *also])

    def cells(place: int) -> Any:
        return frozenset((row[0], name) for row in grants for name in row[place] or ())

    groups = person[4]
    return Rights(
        summary=f"the role {login}" + (f", in {listed(groups)}" if groups else ""),
        select=cells(1),
        insert=cells(2),
        update=cells(3),
        delete={row[0] for row in grants if row[4]},
        roles={login, *groups},
        guarded={row[0] for row in grants if row[5]},
        restricted={row[0] for row in grants if row[6]},
    )
