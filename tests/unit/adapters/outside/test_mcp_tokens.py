"""Who gets in at /mcp, and the commands that decide it."""

import asyncio
import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner
from mcp.client.oauth import AuthorizationRequiredError

from okayed.adapters.outside.endpoint import REQUEST_BYTES
from okayed.bot.cli import okayed
from okayed.bot.domain.errors import OkayedError
from okayed.bot.flows.admin.audit_export import every_event
from okayed.bot.flows.assistant.mcp_tokens import revoke_token
from okayed.bot.flows.commands.link import unlink
from okayed.bot.main.bot import open_bot
from okayed.bot.settings import load_settings
from okayed.store.tables import tokens
from tests.support import shop
from tests.support.outside import Agent, agent_for, nothing_was_proposed

SHOP = '[targets.shop]\nkind = "shop"\ncurrency = "GBP"\n'


async def test_a_missing_or_wrong_token_gets_401(world):
    agent = await agent_for(world, "bea")

    for header in (
        "",
        "Bearer",
        "Bearer é",
        f"Bearer {agent.secret}x",
        f"Bearer {agent.token_id}",
        f"Basic {agent.secret}",
    ):
        answer = await agent.post(headers={"Authorization": header})
        assert answer.status == 401
        assert answer.headers["WWW-Authenticate"].startswith("Bearer")
    assert await nothing_was_proposed(world)


async def test_a_revocation_elsewhere_stops_a_connected_client_at_its_next_call(world):
    agent = await agent_for(world, "bea")

    async with agent.client() as client, open_bot(world.site) as elsewhere:
        assert not (await client.call_tool("overview", {})).is_error
        await revoke_token(elsewhere, agent.token_id)
        with pytest.raises(AuthorizationRequiredError):
            await client.call_tool("propose_purchase_order", shop.order_of(48))

    assert await nothing_was_proposed(world)


async def test_a_call_under_way_files_nothing_once_its_token_is_revoked(world):
    agent, checking = await agent_for(world, "bea"), world.writer.check

    async def revoke_meanwhile(*arguments):
        await revoke_token(world.bot, agent.token_id)
        return await checking(*arguments)

    world.writer.check = revoke_meanwhile

    assert "no longer works" in (await agent.post()).text
    assert await nothing_was_proposed(world)


async def test_expiry_unlinking_and_leaving_each_end_a_token(world):
    brief, unlinked = await agent_for(world, "bea", days=1), await agent_for(world, "bob")
    guest, removed = await agent_for(world, "mia"), await agent_for(world, "ada")

    world.clock.advance(days=1)
    await unlink(world.bot, world.chat.chat_id("bob"))
    await world.link("bob", "shop:buyer2")
    world.chat.make_guest("mia")
    await shop.remove_account(world.shop, "accountant")

    assert [(await agent.post()).status for agent in (brief, unlinked, guest)] == [401, 401, 403]
    assert "not for guests" in (await guest.post()).text
    assert (await removed.call("overview"))["unavailable"] == ["shop"]
    await removed.refused("propose_purchase_order", **shop.order_of(48))
    assert await nothing_was_proposed(world)


@pytest.mark.settings('[outside_agents]\nhosts = ["Okayed.example.com"]')
async def test_only_listed_hosts_are_served_and_no_web_page(world):
    agent = await agent_for(world, "bea")

    unlisted = await agent.post(headers={"Host": "okayed.example.com.example.net"})
    assert (unlisted.status, "outside_agents.hosts" in unlisted.text) == (421, True)
    for origin in ("https://example.net", "null", agent.url):
        assert (await agent.post(headers={"Origin": origin})).status == 403
    assert await nothing_was_proposed(world)

    for host in ("okayed.example.com", "okayed.example.com:8443"):
        assert "pending" in (await agent.post(headers={"Host": host})).text


