"""Databases as teams really keep them: other schemas, newer servers, loosely typed files."""

import re
from contextlib import asynccontextmanager

import pytest

from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Cause
from tests.support.sql import open_site, postgres_database, set_up_postgres, set_up_sqlite

SCHEMAS = """
CREATE ROLE ann; CREATE SCHEMA "Back office"; CREATE SCHEMA hr;
CREATE TYPE "Back office".size AS ENUM ('small', 'large');
CREATE TABLE "Back office".desks (id serial PRIMARY KEY, size "Back office".size, note text);
CREATE VIEW "Back office".large WITH (security_invoker) AS SELECT * FROM "Back office".desks;
CREATE TABLE public.desks (id integer); CREATE TABLE hr.desks (id integer);
CREATE TABLE public.pay (amount integer); CREATE TABLE hr.bonus (amount integer);
CREATE MATERIALIZED VIEW "Back office".totals AS SELECT sum(amount) AS amount FROM public.pay;
GRANT USAGE ON SCHEMA "Back office" TO ann;
GRANT ALL ON ALL TABLES IN SCHEMA "Back office" TO ann;
GRANT ALL ON ALL SEQUENCES IN SCHEMA "Back office" TO ann;
"""
DESKS = """
[targets.desks]
kind = "sql"
url_env = "URL"
schema = "Back office"
tables = ["desks", "large"]

[targets.desks.operations.add]
title = "add desks"
summary = "Add a desk"
arguments.size = "text"
steps = [{ insert = "desks", values = { size = ":size", note = 'NOTE' } }]
"""
FILE = """
[targets.file]
kind = "sql"
url = "sqlite:///file.db"
tables = ["notes", "tags"]
people.ann = { read = "*", may = "*" }

[targets.file.operations.add]
title = "add notes"
summary = "Add {title}"
arguments.title = "text"
arguments.body = "text"
arguments.link = "text"
arguments.remark = "text"
arguments.to = "text"
arguments.tags.lines = { tag = "text", weight = "integer" }

[[targets.file.operations.add.steps]]
insert = "notes"
says = "A new note"
values = { title = ":title", body = ":body" }
at_approval.link = ":link || '?at=' || :today"

[[targets.file.operations.add.steps]]
insert = "tags"
for_each = "tags"
says = "Tagged {tag}"
values = { note = ":notes.id", tag = ":tag", weight = ":weight" }

[[targets.file.operations.add.steps]]
sql = "UPDATE notes SET remark = :remark || :to WHERE id = :notes.id"
undo = "UPDATE notes SET remark = NULL WHERE id = :notes.id"
says = "A remark for {to}"
"""
TABLES = """
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, title TEXT, body TEXT, link TEXT, remark TEXT,
    done BOOLEAN, at DATETIME, size INTEGER
);
CREATE TABLE tags (id INTEGER PRIMARY KEY, note INTEGER REFERENCES notes, tag TEXT, weight INTEGER);
"""


@asynccontextmanager
async def desks(folder, url, note="NULL"):
    async with postgres_database(url, "ann") as database:
        await database.run(SCHEMAS)
        context = await set_up_postgres(database, folder, DESKS.replace("NOTE", note), ["ann"])
        async with open_site(database, context, "ann") as site:
            yield site


@asynccontextmanager
async def notes(folder, more=""):
    async with open_site(*await set_up_sqlite(folder, FILE, TABLES + more), "ann") as site:
        yield site


async def errors(site):
    return [finding for finding in await site.target.diagnose() if finding.level == "error"]


async def follow_the_cure(site):
    (finding,) = await errors(site)
    await site.database.admin.execute(re.fullmatch(r"Run (.*)\.", finding.cure)[1])
    assert await errors(site) == []


async def test_another_schema_is_read_written_undone_and_cured(tmp_path, postgres_url):
    async with desks(tmp_path, postgres_url) as site:
        receipt = await site.carry_out("add", {"size": "large"})
        assert (await site.read("ann", "large", columns=["size"])).rows == (("large",),)
        await site.undo(receipt)
        assert await site.rows('SELECT id FROM "Back office".desks') == []

        await site.run('ALTER VIEW "Back office".large RESET (security_invoker)')
        await follow_the_cure(site)
        await site.run('REVOKE USAGE ON SCHEMA "Back office" FROM ann')
        await follow_the_cure(site)


