"""Names, updates, undo and constraints in a small billing database, on SQLite and PostgreSQL."""

from contextlib import asynccontextmanager

import pytest

from okayed.bot.domain.errors import OkayedError
from okayed.bot.ports.write import Receipt
from tests.support.sql import (
    open_site,
    postgres_database,
    set_up_either,
    set_up_postgres,
    set_up_sqlite,
)

SCHEMA = """
CREATE TABLE staff (id integer PRIMARY KEY, first_name text, last_name text, title text);
CREATE TABLE customer (
    id integer PRIMARY KEY, name text NOT NULL UNIQUE, phone text, email text,
    support_rep_id integer REFERENCES staff, credit integer CONSTRAINT sane CHECK (credit >= 0),
    tier text CHECK (tier IN ('gold', 'plain')), CHECK (phone != email)
);
CREATE UNIQUE INDEX one_address ON customer (lower(email));
CREATE TABLE invoice (id integer PRIMARY KEY, customer_id integer NOT NULL REFERENCES customer);
CREATE TABLE line (
    id integer PRIMARY KEY, invoice_id integer REFERENCES invoice ON DELETE CASCADE, pence integer
);
CREATE TABLE remark (line_id integer REFERENCES line ON DELETE CASCADE, words text);
INSERT INTO staff VALUES (3, 'Ada', 'Reed', 'Agent'), (5, 'Bo', 'Lund', 'Agent'),
    (7, 'Bo', 'Lund', 'Lead');
INSERT INTO customer VALUES (1, 'Acme', '111', 'a@x.example', 5, 100, 'gold'),
    (2, 'Birch', '222', NULL, 5, 55, 'gold'), (3, 'Cole', NULL, NULL, 3, 0, 'plain');
INSERT INTO invoice VALUES (1, 1);
INSERT INTO line VALUES (1, 1, 500), (2, 1, 250);
"""
HEAD = """
[targets.books]
kind = "sql"
url_env = "STORE_URL"
currency = "GBP"
tables = ["staff", "customer", "invoice", "line", "remark"]

[targets.books.operations.it]
title = "do it"
summary = "Do it"
"""
STEP = "[[targets.books.operations.it.steps]]"
NEW_INVOICE = f"""{STEP}
insert = "invoice"
values.customer_id = ":original.customer_id"
at_approval.id = "(SELECT max(id) + 1 FROM invoice)"
"""
COPY_LINES = f"""{STEP}
sql = "INSERT INTO line SELECT id + 10, :invoice.id, -pence FROM line WHERE invoice_id = :original"
undo = "DELETE FROM line WHERE invoice_id = :invoice.id"
says = "Each line is refunded"
"""
REFUND = 'arguments.original = { row = "invoice" }\n' + NEW_INVOICE + COPY_LINES
RAISE = f"""
arguments = {{ tier = "text", percent = "integer" }}
{STEP}
update = "customer"
where = "tier = :tier"
says = "Credit rises by {{percent}}%"
values.credit = "credit + credit * :percent / 100"
amount = "credit * :percent / 100"
ignore = ["phone"]
"""
EDIT = f"""
arguments.customer = {{ row = "customer", by = "name" }}
arguments.called = {{ optional = true, title = "Trading name" }}
arguments.phone = {{ optional = true }}
arguments.email = {{ optional = true }}
arguments.tier = {{ optional = true }}
arguments.limit = {{ type = "integer", optional = true, title = "Credit limit" }}
arguments.rep = {{ type = "integer", optional = true }}
{STEP}
update = "customer"
values.name = "nullif(:called, '-')"
values.phone = "nullif(:phone, '-')"
values.tier = ":tier"
values.credit = ":limit"
values.support_rep_id = ":rep"
at_approval.email = "lower(:email)"
"""


@pytest.fixture
def books(tmp_path, database_url):
    @asynccontextmanager
    async def opened(operation):
        async with (
            set_up_either(database_url, tmp_path, HEAD + operation, SCHEMA, "kim") as (*parts, _),
            open_site(*parts, "kim") as site,
        ):
            yield site

    return opened


def texts(preview):
    return [line.text for line in preview.lines]


async def undo_card(site, receipt):
    return await site.preview("undo_it", {"document": receipt.document.number})


async def refusal(site, operation, arguments):
    """Why the rehearsal refuses. It must leave everything as it was."""
    before, preview = await site.snapshot(), await site.preview(operation, arguments)
    refused = await site.writer.rehearse(site.allowed, site.target.operations[operation], preview)
    assert await site.snapshot() == before
    return refused.reason


@pytest.mark.parametrize(
    "operation",
    [REFUND.replace("original", "invoice"), REFUND.replace(NEW_INVOICE, NEW_INVOICE * 2)],
    ids=["an argument and an insert", "two inserts"],
)
async def test_an_ambiguous_name_stops_the_start(books, operation):
    with pytest.raises(OkayedError, match=r"\.sql: :invoice\.id is ambiguous.*as = "):
        async with books(operation):
            pass