@pytest.mark.settings("[outside_agents]\nrequests_per_minute = 3")
async def test_the_rate_limit_is_for_each_token_and_outlasts_a_restart(world):
    agent = await agent_for(world, "bea")

    answers = await asyncio.gather(*(agent.post(12 * n) for n in range(1, 6)))
    await world.restart()
    agent = replace(agent, url=world.server.url)
    later = await agent.post(120)

    assert sorted(answer.status for answer in answers) == [200, 200, 200, 429, 429]
    assert (later.status, "Retry-After" in later.headers) == (429, True)
    assert await world.states() == ["pending"] * 3
    assert (await (await agent_for(world, "bea")).post()).status == 200
    world.clock.advance(minutes=1)
    assert (await agent.post(120)).status == 200


async def test_a_request_that_is_too_large_or_broken_is_refused(world):
    agent = await agent_for(world, "bea")

    assert (await agent.post(data=io.BytesIO(b" " * (REQUEST_BYTES + 1)))).status == 413
    for body in (b"", b"{", b"\xff", b"[]", b"[" * 100_000):
        assert (await agent.post(data=body)).status == 400
    assert await nothing_was_proposed(world)


async def test_the_commands_make_list_and_revoke_a_token_whose_secret_is_kept_nowhere(world):
    def run(*arguments):
        line = ["--config", str(world.site.folder / "okayed.toml"), "token", *arguments]
        environ = {"DATABASE_URL": world.site.environ["DATABASE_URL"]}
        return asyncio.to_thread(CliRunner().invoke, okayed(), line, env=environ)

    bea = world.chat.chat_id("bea")
    stranger = await run("create", world.chat.chat_id("gus"))
    unnamed = await run("create", bea, "--name", "two\nlines")
    made = json.loads((await run("create", bea, "--name", "Planner", "--json")).stdout)
    agent = Agent(world.server.url, made["id"], made["token"])
    assert (await agent.call("overview"))["acting_as"] == ["shop:buyer"]
    mistaken = await run("revoke", agent.secret)
    assert (await run("revoke", agent.token_id)).exit_code == 0
    [listed] = json.loads((await run("list", "--json")).stdout)

    assert (stranger.exit_code, unnamed.exit_code, mistaken.exit_code) == (1, 1, 1)
    assert "okayed link" in stranger.stderr
    assert (listed["name"], listed["chat_id"], listed["state"]) == ("Planner", bea, "revoked")
    assert listed["last_used_at"]
    assert (await agent.post()).status == 401
    assert (await world.events())[-2:] == ["token created", "token revoked"]
    events = [event async for event in every_event(world.bot)]
    rows = await world.bot.store.read(lambda tx: tx.rows(tokens.select()))
    assert agent.secret not in repr((events, rows, listed, mistaken.output))
    assert await nothing_was_proposed(world)


def test_a_url_among_the_hosts_stops_the_start(tmp_path):
    config = tmp_path / "okayed.toml"
    config.write_text(f'{SHOP}[outside_agents]\nhosts = ["https://example.com"]', "utf-8")

    with pytest.raises(OkayedError, match=r"outside_agents\.hosts.*no scheme"):
        load_settings(config)


SERVE_AND_KNOCK = """
import asyncio, pathlib, sys, aiohttp
from okayed.bot.main.server import serving
from okayed.bot.main.site import Site

async def main():
    async with serving(Site.load(pathlib.Path("okayed.toml"), {"PORT": "0"})) as server:
        async with aiohttp.request("POST", f"{server.url}/mcp") as response:
            print(response.status, "mcp" in sys.modules)

asyncio.run(main())
"""


def test_a_site_without_tokens_never_loads_the_sdk(tmp_path):
    (tmp_path / "okayed.toml").write_text(SHOP, "utf-8")

    printed = subprocess.check_output([sys.executable, "-c", SERVE_AND_KNOCK], cwd=tmp_path)

    assert printed.split() == [b"401", b"False"]