@pytest.mark.parametrize("table", ["pay", "public.desks", 'HR . "bonus"', "hr.desks", "totals"])
async def test_a_subquery_on_a_table_that_is_not_listed_stops_the_start(
    tmp_path, postgres_url, table
):
    """Its value would stand on a card, with nothing to say who may see it."""
    with pytest.raises(OkayedError, match=r"steps\[0\]\.values\.note: tables does not list"):
        async with desks(tmp_path, postgres_url, f"(SELECT count(*) FROM {table})"):
            pass


async def test_the_cure_for_a_login_that_inherits_works_on_any_version(tmp_path, postgres_url):
    async with desks(tmp_path, postgres_url) as site:
        await site.run("REVOKE ann FROM pool; ALTER ROLE pool INHERIT; GRANT ann TO pool")
        assert (await site.read("ann", "desks")).cause is Cause.FORBIDDEN
        await follow_the_cure(site)
        assert (await site.read("ann", "desks")).rows == ()


async def test_a_role_that_cannot_be_switched_to_is_no_account(tmp_path, postgres_url):
    async with desks(tmp_path, postgres_url) as site:
        newer = site.database.admin.get_server_version().major >= 16
        await site.run("GRANT ann TO pool WITH SET FALSE" if newer else "REVOKE ann FROM pool")
        assert "has no role" in (await site.read("ann", "desks")).reason
        assert [f.text for f in await site.target.diagnose()] == ["okayed may act as no role."]


async def test_a_card_shows_every_argument_that_its_sentences_leave_out(tmp_path):
    given = {"title": "Hours", "body": "Closed", "link": "x.example", "remark": "Soon", "to": "Bo"}
    async with notes(tmp_path) as site:
        preview = await site.preview("add", given | {"tags": [{"tag": "shop", "weight": 7}]})
    assert [line.text for line in preview.lines] == [
        "A new note",
        "Tagged shop; weight: 7",
        "A remark for Bo",
        "Body: Closed",
        "Link: x.example",
        "Remark: Soon",
    ]


async def test_a_title_too_long_for_a_card_is_not_the_only_place_for_its_arguments(tmp_path):
    settings = FILE.replace('title = "text"', "title.max_length = 900")
    given = dict.fromkeys(("body", "link", "remark", "to"), "x") | {"title": "long " * 80 + "end"}
    async with open_site(*await set_up_sqlite(tmp_path, settings, TABLES), "ann") as site:
        preview = await site.preview("add", given | {"tags": [{"tag": "shop", "weight": 7}]})
    assert f"Title: {given['title']}" in [line.text for line in preview.lines]


async def test_sqlite_values_of_another_type_are_never_misread(tmp_path):
    rows = "INSERT INTO notes (done, at, size) VALUES ('false', 1767225600, 9e999), (1, NULL, 2);"
    async with notes(tmp_path, rows) as site:
        answer = await site.read("ann", "notes", columns=["id", "done", "at", "size"])
        done = await site.read(
            "ann", "notes", columns=["id"], filters=[{"column": "done", "value": True}]
        )
    assert answer.rows == (
        (1, "false", "2026-01-01T00:00:00+00:00", "Infinity"),
        (2, True, None, 2),
    )
    assert done.rows == ((2,),)


async def test_what_sqlite_cannot_open_matters_only_if_it_is_listed(tmp_path):
    broken = """
        CREATE TABLE old (a); CREATE VIEW forgotten AS SELECT a FROM old; DROP TABLE old;
        PRAGMA writable_schema = ON;
        INSERT INTO sqlite_master VALUES
            ('table', 'map', 'map', 0, 'CREATE VIRTUAL TABLE map USING some_extension (a)');
    """
    async with notes(tmp_path, broken) as site:
        assert (await site.read("ann", "notes")).rows == ()
