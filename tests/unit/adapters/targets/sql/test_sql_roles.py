"""On PostgreSQL the database's own rights decide who reads, writes and sees."""

import asyncio
import random

import asyncpg
import pytest

from okayed.bot.domain.plans import Plan
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.write import Receipt, Stale
from tests.support.sql import open_site
from tests.support.waiting import eventually

PRICE = {"part": "Bolt", "price": "20"}
JOB = {"area": "north", "parts": [{"part": "Bolt", "quantity": 2}]}


async def who_sees(depot, sources):
    people = ("ann", "ben", "lead", "boss", "guest")
    return {name for name in people if await depot.reader(name).may_see(sources)}


async def test_what_someone_types_is_not_for_those_who_see_fewer_rows(depot):
    await depot.run("REVOKE SELECT ON open_jobs FROM team")
    lead = depot.reader("lead")

    # Ann and Ben read the same columns as the lead, each of one area.
    assert await who_sees(depot, (await lead.schema()).everything(lead.account)) == {"lead", "boss"}


async def test_a_thousand_interleaved_reads_never_return_anothers_rows(depot):
    own = {"ann": {1, 2}, "ben": {3}, "lead": {1, 2, 3}, "boss": {1, 2, 3, 4}, "guest": None}
    askers = random.Random(9).choices(list(own), k=1000)

    async def ask_in_turn(names):
        for name in names:
            answer = await depot.read(name, "jobs", columns=["id"])
            found = None if isinstance(answer, Refusal) else {key for (key,) in answer.rows}
            assert found == own[name]

    await asyncio.gather(*(ask_in_turn(askers[n::40]) for n in range(40)))

    pool = f"SELECT count(*) FROM pg_stat_activity WHERE usename = '{depot.role('pool')}'"
    assert await depot.rows(pool) == [(5,)]


async def test_only_a_role_granted_to_the_login_can_be_acted_as(depot):
    await depot.run("REVOKE ben FROM pool")
    for login in ("none", "", "postgres", "a\0b", depot.role("pool"), depot.role("ben")):
        refusal = await depot.target.reader(login).read(Plan(table="jobs"))
        assert (refusal.cause, refusal.reason[:24]) == (Cause.FORBIDDEN, "The database has no role")


async def test_whatever_would_bypass_the_rights_is_refused_in_use_and_by_doctor(depot):
    approved_change, before = await depot.approved_change("price", PRICE), await depot.snapshot()
    for fault, mend, words in (
        ("ALTER ROLE boss SUPERUSER", "ALTER ROLE boss NOSUPERUSER", "bypasses row security"),
        ("ALTER ROLE boss BYPASSRLS", "ALTER ROLE boss NOBYPASSRLS", "bypasses row security"),
        (
            "ALTER ROLE boss VALID UNTIL '2001-01-01'",
            "ALTER ROLE boss VALID UNTIL 'infinity'",
            "has expired",
        ),
        ("ALTER ROLE pool SUPERUSER", "ALTER ROLE pool NOSUPERUSER", "bypasses row security"),
        ("ALTER ROLE pool INHERIT", "ALTER ROLE pool NOINHERIT", "inherits the rights"),
        (
            "ALTER TABLE jobs OWNER TO team",
            "ALTER TABLE jobs FORCE ROW LEVEL SECURITY",
            "owns jobs",
        ),
        (
            "CREATE VIEW inner_jobs AS SELECT * FROM jobs; CREATE OR REPLACE VIEW open_jobs "
            "WITH (security_invoker) AS SELECT area, note FROM inner_jobs",
            "ALTER VIEW inner_jobs SET (security_invoker = on)",
            "The view inner_jobs reads with its owner's rights",
        ),
    ):
        await depot.run(fault)
        for refusal in (
            await depot.read("boss", "jobs"),
            await depot.writer.commit(approved_change),
        ):
            assert refusal.cause is Cause.FORBIDDEN and words in refusal.reason
        assert any(f.level == "error" and words in f.text for f in await depot.target.diagnose())
        await depot.run(mend)
        assert [finding.level for finding in await depot.target.diagnose()] == ["ok"]
    assert (await depot.snapshot())[:3] == before[:3] and await depot.receipts() == 0


async def test_an_answer_is_seen_by_whoever_can_read_every_row_and_column(depot):
    count = {"aggregates": [{"function": "count"}]}
    for name, table, plan, expected in (
        ("ann", "jobs", {}, {"ann", "lead", "boss"}),
        ("ann", "jobs", count, {"ann", "lead", "boss"}),
        ("ann", "jobs", {"joins": ["follows"], "limit": 1}, {"ann", "lead", "boss"}),
        ("ben", "open_jobs", count, {"ben", "lead", "boss"}),
        ("boss", "jobs", {}, {"boss"}),
        ("boss", "jobs", {"filters": [{"column": "id", "value": 3}]}, {"ben", "lead", "boss"}),
        ("boss", "parts", {"columns": ["name"]}, {"ann", "ben", "lead", "boss"}),
        ("boss", "parts", {"columns": ["name"], "order_by": [{"column": "cost"}]}, {"boss"}),
    ):
        answer = await depot.read(name, table, **plan)
        assert await who_sees(depot, answer.sources) == expected, (name, table, plan)


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM jobs WHERE area = 'north'",
        "UPDATE jobs SET area = 'south', note = 'scrubbed' WHERE area = 'north'",
        "UPDATE jobs SET area = 'west' WHERE area = 'north'",
    ],
)
async def test_an_answer_stays_hidden_when_its_rows_have_since_changed(depot, change):
    answer = await depot.read("ann", "jobs", columns=["note"])
    await depot.run(change)
    assert await who_sees(depot, answer.sources) == {"ann", "boss"}


