"""An operation with many lines does to each what it would do to one, in few statements."""

import pytest
import sqlalchemy as sa

from okayed.bot.ports.write import Stale
from tests.support.sql import open_site, set_up_either

LINES = 120
SCHEMA = f"""
CREATE TABLE "Odd: bins" (id integer PRIMARY KEY, "50% ""full"": name" text, held integer);
CREATE TABLE picks (
    id integer PRIMARY KEY, bin integer REFERENCES "Odd: bins", few integer, note text DEFAULT 'no'
);
CREATE TABLE labels (pick integer REFERENCES picks ON DELETE CASCADE);
INSERT INTO "Odd: bins" VALUES {", ".join(f"({n}, 'Bin {n}.', 9)" for n in range(1, LINES + 1))};
"""
SETTINGS = '''
[targets.store]
kind = "sql"
url_env = "STORE_URL"
tables = ["Odd: bins", "picks", "labels"]

[targets.store.operations.pick]
title = "pick"
summary = "Pick"
arguments.picks.lines.bin = { row = "Odd: bins", by = '50% "full": name' }
arguments.picks.lines.count = "integer"
arguments.picks.lines.note = { optional = true }
checks = [{ for_each = "picks", that = ":count <= :bin.held", otherwise = "{bin} has too few." }]

[[targets.store.operations.pick.steps]]
insert = "picks"
for_each = "picks"
values.bin = ":bin"
values.note = ":note"
values.few = """(SELECT sum(:count) FROM (SELECT id FROM "Odd: bins" LIMIT :count) AS few)"""
at_approval.id = "(SELECT coalesce(max(id), 0) + 1 FROM picks)"

[[targets.store.operations.pick.steps]]
update = "bin"
for_each = "picks"
values.held = ":bin.held - :count"
'''
PICKS = [
    {"bin": (str(n), f"BIN {n}.", f"n {n}.")[n % 3], "count": n % 4 + 1}
    | ({} if n % 2 else {"note": f"Note {n}"})
    for n in range(1, LINES + 1)
]


@pytest.fixture
async def store(tmp_path, database_url):
    async with (
        set_up_either(database_url, tmp_path, SETTINGS, SCHEMA, "kim") as (*parts, _),
        open_site(*parts, "kim") as site,
    ):
        site.tables = ['"Odd: bins"', "picks"]
        yield site


async def test_every_line_is_written_with_its_own_values_and_undone(store):
    before = await store.snapshot()
    receipt = await store.carry_out("pick", {"picks": PICKS})

    bins, picks = await store.snapshot()
    counts = list(enumerate((pick["count"] for pick in PICKS), 1))
    assert bins == [(n, f"Bin {n}.", 9 - count) for n, count in counts]
    assert picks == [(n, n, count**2, "no" if n % 2 else f"Note {n}") for n, count in counts]

    await store.run(f"INSERT INTO labels VALUES ({LINES})")
    assert f"refer to row {LINES} of picks" in (await store.undo(receipt)).reason
    await store.run("DELETE FROM labels; UPDATE picks SET note = 'later' WHERE id = 1")
    assert "row 1 of picks has since changed" in (await store.undo(receipt)).reason
    await store.run("UPDATE picks SET note = 'no' WHERE id = 1")
    await store.undo(receipt)
    assert await store.snapshot() == before


async def test_a_fault_in_the_last_line_stops_them_all(store):
    approved_change = await store.approved_change("pick", {"picks": PICKS})
    await store.run(f"""
        UPDATE "Odd: bins" SET held = 8 WHERE id = {LINES};
        INSERT INTO "Odd: bins" VALUES (901, 'Twin', 9), (902, 'TWIN', 9), (903, 'Twins', 9)
    """)
    before = await store.snapshot()
    assert isinstance(await store.writer.commit(approved_change), Stale)
    for named, count, words in (
        (str(LINES), 9, f"Bin {LINES}. has too few."),
        ("twin", 1, "such as Twin (901) or TWIN (902)."),
        ("bin", 1, "Bin 4. (4) or Bin 5. (5)."),
        ("999", 1, "There is no “999”"),
        ("bin 1.", 1, "Bin 1. is named twice"),
    ):
        picks = [*PICKS[:-1], {"bin": named, "count": count}]
        assert words in (await store.preview("pick", {"picks": picks})).reason
    assert (await store.snapshot(), await store.receipts()) == (before, 0)


async def test_fifty_lines_are_previewed_in_as_many_statements_as_one(store):
    async def statements_for(lines):
        picks = [{"bin": f"bin {n + 1}.", "count": 1} for n in range(lines)]
        sent = []

        def note(_connection, _cursor, statement, *_):
            sent.append(statement)

        sa.event.listen(sa.Engine, "before_cursor_execute", note)
        try:
            assert len((await store.preview("pick", {"picks": picks})).lines) == 2 * lines
        finally:
            sa.event.remove(sa.Engine, "before_cursor_execute", note)
        return len(sent)

    assert await statements_for(50) == await statements_for(1) > 0
