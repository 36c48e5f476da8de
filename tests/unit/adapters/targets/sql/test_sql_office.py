"""The worked example on SQLite, directly and through chat."""

from datetime import UTC, datetime

from okayed.bot.domain.proposals import Proposal
from okayed.bot.domain.refusals import Cause
from okayed.bot.ports.write import Stale
from tests.support.sql import office_text, open_site, set_up_office, set_up_sqlite
from tests.support.world import Clock, open_world

HARBOUR = {"lead": "Harbour"}


async def test_a_posts_times_are_computed_at_approval(tmp_path):
    clock = Clock(datetime(2027, 6, 1, 8, tzinfo=UTC))
    async with open_site(*await set_up_office(tmp_path, clock=clock), "staff") as office:
        approved_change = await office.approved_change(
            "post", {"title": "June", "body": "word " * 450}
        )
        assert approved_change.proposal.preview.notes == (
            "Filled in at approval: “publish at” and “reading minutes”.",
        )
        clock.advance(days=2)
        await office.writer.commit(approved_change)

        later = [{"column": "publish_at", "op": ">", "value": "2027-06-04T08:59"}]
        columns = ["status", "reading_minutes", "publish_at"]
        ((status, minutes, at),) = (
            await office.read("staff", "posts", columns=columns, filters=later)
        ).rows
        assert (status, minutes, at[:15], at[-6:]) == ("draft", 3, "2027-06-04T09:0", "+01:00")


async def test_a_lead_becomes_a_client_in_both_tables_or_neither(office):
    approved_change, before = (
        await office.approved_change("convert_lead", HARBOUR),
        await office.snapshot(),
    )
    assert [line.text for line in approved_change.proposal.preview.lines] == [
        "Add the client Harbour Architects, at studio@harbour.example",
        "Status of Harbour Architects: open → won",
    ]
    await office.run(
        "CREATE TRIGGER frozen BEFORE UPDATE ON leads BEGIN SELECT RAISE(ABORT, 'frozen'); END"
    )
    assert (
        await office.writer.commit(approved_change)
    ).reason == "The database refused that: frozen."
    assert (await office.snapshot(), await office.receipts()) == (before, 0)

    await office.run("DROP TRIGGER frozen")
    document = (await office.writer.commit(approved_change)).document
    assert (document.number, document.state) == ("OFFICE-1", "row 2 of clients")
    assert await office.rows("SELECT status, client_id FROM leads WHERE id = 2") == [("won", 2)]


async def test_a_stale_update_says_what_moved(office):
    approved_change = await office.approved_change("convert_lead", HARBOUR)
    await office.run("UPDATE leads SET email = 'new@harbour.example' WHERE id = 2")
    stale = await office.writer.commit(approved_change)
    assert isinstance(stale, Stale) and await office.receipts() == 0
    assert stale.changes[0] == (
        "The email of Harbour Architects was studio@harbour.example, now new@harbour.example"
    )


async def test_undo_refuses_a_row_that_has_changed_gone_or_gained_dependants(office):
    receipt = await office.carry_out("convert_lead", HARBOUR)
    planned = await office.approved_change("undo_convert_lead", {"document": "office-1"})
    for change, back, words in (
        (
            "UPDATE clients SET name = name || '!'",
            "UPDATE clients SET name = rtrim(name, '!')",
            "row 2 of clients has since changed, in its name",
        ),
        (
            "INSERT INTO reports VALUES (1, 'May', 2, '', 'draft', 'x')",
            "DELETE FROM reports",
            "rows of reports now refer to row 2 of clients",
        ),
        ("DELETE FROM leads WHERE id = 2", "", "row 2 of leads is gone"),
    ):
        await office.run(change)
        before = await office.snapshot()
        assert words in (await office.undo(receipt)).reason
        assert words in (await office.writer.commit(planned)).reason
        assert await office.snapshot() == before
        await office.run(back)