async def test_an_insert_with_a_name_of_its_own_is_told_from_the_argument(books):
    named = REFUND.replace(":invoice.id", ":refund.id").replace("original", "invoice")
    async with books(named.replace("insert =", 'as = "refund"\ninsert =')) as site:
        await site.carry_out("it", {"invoice": "1"})
        totals = "SELECT invoice_id, sum(pence) FROM line GROUP BY 1 ORDER BY 1"
        assert await site.rows(totals) == [(1, 750), (2, -750)]


async def test_an_insert_is_undone_with_the_rows_that_its_sql_step_added_and_no_others(books):
    async with books(REFUND) as site:
        before = await site.snapshot()
        receipt = await site.carry_out("it", {"original": "1"})
        for since, back in (
            ("INSERT INTO line VALUES (99, 2, 1)", "DELETE FROM line WHERE id = 99"),
            (
                "UPDATE line SET pence = 1 WHERE id = 11",
                "UPDATE line SET pence = -500 WHERE id = 11",
            ),
            ("INSERT INTO remark VALUES (11, 'Paid')", "DELETE FROM remark"),
        ):
            await site.run(since)
            changed = await site.snapshot()
            assert "rows of line that refer to row 2" in (await site.undo(receipt)).reason
            assert await site.snapshot() == changed
            await site.run(back)

        assert "can't check that they are back" in (await undo_card(site, receipt)).afterwards
        assert isinstance(await site.undo(receipt), Receipt)
        assert await site.snapshot() == before


async def test_rows_that_an_undo_statement_misses_are_not_lost_to_a_cascade(books):
    operation = REFUND.replace("line WHERE invoice_id = :invoice.id", "line WHERE id = 11")
    async with books(operation) as site:
        receipt = await site.carry_out("it", {"original": "1"})
        reason = await refusal(site, "undo_it", {"document": receipt.document.number})
    assert "its undo leaves rows of line" in reason


async def test_an_update_of_many_rows_shows_and_restores_each(books):
    async with books(RAISE) as site:
        before = await site.snapshot()
        approved_change = await site.approved_change("it", {"tier": "gold", "percent": 10})
        assert texts(approved_change.proposal.preview) == [
            "Credit rises by 10%",
            "Credit of Acme: 100 → 110",
            "Credit of Birch: 55 → 60",
            "Tier: gold",
        ]
        assert str(approved_change.proposal.preview.amount) == "£15.00"
        receipt = await site.writer.commit(approved_change)
        assert receipt.document.state == "row 1 of customer and 1 more"
        assert await site.rows("SELECT credit FROM customer ORDER BY id") == [(110,), (60,), (0,)]

        await site.run("UPDATE customer SET credit = 61 WHERE id = 2")
        assert "row 2 of customer has since changed" in (await site.undo(receipt)).reason
        await site.run("UPDATE customer SET credit = 60 WHERE id = 2")
        assert texts(await undo_card(site, receipt)) == [
            "Credit of Birch: 60 → 55",
            "Credit of Acme: 110 → 100",
        ]
        await site.undo(receipt)
        assert await site.snapshot() == before


async def test_an_update_of_many_rows_writes_only_the_rows_on_its_card(books):
    async with books(RAISE) as site:
        for since, change in (
            ("tier = 'gold', credit = 10 WHERE id = 3", "It now includes Cole"),
            ("tier = 'plain' WHERE id = 1", "It no longer includes Acme"),
            ("credit = 70 WHERE id = 2", "The credit of Birch was 55, now 70"),
        ):
            approved_change = await site.approved_change("it", {"tier": "gold", "percent": 10})
            await site.run(f"UPDATE customer SET {since}")
            before = await site.snapshot()
            assert change in (await site.writer.commit(approved_change)).changes
            assert await site.snapshot() == before

        none = await site.preview("it", {"tier": "tin", "percent": 10})
        assert "would change nothing" in none.reason
        many = ", ".join(f"({n}, 'No. {n}', 'gold')" for n in range(10, 2010))
        await site.run(f"INSERT INTO customer (id, name, tier) VALUES {many}")
        too_many = await site.preview("it", {"tier": "gold", "percent": 10})
        assert "more than 2,000 rows" in too_many.reason