async def test_too_many_rows_or_a_restrictive_policy_leave_nothing_to_show(depot):
    await depot.run("INSERT INTO jobs (area) SELECT 'north' FROM generate_series(1, 2000)")
    answer = await depot.read("ann", "jobs", limit=1)
    assert await who_sees(depot, answer.sources) == {"ann", "boss"}
    await depot.run("CREATE POLICY few ON jobs AS RESTRICTIVE TO boss USING (id > 1)")
    assert await who_sees(depot, answer.sources) == {"ann"}


async def test_an_update_is_for_those_whose_row_it_is_and_its_card_outlives_it(depot):
    depot.allowed = depot.role("ann")
    note, before = {"job": "1", "note": "Painted"}, await depot.snapshot()
    by_ben = await depot.approved_change("note", note, depot.role("ben"))
    preview, operation = by_ben.proposal.preview, depot.target.operations["note"]
    assert (
        await depot.writer.check(depot.role("ben"), operation, preview)
    ).cause is Cause.FORBIDDEN
    assert (await depot.writer.commit(by_ben)).cause is Cause.FORBIDDEN
    assert await depot.snapshot() == before

    receipt = await depot.writer.commit(
        await depot.approved_change("note", note, depot.role("lead"))
    )

    assert isinstance(receipt, Receipt)
    assert await who_sees(depot, preview.sources) == {"ann", "lead", "boss"}
    await depot.run("UPDATE jobs SET area = 'south', note = 'scrubbed' WHERE id = 1")
    assert await who_sees(depot, preview.sources) == {"ann", "boss"}


async def test_row_security_that_only_a_write_can_test_refuses_the_rehearsal(depot):
    preview = await depot.preview("job", JOB, depot.role("ben"))
    refusal = await depot.writer.rehearse(
        depot.role("ben"), depot.target.operations["job"], preview
    )
    assert refusal.cause is Cause.FORBIDDEN and "row-level security" in refusal.reason
    assert await depot.rows("SELECT count(*) FROM jobs") == [(4,)]


async def test_a_requester_without_the_grant_or_a_column_can_still_be_approved(depot):
    depot.allowed = depot.role("ann")
    asked = await depot.preview("price", PRICE)
    for name, arguments in (("price", PRICE), ("take", {"part": "Bolt", "count": 1})):
        preview = await depot.preview(name, arguments)
        refusal = await depot.writer.check(depot.allowed, depot.target.operations[name], preview)
        assert refusal.cause is Cause.FORBIDDEN
    await depot.run("UPDATE parts SET stock = 1")
    current = await depot.preview("price", PRICE, depot.role("boss"))
    assert depot.target.operations["price"].changes(pinned=asked, current=current) == ()


async def test_a_change_still_being_made_elsewhere_is_waited_for_and_not_overwritten(depot):
    approved_change = await depot.approved_change("price", PRICE)
    await depot.run("BEGIN; UPDATE parts SET cost = 11 WHERE name = 'Bolt'")
    commit = asyncio.create_task(depot.writer.commit(approved_change))
    waiting = (
        "SELECT 1 FROM pg_locks WHERE transactionid = xid(pg_current_xact_id()) AND NOT granted"
    )
    await eventually(lambda: depot.rows(waiting))
    await depot.run("COMMIT")

    stale = await commit
    assert isinstance(stale, Stale) and "has been changed" in stale.changes[0]
    assert await depot.rows("SELECT price < 20 FROM parts WHERE name = 'Bolt'") == [(True,)]


async def test_a_receipt_that_cannot_be_read_or_written_stops_the_write(depot):
    approved_change, before = await depot.approved_change("price", PRICE), await depot.snapshot()
    await depot.run("REVOKE INSERT ON okayed_receipts FROM PUBLIC")
    assert isinstance(await depot.writer.commit(approved_change), Refusal)
    assert [finding.level for finding in await depot.target.diagnose()] == ["error"]
    await depot.run("REVOKE SELECT ON okayed_receipts FROM pool")
    assert (await depot.writer.commit(approved_change)).cause is Cause.UNAVAILABLE
    assert await depot.snapshot() == before


async def test_a_persons_own_session_can_neither_read_nor_add_a_receipt(depot):
    add = "INSERT INTO okayed_receipts (proposal_id, serial, document, record) VALUES (1, 1, 1, 1)"
    for statement in ("SELECT record FROM okayed_receipts", add):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await depot.run(f"SET LOCAL SESSION AUTHORIZATION boss; {statement}")
    assert await depot.receipts() == 0


