"""An invented depot on PostgreSQL, with row security, a masked column and every kind of step."""

from contextlib import asynccontextmanager

from tests.support.sql import Site, open_site, postgres_database, set_up_postgres

SCHEMA = """
CREATE ROLE team; CREATE ROLE ann IN ROLE team; CREATE ROLE ben IN ROLE team;
CREATE ROLE lead IN ROLE team; CREATE ROLE boss IN ROLE team; CREATE ROLE guest;
CREATE TYPE stage AS ENUM ('open', 'void');
CREATE TABLE parts (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name varchar(12) NOT NULL, price real,
    cost numeric(8, 2), stock integer NOT NULL CHECK (stock >= 0), counted_at timestamptz
);
CREATE TABLE jobs (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, area text NOT NULL, note text,
    stage stage NOT NULL DEFAULT 'open', follows integer REFERENCES jobs, opened timestamp
);
CREATE TABLE job_parts (
    job integer REFERENCES jobs ON DELETE CASCADE, part uuid REFERENCES parts,
    quantity smallint NOT NULL, price real NOT NULL, PRIMARY KEY (job, part)
);
CREATE VIEW open_jobs WITH (security_invoker) AS SELECT area, note FROM jobs WHERE stage = 'open';
INSERT INTO parts (name, price, cost, stock, counted_at) VALUES
    ('Bolt', 18.4, 9, 500, '2026-07-01 08:30+00'), ('Hex nut', 0.1, 0.04, 500, NULL),
    ('Wing nut', NULL, 1, 500, NULL);
INSERT INTO jobs (area, note, follows) VALUES
    ('north', 'Gate', NULL), ('north', 'Fence', 1), ('south', 'Roof', NULL), ('west', 'Well', NULL);
GRANT SELECT (id, name, price, stock, counted_at) ON parts TO team;
GRANT SELECT ON parts TO boss;
GRANT INSERT, UPDATE, DELETE ON parts TO boss;
GRANT SELECT, INSERT, UPDATE, DELETE ON jobs TO team;
GRANT SELECT, INSERT, DELETE ON job_parts TO team;
GRANT SELECT ON open_jobs TO team;
ALTER TABLE jobs ENABLE ROW LEVEL SECURITY;
CREATE POLICY north ON jobs TO ann, lead USING (area = 'north');
CREATE POLICY south ON jobs TO ben, lead USING (area = 'south');
CREATE POLICY every ON jobs TO boss USING (true);
"""

SETTINGS = """
[targets.depot]
kind = "sql"
url_env = "URL"
currency = "GBP"
tables = ["parts", "jobs", "job_parts", "open_jobs"]

[targets.depot.operations.price]
title = "change prices"
summary = "Price {part} at {price}"
arguments = { part = { row = "parts", by = "name" }, price = "decimal" }
checks = [{ that = ":price > 0", otherwise = "{part} can't be free." }]
steps = [{ update = "part", values.price = ":price", ignore = ["stock"] }]

[targets.depot.operations.note]
title = "write notes"
summary = "A note on job {job}"
arguments = { job = { row = "jobs" }, note = "text" }
steps = [{ update = "job", values.note = ":note" }]

[targets.depot.operations.job]
title = "open jobs"
summary = "A job in the {area} for {total}"
arguments.area = "text"
arguments.parts.lines = { part = { row = "parts", by = "name" }, quantity = "integer" }

[[targets.depot.operations.job.steps]]
insert = "jobs"
values.area = ":area"
at_approval.opened = ":now"

[[targets.depot.operations.job.steps]]
insert = "job_parts"
for_each = "parts"
amount = ":quantity * :part.price"
values = { job = ":jobs.id", part = ":part", quantity = ":quantity", price = ":part.price" }

[targets.depot.operations.part]
title = "add parts"
summary = "Add {name}"
arguments = { name = "text", at = { type = "datetime", optional = true } }
steps = [{ insert = "parts", values = { name = ":name", stock = 0, counted_at = ":at" } }]

[targets.depot.operations.take]
title = "take stock"
summary = "Take {count} of {part}"
arguments = { part = { row = "parts", by = "name" }, count = "integer" }

[[targets.depot.operations.take.steps]]
sql = "UPDATE parts SET stock = stock - :count WHERE id = :part -- not :this, nor ':that'"
undo = "UPDATE parts SET stock = stock + :count::int WHERE id = :part AND name != 'a:b %s'"
says = "{count} of {part} leave the shelf"

[targets.depot.operations.shout]
title = "approve notices"
summary = "A notice"
role = "team"
arguments.text = "text"
mark_only = "{text}"
"""
PEOPLE = ("ann", "ben", "lead", "boss", "guest")


@asynccontextmanager
async def open_depot(folder, url, kind=Site):
    async with postgres_database(url, "team", *PEOPLE) as database:
        await database.run(SCHEMA)
        settings = SETTINGS.replace('role = "team"', f'role = "{database.role("team")}"')
        context = await set_up_postgres(database, folder, settings, PEOPLE)
        async with open_site(database, context, "boss", "guest", kind) as site:
            yield site