async def test_an_omitted_argument_leaves_its_column_alone(books):
    acme = "SELECT * FROM customer WHERE id = 1"
    async with books(EDIT) as site:
        assert "change nothing" in (await site.preview("it", {"customer": "Acme"})).reason
        approved_change = await site.approved_change("it", {"customer": "Acme", "limit": 7})
        assert texts(approved_change.proposal.preview) == ["Credit of Acme: 100 → 7"]
        await site.writer.commit(approved_change)
        assert await site.rows(acme) == [(1, "Acme", "111", "a@x.example", 5, 7, "gold")]

        await site.carry_out("it", {"customer": "Acme", "phone": "-"})
        assert await site.rows(acme) == [(1, "Acme", None, "a@x.example", 5, 7, "gold")]
        await site.carry_out("it", {"customer": "Acme", "email": "B@x.example"})
        assert await site.rows(acme) == [(1, "Acme", None, "b@x.example", 5, 7, "gold")]


async def test_a_card_names_the_rows_that_keys_refer_to(books):
    async with books(EDIT) as site:
        namesake = await site.preview("it", {"customer": "Acme", "rep": 7})
        assert texts(namesake) == ["Support rep of Acme: Bo Lund (5) → Bo Lund (7)"]
        approved_change = await site.approved_change("it", {"customer": "Acme", "rep": 3})
        assert texts(approved_change.proposal.preview) == [
            "Support rep of Acme: Bo Lund → Ada Reed"
        ]
        assert "staff" in {source.plan.table for source in approved_change.proposal.preview.sources}
        undo = await undo_card(site, await site.writer.commit(approved_change))
        assert texts(undo) == ["Support rep of Acme: Ada Reed → Bo Lund"]


async def test_a_broken_constraint_names_the_field_the_cause_and_the_cure(books):
    cases = (
        (
            "called",
            "Acme",
            "Another row of customer already has the same name. Change “Trading name”.",
        ),
        (
            "email",
            "A@x.example",
            "Another row of customer already has the same email. Change “Email”.",
        ),
        ("called", "-", "The name can't be empty in customer. Fill in “Trading name”."),
        ("limit", -1, "The credit in customer must be at least 0. Change “Credit limit”."),
        ("tier", "tin", "The tier in customer must be gold or plain. Change “Tier”."),
        ("rep", 99, "The support rep in customer must be one that exists. Change “Rep”."),
        (
            "email",
            "222",
            "That breaks a rule of customer: phone <> email. Change “Phone” or “Email”.",
        ),
    )
    async with books(EDIT) as site:
        for name, value, expected in cases:
            reason = await refusal(site, "it", {"customer": "Birch", name: value})
            assert reason.replace("!=", "<>") == expected

        receipt = await site.carry_out("it", {"customer": "Birch", "called": "Beech"})
        approved_change = await site.approved_change("it", {"customer": "Acme", "called": "Birch"})
        await site.run("UPDATE customer SET name = 'Birch' WHERE id = 3")
        assert (await site.writer.commit(approved_change)).reason == cases[0][2]
        assert await refusal(site, "undo_it", {"document": receipt.document.number}) == (
            "That can't be undone. Another row of customer already has the same name. "
            "Put that right in the database, then ask for the undo again."
        )


async def test_deleting_a_row_that_is_in_use_is_refused_in_words(books):
    operation = f"""arguments.who = {{ row = "staff" }}
        {STEP}
        sql = "DELETE FROM staff WHERE id = :who"
        undo = "INSERT INTO staff (id) VALUES (:who)"
        says = "Remove {{who}}"
    """
    async with books(operation) as site:
        reason = await refusal(site, "it", {"who": "5"})
    assert reason.endswith("would be left referring to a row that does not exist. Change “Who”.")


async def test_a_sentence_and_a_changed_card_name_rows_too(books):
    operation = EDIT.replace(', by = "name"', "").replace(
        STEP, f'{STEP}\nsays = "Edit {{customer}}"'
    )
    async with books(operation) as site:
        approved_change = await site.approved_change("it", {"customer": "1", "rep": 7})
        assert texts(approved_change.proposal.preview)[0] == "Edit Acme"
        await site.run("UPDATE customer SET support_rep_id = 3 WHERE id = 1")
        assert (await site.writer.commit(approved_change)).changes == (
            "The support rep of Acme was Bo Lund (5), now Ada Reed (3)",
        )


async def test_a_name_that_an_approver_may_not_read_gives_way_to_its_key(tmp_path):
    settings = HEAD.replace('url_env = "STORE_URL"', 'url = "sqlite:///books.db"') + EDIT
    settings += """[targets.books.people]
        kim = { read = "*", may = "*" }
        lee = { read = ["customer"], may = "*" }
    """
    async with open_site(*await set_up_sqlite(tmp_path, settings, SCHEMA), "kim") as site:
        preview = await site.preview("it", {"customer": "1", "rep": 3})
        assert await site.reader("lee").may_see(preview.sources)
    assert texts(preview) == ["Support rep of Acme: 5 → 3"]


