"""The agent and a channel, in front of a PostgreSQL database with row security."""

from tests.support.sql_depot import SETTINGS
from tests.support.world import open_world


async def test_an_answer_is_kept_from_a_channel_and_an_order_is_written_as_its_approver(
    depot, tmp_path
):
    environ = depot.context.environ
    async with open_world(tmp_path, tables=SETTINGS, environ=environ) as world:
        config = tmp_path / "okayed.toml"
        audience = f'audience = ["shop:viewer", "depot:{depot.role("ben")}"]'
        config.write_text(config.read_text().replace('audience = "shop:viewer"', audience))
        await world.restart()
        await world.link("bea", f"depot:{depot.role('ann')}")
        await world.link("mia", f"depot:{depot.role('boss')}")

        for table, column, words, public in (
            ("parts", "name", "We keep bolts.", True),
            ("jobs", "note", "A gate and a fence.", False),
        ):
            world.model.call("query", target="depot", table=table, columns=[column])
            world.model.say(words)
            shown = await world.say("bea", f"Which {table} are there?")
            assert any(words in message.text for message in shown)
            assert any(words in m.text for m in world.chat.channel("purchasing")) == public

        lines = [{"part": "bolt", "quantity": 3}]
        world.model.call("propose_job", area="north", parts=lines, rationale="As asked.")
        await world.say("bea", "Open a job with three bolts")
        assert not any("£55.20" in m.text for m in world.chat.channel("purchasing"))
        waiting = await world.ask("mia", "pending", channel=None)
        assert "A job in the north for £55.20" in waiting.text
        await world.press("mia", waiting, "Approve")

    assert await depot.rows("SELECT quantity FROM job_parts") == [(3,)]
    assert await depot.rows("SELECT login FROM okayed_receipts") == [(depot.role("boss"),)]
