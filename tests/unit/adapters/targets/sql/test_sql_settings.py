"""Mistakes stop the start and say where they are. An outage does not."""

import socket

import pytest
from click.testing import CliRunner

from okayed.adapters.targets.sql.opening import open_target
from okayed.bot.cli import okayed
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Cause, TargetUnreachable
from tests.support.sql import context_for, office_text, set_up_office
from tests.support.sql_depot import SETTINGS


async def complaint(context):
    with pytest.raises(OkayedError) as raised:
        async with open_target(context):
            pass
    return str(raised.value)


async def test_a_mistake_names_its_key_and_its_table_or_column(tmp_path):
    await set_up_office(tmp_path)
    task, lead = "operations.task", "operations.convert_lead"
    for right, wrong, key, words in (
        ('["tasks",', '["taks",', "tables.taks", "no table or view 'taks'. Is it tasks?"),
        ('["tasks",', '["okayed_receipts",', "tables.okayed_receipts", "cannot be offered"),
        ('"clients", "leads"', '"leads"', f"{lead}.steps[0].insert", "not list 'clients'"),
        (
            '{ title = ":title", as',
            '{ titel = ":title", as',
            f"{task}.steps[0].values.titel",
            "tasks has no column 'titel'",
        ),
        ('{ title = ":title", as', "{ as", f"{task}.steps[0].values", "tasks.title needs a value"),
        ('due = ":due"', 'due = ":deu"', f"{task}.steps[0].values.due", "'deu'"),
        ('due = ":due"', 'due = ":today"', f"{task}.steps[0].values.due", "Use at_approval"),
        (
            "\"'done'\"",
            '"done"',
            "operations.finish_task.steps[0].values.status",
            "no such column: done",
        ),
        (":due IS NULL OR", ":due IS NULL OR OR", f"{task}.checks[0].that", "syntax error"),
        ("task “{title}”", "task {tilte}", f"{task}.summary", "'tilte'"),
        (
            ":lead.email",
            ":lead.mail",
            f"{lead}.steps[0].values.email",
            "leads has no column 'mail'",
        ),
        ('update = "lead"', 'update = "leads"', f"{lead}.steps[1].update", "Is it lead?"),
        ('by = "title"', 'by = "name"', "operations.finish_task.arguments.task.by", "tasks has no"),
        ('default = "normal"', 'default = "soon"', f"{task}.arguments.priority.default", "'low'"),
        ('type = "date"', 'type = "date", min = 1', f"{task}.arguments.due", "min does not go"),
        ('insert = "tasks"', 'inserts = "tasks"', f"{task}.steps[0].inserts", "not a known key"),
        ('may = ["task"', 'may = ["tasks"', "people.staff.may", "no operation 'tasks'"),
        ('"company", "status"]', '"firm"]', "people.staff.read", "leads has no column 'firm'"),
        ('office.db"', 'ofice.db"', "url", "there is no database at"),
    ):
        settings = office_text("okayed.toml")
        assert right in settings
        said = await complaint(context_for(tmp_path, settings.replace(right, wrong, 1)))
        assert said.startswith(f"targets.office.{key}: ") and words in said, said
    assert not (tmp_path / "ofice.db").exists()


async def test_postgres_checks_declared_sql_without_any_right_to_it(depot, tmp_path):
    for right, wrong, words in (
        ("stock = stock -", "stock = stok -", 'take.steps[0].sql: column "stok" does not exist'),
        (":price > 0", ":price > :part", "price.checks[0].that: operator does not exist"),
        ("UPDATE parts SET stock = stock -", "COMMIT; --", "take.steps[0].sql: write one"),
        ('role = "team"', "", "shout.role is required"),
        (":price > 0", "EXISTS (SELECT FROM okayed_receipts)", "not list 'okayed_receipts'"),
    ):
        context = context_for(tmp_path, SETTINGS.replace(right, wrong), depot.context.environ)
        assert words in await complaint(context)


async def test_a_database_that_is_down_does_not_stop_the_start(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgres://okayed:hunter2@127.0.0.1:{closed.getsockname()[1]}/depot"
        async with open_target(context_for(tmp_path, SETTINGS, {"URL": url})) as opened:
            assert "undo_price" in opened.target.operations
            with pytest.raises(TargetUnreachable):
                await opened.target.reader("boss").schema()
            (finding,) = await opened.target.diagnose()
    assert finding.level == "error" and "hunter2" not in finding.text


async def test_the_settings_are_checked_when_the_database_first_answers(depot, tmp_path):
    await depot.run("ALTER ROLE pool NOLOGIN; ALTER TABLE parts RENAME price TO charge")
    async with open_target(depot.context) as opened:
        reader = opened.target.reader(depot.allowed)
        await depot.run("ALTER ROLE pool LOGIN")
        refusal = await reader.schema()
        assert refusal.cause is Cause.UNAVAILABLE and "no column 'price'" in refusal.reason
        await depot.run("ALTER TABLE parts RENAME charge TO price")
        assert len((await reader.schema()).tables) == 4


def test_setup_sql_prints_and_connects_to_nothing(tmp_path):
    config = tmp_path / "okayed.toml"
    config.write_text(SETTINGS, "utf-8")
    command = ["setup", "sql", "--config", str(config), "--role", 'Ann "A" Lee']

    printed = CliRunner().invoke(okayed(), command, env={"URL": "postgres://bot:hunter2@db/x"})
    nameless = CliRunner().invoke(okayed(), command, env={"URL": "postgres://db/x"})

    assert 'GRANT "Ann ""A"" Lee" TO "bot";' in printed.stdout and "hunter2" not in printed.stdout
    assert nameless.exit_code == 1 and "URL must name okayed's login" in nameless.stderr