async def test_names_follow_the_grants_of_those_who_could_see_the_card(tmp_path, postgres_url):
    asked = {"customer": "1", "rep": 3}
    async with postgres_database(postgres_url, "kim", "lee") as database:
        await database.run(f"""{SCHEMA}
            CREATE ROLE kim; CREATE ROLE lee; GRANT ALL ON ALL TABLES IN SCHEMA public TO kim;
        """)
        context = await set_up_postgres(
            database, tmp_path, HEAD + EDIT, ["kim", "lee"], "STORE_URL"
        )
        async with open_site(database, context, "kim") as site:
            named = await site.preview("it", asked)
            assert texts(named) == ["Support rep of Acme: Bo Lund → Ada Reed"]
            await site.run("GRANT ALL ON customer TO lee")
            assert not await site.reader("lee").may_see(named.sources)
            for grant in (
                "SELECT (id) ON staff TO lee",
                """SELECT ON staff TO lee; ALTER TABLE staff ENABLE ROW LEVEL SECURITY;
                    CREATE POLICY reads ON staff TO kim USING (true)""",
            ):
                await site.run(f"GRANT {grant}")
                preview = await site.preview("it", asked)
                assert texts(preview) == ["Support rep of Acme: 5 → 3"]
                assert await site.reader("lee").may_see(preview.sources)


async def test_a_value_that_its_postgres_column_cannot_hold_names_its_field(tmp_path, postgres_url):
    schema = """CREATE TYPE "Size" AS ENUM ('small', 'large'); CREATE TYPE hue AS ENUM ('red');
    CREATE DOMAIN percent AS real CHECK (VALUE <= 100); CREATE TABLE box (
        id serial PRIMARY KEY, size "Size", shelf smallint, price numeric(5, 2), tag uuid,
        due date, filled percent, hue hue
    );"""
    operation = f"""
        arguments.size = {{ default = "small" }}
        arguments.shelf = {{ type = "integer", default = 1, title = "Shelf number" }}
        arguments.price = {{ type = "decimal", default = 1 }}
        arguments.tag = {{ optional = true }}
        arguments.due = {{ optional = true }}
        arguments.filled = {{ type = "integer", default = 1 }}
        arguments.like = {{ default = "red" }}
        {STEP}
        update = "box"
        where = "hue = CAST(:like AS hue)"
        values = {{ due = ":due", filled = ":filled" }}
        {STEP}
        insert = "box"
        values = {{ size = ":size", shelf = ":shelf", price = ":price", tag = ":tag" }}
    """
    settings = HEAD.replace('"staff", "customer", "invoice", "line", "remark"', '"box"') + operation
    wrong = ({"size": "huge"}, {"shelf": 40_000}, {"price": "1000"}, {"tag": "x"})
    wrong += ({"due": "soon"}, {"filled": 101}, {"like": "blue"})
    async with (
        set_up_either(postgres_url, tmp_path, settings, schema, "kim") as (*parts, _),
        open_site(*parts, "kim") as site,
    ):
        await site.run("INSERT INTO box (hue) VALUES ('red')")
        assert [(await site.preview("it", asked)).reason for asked in wrong] == [
            "The size in box must be small or large. Change “Size”.",
            "The shelf in box must be between -32,768 and 32,767. Change “Shelf number”.",
            "The price in box must have at most 3 digits before the point. Change “Price”.",
            "The tag in box must be a valid uuid. Change “Tag”.",
            "The due in box must be a valid date. Change “Due”.",
            "The filled in box must pass the check percent_check. Change “Filled”.",
            "The hue in box must be red. Change “Like”.",
        ]


async def test_an_update_of_many_rows_keeps_to_row_security(tmp_path, postgres_url):
    operation = HEAD + RAISE
    async with postgres_database(postgres_url, "kim", "lee") as database:
        await database.run(f"""{SCHEMA}
            CREATE ROLE kim; CREATE ROLE lee; GRANT ALL ON ALL TABLES IN SCHEMA public TO kim, lee;
            ALTER TABLE customer ENABLE ROW LEVEL SECURITY;
            CREATE POLICY reads ON customer FOR SELECT TO kim USING (true);
            CREATE POLICY own ON customer USING (id = 1);
        """)
        context = await set_up_postgres(database, tmp_path, operation, ["kim", "lee"], "STORE_URL")
        async with open_site(database, context, "kim") as site:
            asked = {"tier": "gold", "percent": 10}
            assert "may not change that row" in await refusal(site, "it", asked)
            assert not await site.reader("lee").may_see((await site.preview("it", asked)).sources)
            site.allowed = site.role("lee")
            await site.carry_out("it", asked)
            assert await site.rows("SELECT credit FROM customer WHERE id < 3 ORDER BY id") == [
                (110,),
                (55,),
            ]


async def test_text_too_long_for_its_postgres_column_names_its_field(depot):
    assert await refusal(depot, "part", {"name": "Countersunk screw"}) == (
        "The name in parts can have at most 12 characters. Shorten “Name”."
    )
