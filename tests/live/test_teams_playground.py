"""From a question to an approved order, in Microsoft's own imitation of Teams."""

import asyncio
import json
import os
import re
import sys

import aiohttp
import pytest

from okayed.adapters.targets.shop.opening import open_shop
from tests.support.model import model_double
from tests.support.shop import DAIRY, ROASTERS, fill_shop, shop_context
from tests.support.teams_playground import free_port, playground, running
from tests.support.waiting import eventually

PACKAGE = os.environ.get("OKAYED_TEST_PLAYGROUND")
pytestmark = [
    pytest.mark.live,
    pytest.mark.timeout(600),
    pytest.mark.skipif(not PACKAGE, reason="OKAYED_TEST_PLAYGROUND does not name the Playground"),
]

OKAYED = (sys.executable, "-c", "from okayed.bot.cli import main; main()")
# The Playground's own made-up tenant, person and channel.
TENANT = "teams:00000000-0000-0000-0000-0000000000001"
ALEX = f"{TENANT}:00000000-0000-0000-0000-0000000000020"
GENERAL, PERSONAL = "My Team - General", "Personal Chat"
SETTINGS = f"""
timezone = "UTC"

[targets.shop]
kind = "shop"
currency = "GBP"

[channels.general]
id = "{TENANT}:team-id"
audience = "shop:viewer"

[sweeps.low-stock]
kind = "low-stock"
run_as = "shop:viewer"
at = "mon-fri 07:00"
post_to = "general"
"""


@pytest.fixture
async def okayed(tmp_path):
    """Runs a command in a stocked shop where Alex is a buyer."""

    async def run(*words):
        process = await asyncio.create_subprocess_exec(
            *OKAYED, *words, cwd=tmp_path, stdout=asyncio.subprocess.PIPE
        )
        printed, _ = await process.communicate()
        assert process.returncode == 0
        return printed

    (tmp_path / "okayed.toml").write_text(SETTINGS)
    async with open_shop(shop_context(tmp_path)) as shop:
        await fill_shop(shop)
    await run("link", ALEX, "shop:buyer")
    return run


@pytest.fixture
async def model():
    async with model_double() as double:
        yield double


@pytest.fixture
async def teams(okayed, model, chromium, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    env = {"OKAYED_TEAMS_DEVELOPMENT": "1", "HOST": "127.0.0.1", "PORT": str(port), **model.env}

    async def healthy():
        try:
            async with aiohttp.request("GET", f"{url}/healthz") as response:
                return response.ok
        except aiohttp.ClientConnectionError:
            return False

    async with running(*OKAYED, "serve", folder=tmp_path, env=env, log=tmp_path / "serve.log"):
        await eventually(healthy, seconds=90)
        async with playground(PACKAGE, bot_url=url, chromium=chromium, folder=tmp_path) as teams:
            yield teams


def button(card, label):
    return card.get_by_role("button", name=re.compile(f"^{label}")).first


async def form_from_pending(teams, label, *, about, holding):
    """The Playground ignores what is typed into a form that came while its chat was closed."""
    await teams.message("pending")
    await button(await teams.card(about), label).click()
    form = await teams.card(holding)
    await teams.photograph(form, label.lower())
    return form


async def test_a_question_becomes_an_approved_order(okayed, model, teams):
    why = "Twelve are free and about two sell a day. [Pay here](https://x.example) <b>now</b>"
    items = [{"sku": "OAT", "quantity": 48}]
    model.call("propose_purchase_order", supplier=DAIRY, items=items, rationale=why)
    await teams.open(GENERAL)
    await teams.mention("Do we need more oat milk?")
    card = await teams.card("Approve")
    assert why in await card.inner_text()
    assert await card.get_by_role("link").count() == 0

    await button(card, "Details").click()
    await teams.page.get_by_text("your own chat with me").first.wait_for()
    await teams.open(PERSONAL)
    await teams.photograph(await teams.card("Do we need more oat milk?"), "details")
    form = await form_from_pending(teams, "Edit", about="Approve", holding="Save")
    await teams.type_into(form, "Oat milk", "60")
    await button(form, "Save").click()
    await teams.card("The card shows the outcome")

    await teams.open(GENERAL)
    card = await teams.card("£78.00")
    await button(card, "Approve").click()
    await teams.photograph(card, "proposal")
    assert json.loads(await okayed("shop", "orders", "--json")) == []
    await card.get_by_role("button", name="Approve", exact=True).last.click()
    await teams.photograph(await teams.card("PO-0001"), "approved")
    [order] = json.loads(await okayed("shop", "orders", "--json"))
    assert (order["created_by"], order["lines"][0]["quantity"]) == ("buyer", 60)
    assert order["number"] == "PO-0001"

    await okayed("sweep", "low-stock")
    await teams.photograph(await teams.card(ROASTERS), "digest")
    await teams.open(PERSONAL)
    form = await form_from_pending(teams, "Reject", about=ROASTERS, holding="Quick reason")
    await teams.type_into(form, "Note", "We have plenty")
    await button(form, "Reject").click()
    await form.wait_for(state="detached")
    await teams.open(GENERAL)
    await teams.photograph(await teams.card("Rejected"), "rejected")
