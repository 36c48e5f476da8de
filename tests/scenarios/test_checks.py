"""A check on a schedule turns rows into proposals, with one digest and no model."""

import pytest

from tests.support import shop
from tests.support.checks import check


@pytest.mark.settings(check(more='every = "1h"\ntitle = "Sold out"'))
async def test_rows_are_proposed_once_and_again_only_after_they_have_gone_and_come_back(world):
    await world.idle()
    for sku in ("OAT", "BUTTER"):
        await shop.set_stock(world.shop, sku, 0)
    await world.later(hours=1)
    await world.later(hours=1)

    [digest] = world.chat.channel("purchasing")
    assert "2 new proposals from 2 rows" in digest.text
    assert "Salted butter has sold out." in digest.text
    assert await world.nothing_was_written()

    await world.press("bea", digest, "Approve all")
    await shop.set_stock(world.shop, "OAT", 5)
    await world.later(hours=1)
    assert await world.states() == ["applied", "applied"]

    await shop.set_stock(world.shop, "OAT", 0)
    await world.later(hours=1)
    again = world.latest()
    assert "1 new proposal from 2 rows" in again.text

    await shop.set_stock(world.shop, "OAT", 5)
    await world.later(hours=1)
    assert "Withdrawn" in world.now(again).text
    assert world.now(again).buttons == ()
    assert len(world.chat.channel("purchasing")) == len(await world.orders()) == 2
    assert world.model.requests == []