async def test_peoples_text_stays_text(office):
    title = "O'Neil said :now {assignee} {title.__class__} 100% \\ -- ; ?"
    approved_change = await office.approved_change("task", {"title": title, "assignee": "Kit"})
    assert approved_change.proposal.preview.title == f"Add the task “{title}”"
    await office.writer.commit(approved_change)
    assert await office.rows("SELECT title FROM tasks WHERE id = 3") == [(title,)]
    assert "There is no" in (await office.preview("finish_task", {"task": "_" * 3})).reason
    assert "Title is not written as" in (await office.preview("task", {"title": "a\0b"})).reason


async def test_the_settings_say_who_may_read_and_do_what(office):
    tables = {t.name: t for t in (await office.reader("staff").schema()).tables}
    assert list(tables) == ["tasks", "posts", "leads"] and tables["leads"].joins == ()
    for refusal in (
        await office.reader("stranger").schema(),
        await office.read("staff", "leads", filters=[{"column": "email", "op": "not_null"}]),
        await office.read("staff", "clients"),
        await office.preview("outreach", {**HARBOUR, "text": "Hi"}, "staff"),
    ):
        assert refusal.cause is Cause.FORBIDDEN
    assert "There is no table" in (await office.read("manager", "okayed_receipts")).reason
    report = await office.preview("report", {"title": "May", "body": "Fine."})
    assert not await office.reader("staff").may_see(report.sources)


async def test_an_insert_can_be_cancelled_instead_of_deleted(tmp_path):
    settings = office_text("okayed.toml").replace(
        'insert = "tasks"',
        'insert = "tasks"\nundo = { status = "\'done\'", assignee = ":approver" }',
    )
    async with open_site(*await set_up_office(tmp_path, settings), "manager") as office:
        await office.undo(await office.carry_out("task", {"title": "Dust"}))
        row = "SELECT title, status, assignee FROM tasks WHERE id = 3"
        assert await office.rows(row) == [("Dust", "done", "manager")]


async def test_a_wide_loosely_typed_table_is_read_and_can_stand_behind_a_proposal(tmp_path):
    columns = ", ".join(f"c{n} INTEGER" for n in range(70))
    script = f"CREATE TABLE wide (id INTEGER PRIMARY KEY, r REAL, {columns});"
    script += "INSERT INTO wide (r, c0, c1) VALUES (0.1, 'n/a', 2.5), (0.2, 1, 1);"
    settings = """
        [targets.t]
        kind = "sql"
        url = "sqlite:///t.db"
        tables = ["wide"]
        people.me = { read = "*", may = "*" }
        [targets.t.operations.bump]
        title = "bump"
        summary = "Bump"
        steps = [{ insert = "wide", values.r = "(SELECT count(*) FROM wide)" }]
    """
    async with open_site(*await set_up_sqlite(tmp_path, settings, script), "me") as site:
        every = await site.read("me", "wide")
        assert every.rows[0][:4] == (1, "0.1", "n/a", "2.5")
        assert [len(source.plan.columns) for source in every.sources] == [72]
        total = await site.read("me", "wide", aggregates=[{"function": "sum", "column": "r"}])
        assert total.rows == (("0.3",),)
        proposal = (await site.approved_change("bump", {})).proposal
        assert Proposal.from_json(proposal.json).preview.sources == proposal.preview.sources


async def test_a_change_goes_from_the_form_to_why_and_undo_in_chat(tmp_path):
    database, _ = await set_up_office(tmp_path)
    async with open_world(tmp_path, tables=office_text("okayed.toml"), model=False) as world:
        await world.link("mia", "office:manager")
        menu = await world.ask("mia", "new", channel=None)
        await world.fill("mia", menu, "Convert lead", {"Lead": "millbrook"})
        card = world.chat.direct("mia")[-1]
        assert "Status of Millbrook Library: open → won" in card.text

        await world.press("mia", card, "Approve")
        assert "Change OFFICE-1 (row 2 of clients)" in world.now(card).text
        assert "Turn the lead" in (await world.ask("mia", "why OFFICE-1", channel=None)).text
        undo = await world.ask("mia", "undo OFFICE-1", channel=None)
        assert "Delete row 2 of clients (Millbrook Library)" in undo.text
        await world.press("mia", undo, "Approve")

        assert "has since been undone" in world.now(card).text
        assert await database.rows("SELECT status, client_id FROM leads WHERE id = 3") == [
            ("open", None)
        ]