async def test_a_row_that_is_gone_fails_the_proposal_and_can_still_be_rejected(depot):
    approved_change = await depot.approved_change("note", {"job": "4", "note": "Dry"})
    await depot.run("DELETE FROM jobs WHERE id = 4")
    note = depot.target.operations["note"]
    assert await depot.writer.check(depot.allowed, note, approved_change.proposal.preview) is None
    assert (await depot.writer.commit(approved_change)).cause is Cause.INVALID
    assert await depot.receipts() == 0


async def test_undo_never_cascades_into_rows_added_since(depot):
    receipt = await depot.carry_out("job", JOB)
    await depot.run(
        "INSERT INTO job_parts SELECT (SELECT max(id) FROM jobs), id, 1, 1 FROM parts "
        "WHERE name = 'Hex nut'"
    )
    assert "rows of job_parts now refer to row" in (await depot.undo(receipt)).reason
    await depot.run(
        "ALTER TABLE job_parts ENABLE ROW LEVEL SECURITY; "
        "CREATE POLICY some_only ON job_parts USING (quantity = 2)"
    )
    assert (await depot.undo(receipt)).cause is Cause.FORBIDDEN
    assert await depot.rows("SELECT count(*) FROM job_parts") == [(2,)]


async def test_undo_waits_for_a_row_being_added_even_without_the_right_to_lock(depot):
    receipt = await depot.carry_out("job", JOB)
    await depot.run("REVOKE UPDATE ON jobs FROM team")
    undo = await depot.approved_change("undo_job", {"document": receipt.document.number})
    waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"

    async with depot.database.admin.transaction():
        await depot.run(
            "INSERT INTO job_parts SELECT (SELECT max(id) FROM jobs), id, 1, 1 FROM parts "
            "WHERE name = 'Hex nut'"
        )
        undoing = asyncio.create_task(depot.writer.commit(undo))
        await eventually(lambda: depot.rows(waiting))

    assert "rows of job_parts now refer to row" in (await undoing).reason
    assert await depot.rows("SELECT count(*) FROM job_parts") == [(2,)]


async def test_undo_looks_for_dependants_in_tables_that_are_not_listed(depot):
    await depot.run("CREATE TABLE visits (job integer REFERENCES jobs ON DELETE CASCADE)")
    async with open_site(depot.database, depot.context, "boss") as site:
        receipt = await site.carry_out("job", JOB)
        await site.run("INSERT INTO visits SELECT max(id) FROM jobs")
        assert "the right to read all of visits" in (await site.undo(receipt)).reason
        await site.run("GRANT SELECT ON visits TO boss")
        assert "rows of visits now refer to" in (await site.undo(receipt)).reason
        assert await site.rows("SELECT count(*) FROM visits") == [(1,)]
        await site.run("DELETE FROM visits")
        assert isinstance(await site.undo(receipt), Receipt)


async def test_a_statement_is_undone_only_once(depot):
    receipt = await depot.carry_out("take", {"part": "Bolt", "count": 7})
    again = await depot.approved_change("undo_take", {"document": receipt.document.number})
    undone = await depot.undo(receipt)
    await depot.run("UPDATE parts SET stock = 493 WHERE name = 'Bolt'")
    assert (await depot.writer.commit(again)).reason == "DEPOT-1 has already been undone."
    assert "is itself an undo" in (await depot.undo(undone)).reason
    assert await depot.rows("SELECT stock FROM parts WHERE name = 'Bolt'") == [(493,)]


async def test_postgres_types_are_read_and_written_as_people_mean_them(depot):
    await depot.carry_out("part", {"name": "Pin", "at": "2026-07-02T09:00"})
    summer = [{"column": "counted_at", "op": ">=", "value": "2026-07-01T09:30"}]
    answer = await depot.read("boss", "parts", columns=["counted_at", "price"], filters=summer)
    assert answer.rows == (
        ("2026-07-01T09:30:00+01:00", "18.4"),
        ("2026-07-02T09:00:00+01:00", None),
    )
    dashed = [{"column": "id", "op": "contains", "value": "-"}]
    (key,), *_ = (await depot.read("boss", "parts", columns=["id"], filters=dashed)).rows
    assert (await depot.preview("price", {**PRICE, "part": key})).arguments["part"] == key
    stages = await depot.read(
        "ben", "jobs", columns=["stage"], filters=[{"column": "stage", "value": "open"}]
    )
    assert stages.rows == (("open",),)
    for table, wrong in (("parts", "x"), ("jobs", 10**12)):
        answer = await depot.read("boss", table, filters=[{"column": "id", "value": wrong}])
        assert isinstance(answer, Refusal) or answer.rows == ()
    unpriced = await depot.preview("job", {**JOB, "parts": [{"part": "Wing", "quantity": 1}]})
    assert unpriced.reason == "Its amount can't be worked out. A price may be missing."
    assert (
        "Several rows of parts" in (await depot.preview("price", {**PRICE, "part": "nut"})).reason
    )
