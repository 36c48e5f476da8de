"""Pausing a running server from the command line."""

from okayed.bot.domain.refusals import Code
from tests.support.cli import CommandLine


async def test_the_command_line_pauses_and_resumes_a_running_server(world):
    okayed = CommandLine(world.site.folder / "okayed.toml", world.site.environ)
    card = await world.order()

    await okayed("pause")
    await world.refused("bea", card, "Approve", Code.PAUSED)
    assert await world.nothing_was_written()

    await okayed("resume")
    await world.press("bea", card, "Approve")
    assert len(await world.orders()) == 1
    assert [kind for kind in await world.events() if kind in ("paused", "resumed")] == [
        "paused",
        "resumed",
    ]


async def test_a_site_that_names_no_operator_can_be_paused(tmp_path):
    okayed = CommandLine(tmp_path / "okayed.toml")
    await okayed("init")

    await okayed("pause")

    assert "All changes are paused" in await okayed("doctor")


async def test_a_shell_that_lacks_the_sites_database_url_pauses_nothing(tmp_path):
    okayed = CommandLine(tmp_path / "okayed.toml")
    okayed.config.write_text('[targets.shop]\nkind = "shop"\nurl_env = "DATABASE_URL"')

    assert "DATABASE_URL, which is not set" in await okayed.error("pause")
    assert not (tmp_path / "okayed.db").exists()
