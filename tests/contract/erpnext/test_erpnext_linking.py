"""A login is proven by OAuth or an API key, and stops working when ERPNext says so."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from okayed.adapters.targets.erpnext.opening import open_target, set_up
from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.read import Schema
from tests.support.erpnext import BUYER, CLERK, MANAGER, ErpHarness

BEA, EVE = "slack:T1:BEA", "slack:T1:EVE"
TOKEN = "OAuth Bearer Token"


class Browser:
    """A bot with OAuth on and no keys, and someone signed in to ERPNext."""

    cookie = ""
    """Whom the browser remembers, if not whoever is signed in."""

    def __init__(self, erp, settings):
        self.erp, self.settings, self.ahead = erp, settings, timedelta()

    @asynccontextmanager
    async def bot(self):
        context = replace(self.erp.context(**self.settings), clock=lambda: utc_now() + self.ahead)
        async with open_target(context) as opened:
            app = web.Application()
            app.add_routes(context.routes)
            async with TestServer(app) as self.server:
                yield ErpHarness(opened, self.erp)

    async def sign_in(self, chat_id, login, **changed):
        """Allow access in ERPNext, and return the status and text of okayed's page."""
        link = (await self.linker.challenge(chat_id)).instructions.parts[-1].url
        allow = URL(link.replace(".authorize?", ".approve?"), encoded=True)
        headers = {"Authorization": f"token {self.erp.keys[login]}"}
        headers["Cookie"] = f"user_id={quote(self.cookie or login)}"
        async with self.erp.http.get(allow, headers=headers, allow_redirects=False) as reply:
            assert reply.status == 302, await reply.text()
            back = URL(reply.headers["Location"]).update_query(changed)
        async with self.erp.http.get(self.server.make_url(back.path_qs)) as page:
            return page.status, await page.text()

    async def code(self, chat_id, login):
        return re.search(r"code is (\S+)", (await self.sign_in(chat_id, login))[1])[1]

    async def link(self, chat_id, login):
        return await self.linker.prove(chat_id, {"code": await self.code(chat_id, login)})

    def token(self, login):
        return json.loads(self.erp.vault.values[f"login/{login}"])["secret"]


@pytest.fixture
async def browser(erp):
    settings = {"public_url": "http://127.0.0.1:9", "key_env": {}}
    said = " ".join(await set_up(erp.context(**settings), erp.admin_key))
    browser = Browser(erp, settings | {"oauth_client": re.search('client = "(.+)"', said)[1]})
    async with browser.bot() as browser.harness:
        browser.linker = browser.harness.target.linker
        yield browser


async def test_oauth_links_only_the_chat_identity_that_began_it(erp, browser):
    code = await browser.code(BEA, BUYER)
    await browser.linker.challenge(EVE)

    stolen = await browser.linker.prove(EVE, {"code": code})
    mistyped = await browser.linker.prove(BEA, {"code": "0000-0000-000é"})
    assert isinstance(stolen, Refusal) and isinstance(mistyped, Refusal)
    assert f"login/{BUYER}" not in erp.vault.values

    await browser.linker.challenge(BEA)
    assert await browser.linker.prove(BEA, {"code": code.lower()}) == BUYER
    assert isinstance(await browser.linker.prove(BEA, {"code": code}), Refusal)
    assert isinstance(await browser.harness.target.reader(BUYER).schema(), Schema)


@pytest.mark.parametrize("site", ["double"])
async def test_oauth_links_whoever_signed_in_and_not_whom_the_browser_remembers(erp, browser):
    browser.cookie = MANAGER

    assert await browser.link(BEA, CLERK) == CLERK
    assert await erp.find(TOKEN, user=MANAGER) == []


@pytest.mark.parametrize("site", ["double"])
async def test_no_oauth_client_is_installed_where_no_script_can_guard_it(erp):
    context = erp.context(public_url="http://127.0.0.1:9", server_script=False)

    with pytest.raises(OkayedError, match="OAuth needs server_script = true"):
        await set_up(context, erp.admin_key)

    assert await erp.find("OAuth Client") == []


