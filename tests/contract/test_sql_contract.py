"""Declared targets keep the contract: the office on SQLite, and a depot on PostgreSQL."""

from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import count

import pytest

from okayed.adapters.targets.contract import Sample, TargetContract
from okayed.adapters.targets.sql.opening import open_target
from tests.support.sql import Site, open_site, set_up_office
from tests.support.sql_depot import open_depot

SERIALS = count(100)


class Office(Site):
    blind = "staff"

    async def sample(self, operation):
        n = next(SERIALS)
        await self.run(
            f"INSERT INTO leads (id, company, email) VALUES ({n}, 'Firm {n}', 'a@firm.example');"
            f"INSERT INTO tasks (id, title) VALUES ({n}000, 'Task {n}')"
        )
        rename = partial(self.run, f"UPDATE tasks SET assignee = 'x' WHERE id = {n}000")
        move = partial(self.run, f"UPDATE leads SET email = 'b@firm.example' WHERE id = {n}")
        words = {"title": f"Title {n}", "body": "Some words."}
        return {
            "task": Sample({"title": "Sweep"}, {"title": "Sweep", "due": "2001-01-01"}),
            "finish_task": Sample({"task": f"Task {n}"}, {"task": "No such"}, rename),
            "post": Sample(words, {**words, "title": "We now cater"}),
            "convert_lead": Sample({"lead": f"Firm {n}"}, {"lead": "Tern Cycles"}, move),
            "email_template": Sample({"name": f"Name {n}", "subject": "Hello", "body": "Hi."}),
            "report": Sample({**words, "client": "larkspur"}, {**words, "client": "Nobody"}),
            "social_post": Sample({"network": "Mastodon", "text": "Hi"}),
            "newsletter": Sample({"subject": "May", "text": "News"}),
            "outreach": Sample({"lead": "Harbour", "text": "Hi"}, {"lead": "Nobody", "text": "Hi"}),
        }.get(operation)

    @asynccontextmanager
    async def revoked(self):
        """Rights on SQLite are settings, so this is a restart with others."""
        table = self.context.table
        people = {**table["people"], "manager": {"read": "*"}}
        usual = self.writer
        async with open_target(replace(self.context, table={**table, "people": people})) as opened:
            self.writer = opened.writer
            yield
        self.writer = usual


class Depot(Site):
    @property
    def blind(self):
        return self.role("ben")

    async def sample(self, operation):
        name = f"Part {next(SERIALS)}"
        await self.run(f"INSERT INTO parts (name, price, stock) VALUES ('{name}', 2.5, 9)")
        reprice = partial(self.run, f"UPDATE parts SET price = 3 WHERE name = '{name}'")
        lines = [{"part": name, "quantity": 2}, {"part": "bolt", "quantity": 1}]
        return {
            "price": Sample({"part": name, "price": "4.1"}, {"part": name, "price": "0"}, reprice),
            "note": Sample({"job": "1", "note": name}, {"job": "99", "note": name}),
            "job": Sample(
                {"area": "north", "parts": lines}, {"area": "north", "parts": lines * 2}, reprice
            ),
            "part": Sample({"name": "Rivet"}, {"name": "A name that is too long"}),
            "take": Sample({"part": name, "count": 4}, {"part": name, "count": 10}, reprice),
            "shout": Sample({"text": "Hello"}),
        }.get(operation)

    @asynccontextmanager
    async def revoked(self):
        await self.run("REVOKE boss FROM pool")
        yield
        await self.run("GRANT boss TO pool")


class TestSqlOffice(TargetContract):
    @pytest.fixture
    async def harness(self, tmp_path):
        async with open_site(*await set_up_office(tmp_path), "manager", "viewer", Office) as site:
            yield site


class TestSqlOnPostgres(TargetContract):
    @pytest.fixture
    async def harness(self, tmp_path, postgres_url):
        async with open_depot(tmp_path, postgres_url, Depot) as site:
            yield site
