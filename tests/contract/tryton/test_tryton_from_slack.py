"""The whole path, from a Slack message to an audited draft in a real Tryton."""

import json

import pytest

from okayed.bot.domain.clock import utc_now
from tests.support.tryton import PURCHASE
from tests.support.tryton_server import ON_ONE_SERVER, line_to
from tests.support.waiting import eventually
from tests.support.world import open_world

pytestmark = ON_ONE_SERVER
PAGE = 10
SETTINGS = """
[targets.erp]
kind = "tryton"
url = "{url}"
database = "erp"
page_size = {page}
key_env = {{ viewer = "TRYTON_VIEWER_KEY" }}

[sweeps.erp-stock]
kind = "low-stock"
run_as = "erp:viewer"
post_to = "purchasing"
"""


@pytest.fixture
async def line(tryton):
    async with line_to(tryton.url) as opened:
        yield opened


@pytest.fixture
async def bot(tryton, line, tmp_path):
    environ = {"OKAYED_SECRET_KEY": "k" * 32, "TRYTON_VIEWER_KEY": tryton.keys["viewer"]}
    tables = SETTINGS.format(url=line.url, page=PAGE)
    async with open_world(tmp_path, tables=tables, environ=environ, now=utc_now()) as world:
        yield world


async def link(bot, office, who, login):
    await bot.fill(who, await bot.ask(who, "link", channel=None), "Link Tryton", {"login": login})
    form = await eventually(lambda: [s for s in bot.chat.private(who) if "The key" in s.inputs])
    asked = ("user.login", "=", login), ("state", "=", "requested")
    ((request, key),) = await office.rows("res.user.application", "id key", *asked)
    await office.press("res.user.application", request, "validate_")
    await bot.answer_to(who, bot.chat.submit(who, form[-1], {"key": key}), holding="You are linked")


async def test_a_slack_message_becomes_an_audited_draft_and_is_undone(bot, line, office, tryton):
    goods = await office.goods()
    await link(bot, office, "tess", "buyer")
    message = f"order 40 {goods.sku}"

    card = await bot.ask("tess", message, channel=None)
    assert "as 4 × Box at £30.00 = £120.00" in card.text
    assert await office.purchases(goods) == []

    line.lose_replies = 1
    await bot.press("tess", card, "Approve")
    bot.clock.advance(seconds=5)
    await bot.idle()

    ((serial, state),) = await office.rows(PURCHASE, "id state", ("party", "=", goods.party))
    number = f"TP-{serial}"
    ((writer, record),) = await office.receipts(number)
    assert (state, writer) == ("draft", tryton.users["buyer"])
    assert json.loads(record)["question"] == message
    assert any(number in shown.text for shown in bot.chat.direct("tess"))
    assert message in (await bot.ask("tess", f"why {number.lower()}", channel=None)).text

    await bot.press("tess", await bot.ask("tess", f"undo {number}", channel=None), "Approve")
    assert await office.purchases(goods) == [("cancelled", "120.00")]


async def test_a_sweep_s_requests_grow_by_pages_and_not_by_items(bot, line, office):
    low = await office.goods()
    for ago in (1, 9, 17, 25):
        await office.sell(low, 8, ago=ago)

    async def requests():
        line.calls.clear()
        await bot.sweep("erp-stock")
        return len(line.calls)

    await requests()
    proposed, before = await bot.states(), await requests()
    for _ in range(PAGE):
        await office.goods()

    assert await requests() == before + 1
    assert proposed and await bot.states() == proposed
