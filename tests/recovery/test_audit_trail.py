"""`audit verify` against someone who can write to the databases."""

import pytest
import sqlalchemy as sa

from okayed.bot.database.errors import DatabaseRefused
from okayed.bot.gate.verify import verify

pytestmark = pytest.mark.settings(audited=False)

LAST = "(SELECT seq FROM audit_head)"
TAMPERING = {
    ("store", "UPDATE audit_events SET actor = 'shop:manager' WHERE seq = 7"): "7 was altered",
    ("store", "DELETE FROM audit_events WHERE seq = 3"): "3 to 3 were removed",
    ("store", f"DELETE FROM audit_events WHERE seq = {LAST}"): "its end was changed",
    (
        "store",
        "UPDATE audit_events SET seq = seq + 100 WHERE seq IN (2, 3);"
        "UPDATE audit_events SET seq = 105 - seq WHERE seq > 100",
    ): "2 was altered or moved",
    ("store", "UPDATE proposals SET body = replace(body, '62.40', '26.40')"): "was altered",
    (
        "store",
        "UPDATE cases SET status = replace(status, 'buyer', 'manager')",
    ): "not what was audited",
    ("store", "DELETE FROM cases"): "was removed",
    (
        "shop",
        "UPDATE receipts SET record = replace(record, '62.40', '26.40')",
    ): "PO-0001 was altered",
    ("shop", "DELETE FROM receipts"): "no receipt for PO-0001",
    (
        "shop",
        "INSERT INTO receipts SELECT 'x', login, document, record FROM receipts",
    ): "trail lacks",
}


def run(statements):
    return lambda tx: [tx.connection.execute(sa.text(one)) for one in statements.split(";")]


async def lift_guards(database, *tables):
    for table in tables:
        drop = f"DROP TRIGGER {table}_no_update; DROP TRIGGER {table}_no_delete"
        if database.dialect == "postgresql":
            drop = f"DROP TRIGGER {table}_append_only ON {table}"
        await database.write(run(drop))


@pytest.mark.parametrize(("change", "finding"), TAMPERING.items(), ids=TAMPERING.values())
async def test_tampering_is_found(world, change, finding):
    await world.carry_out("bea", "order 48 oat milk")
    await world.link("una", "shop:clerk")
    assert (await verify(world.bot.gate)).problems == []
    await lift_guards(world.bot.store, "audit_events", "proposals")
    await lift_guards(world.shop.database, "receipts")
    where, statements = change

    await (world.bot.store if where == "store" else world.shop.database).write(run(statements))

    assert finding in "\n".join((await verify(world.bot.gate)).problems)


async def test_the_database_itself_refuses_to_change_the_record(world):
    await world.order()

    for statement in ("DELETE FROM audit_events", "UPDATE proposals SET body = ''"):
        with pytest.raises(DatabaseRefused, match="append-only"):
            await world.bot.store.write(run(statement))


async def test_a_head_kept_elsewhere_shows_a_rewritten_trail(world):
    head = (await verify(world.bot.gate)).head
    await world.order()

    assert (await verify(world.bot.gate, known_head=head)).problems == []
    assert "rewritten" in (await verify(world.bot.gate, known_head="0" * 64)).problems[0]


async def test_the_database_itself_refuses_a_second_receipt(world):
    await world.carry_out("bea", "order 48 oat milk")

    with pytest.raises(DatabaseRefused, match=r"(?i)unique"):
        await world.shop.database.write(run("INSERT INTO receipts SELECT * FROM receipts"))