async def test_a_wrong_state_or_a_late_code_links_nothing(browser):
    assert (await browser.sign_in(BEA, BUYER, state="0" * 64 + ".x"))[0] == 400
    code = await browser.code(BEA, BUYER)
    browser.ahead = timedelta(minutes=16)

    assert isinstance(await browser.linker.prove(BEA, {"code": code}), Refusal)


async def test_two_processes_renew_an_expired_token_and_leave_one_pair(erp, browser):
    before = await erp.find(TOKEN, user=MANAGER, status="Active")
    await browser.link(BEA, MANAGER)
    approved_change = await browser.harness.approved_change(
        "purchase_order", browser.harness.ordering()
    )
    await erp.change(TOKEN, browser.token(MANAGER), expiration_time="2020-01-01 00:00:00")

    async with browser.bot() as other:
        receipts = await asyncio.gather(
            *(bot.writer.commit(approved_change) for bot in (browser.harness, other) * 2)
        )

    assert {receipt.document.state for receipt in receipts} == {"draft"}
    assert len(await erp.documents()) == 1
    active = await erp.find(TOKEN, user=MANAGER, status="Active")
    assert [row["name"] for row in active if row not in before] == [browser.token(MANAGER)]


async def test_a_withdrawn_token_asks_for_a_new_link_and_settles_nothing(erp, browser):
    await browser.link(BEA, MANAGER)
    harness = browser.harness
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    await erp.change(TOKEN, browser.token(MANAGER), status="Revoked")

    refusal = await harness.writer.commit(approved_change)

    assert refusal.cause is Cause.UNAVAILABLE and "`link`" in refusal.reason
    assert await erp.documents() == []


async def test_a_disabled_person_is_refused_although_their_token_works(erp, browser):
    await browser.link(BEA, MANAGER)
    harness = browser.harness
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    await erp.disable(MANAGER)
    operation = harness.target.operations["purchase_order"]

    checked = await harness.writer.check(MANAGER, operation, approved_change.proposal.preview)

    assert checked == Refusal(f"The ERPNext account {MANAGER} is disabled.", Cause.FORBIDDEN)
    assert (await harness.writer.commit(approved_change)).reason == checked.reason
    assert await erp.documents() == []


async def test_unlinking_revokes_the_token(erp, browser):
    await browser.link(BEA, BUYER)
    token = browser.token(BUYER)

    await browser.linker.forget(BUYER)

    assert (await erp.get(TOKEN, token))["status"] == "Revoked"
    assert isinstance(await browser.harness.target.reader(BUYER).schema(), Refusal)


async def test_an_api_key_proves_its_own_login(erp):
    target = (await erp.open(key_env={})).target

    for wrong in ("", "abc", "a:b", "a:b\r\nX: y", erp.keys[BUYER] + "0"):
        assert isinstance(await target.linker.prove(BEA, {"key": wrong}), Refusal)
    assert erp.vault.values == {}
    assert await target.linker.prove(BEA, {"key": f" {erp.keys[BUYER]} "}) == BUYER
    assert isinstance(await target.reader(BUYER).schema(), Schema)


async def test_a_key_in_the_settings_must_be_that_logins(erp):
    target = (await erp.open(key_env={CLERK: "KEY_manager"})).target

    assert "someone else's" in (await target.reader(CLERK).schema()).reason


@pytest.mark.parametrize("site", ["double"])
@pytest.mark.parametrize(
    ("changed", "complaint"),
    [
        ({"url": "http://erp.example.com"}, "url: must start with https://"),
        ({"key_env": {CLERK: "UNSET"}}, "names UNSET"),
        ({"oauth_client": "abc"}, "needs public_url"),
    ],
)
async def test_bad_settings_name_their_cure(erp, changed, complaint):
    with pytest.raises(OkayedError, match=complaint):
        await erp.open(**changed)
