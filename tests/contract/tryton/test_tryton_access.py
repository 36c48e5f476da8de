"""Keys, linking, and a Tryton that is down, slow or cut off."""

import asyncio
from datetime import timedelta

import aiohttp
import pytest

from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable
from okayed.bot.ports.read import Schema
from tests.support.tryton import open_tryton, order_of
from tests.support.tryton_server import ON_ONE_SERVER, free_port, line_to
from tests.support.waiting import eventually
from tests.support.world import Clock

pytestmark = ON_ONE_SERVER
KEYS = "res.user.application"
BEA, MAL = "slack:T1:BEA", "slack:T1:MAL"


@pytest.fixture
async def person(office, request):
    """A Tryton user who has no key yet."""
    login, company = request.node.name, office.ids["company"]
    await office.make(
        "res.user", name=login, login=login, companies=[("add", [company])], company=company
    )
    return login


async def keys_of(office, login):
    return await office.rows(KEYS, "id key", ("user.login", "=", login))


async def test_a_person_links_by_validating_and_reading_their_key(tryton, office, person):
    async with open_tryton(tryton, keys={}) as opened:
        linker, reader = opened.target.linker, opened.target.reader(person)
        assert isinstance(await linker.prove(BEA, {"login": person}), Refusal)
        ((request, key),) = await keys_of(office, person)
        shown, proof = repr(await linker.challenge(BEA)), {"login": person, "key": key[:20]}
        assert f"starts with {key[:4]}" in shown and key[:5] not in shown
        assert (await linker.prove(BEA, proof)).reason == "Validate that key in Tryton first."
        assert (await reader.schema()).cause == Cause.UNAVAILABLE

        await office.press(KEYS, request, "validate_")
        assert await linker.prove(BEA, proof) == person
        assert isinstance(await reader.schema(), Schema)

        await linker.forget(person)
        assert await keys_of(office, person) == []
        assert (await reader.schema()).cause == Cause.UNAVAILABLE


async def test_a_key_asked_for_in_another_s_name_links_nobody(tryton, office, person):
    async with open_tryton(tryton, keys={}) as opened:
        linker = opened.target.linker
        await linker.prove(MAL, {"login": person})
        ((request, key),) = await keys_of(office, person)
        await office.press(KEYS, request, "validate_")

        for typed in (key[:4], "é" * 20, tryton.keys["clerk"], ""):
            assert isinstance(await linker.prove(MAL, {"login": person, "key": typed}), Refusal)
        assert isinstance(await opened.target.reader(person).schema(), Refusal)


async def test_a_lapsed_request_is_revoked_and_made_again(tryton, office, person):
    clock = Clock(utc_now())
    async with open_tryton(tryton, keys={}, clock=clock) as opened:
        await opened.target.linker.prove(BEA, {"login": person})
        ((request, key),) = await keys_of(office, person)
        await office.press(KEYS, request, "validate_")
        clock.set(utc_now() + timedelta(hours=2))

        answer = await opened.target.linker.prove(BEA, {"login": person, "key": key})

    ((_, fresh),) = await keys_of(office, person)
    assert isinstance(answer, Refusal) and fresh != key


async def test_okayed_s_key_opens_nothing_else_in_tryton(tryton):
    headers = {"Authorization": f"Bearer {tryton.keys['manager']}"}
    async with (
        aiohttp.ClientSession(headers=headers) as session,
        session.get(f"{tryton.url}/erp/rest/model/party.party") as reply,
    ):
        assert reply.status == 401


@pytest.mark.parametrize("owner", [None, "manager"])
async def test_a_revoked_key_or_another_s_writes_nothing(tryton, harness, office, owner):
    goods = await office.goods()
    approved_change = await harness.approved_change("purchase_order", order_of(goods), "buyer")

    async with open_tryton(tryton, keys={"buyer": tryton.keys.get(owner, "revoked")}) as opened:
        refusal, (_, finding) = (
            await opened.writer.commit(approved_change),
            await opened.target.diagnose(),
        )

    assert (refusal.cause, finding.level) == (Cause.UNAVAILABLE, "error")
    assert await office.purchases(goods) == []


@pytest.mark.parametrize("fault", ["url", "database"])
async def test_a_tryton_that_is_not_there_is_known_to_be_unwritten(tryton, harness, office, fault):
    goods = await office.goods()
    approved_change = await harness.approved_change("purchase_order", order_of(goods))
    wrong = {"url": f"http://127.0.0.1:{free_port()}", "database": "other"}

    async with open_tryton(tryton, **{fault: wrong[fault]}) as opened:
        assert (await opened.writer.commit(approved_change)).cause == Cause.UNAVAILABLE
        assert [finding.level for finding in await opened.target.diagnose()] == ["error"]
        with pytest.raises(TargetUnreachable):
            await opened.target.reader("viewer").schema()

    assert await office.purchases(goods) == []


async def test_a_lost_reply_is_settled_by_resending(tryton, harness, office):
    goods = await office.goods()
    approved_change = await harness.approved_change("purchase_order", order_of(goods))

    async with line_to(tryton.url) as line, open_tryton(tryton, url=line.url) as opened:
        line.lose_replies = 1
        with pytest.raises(TargetUnreachable):
            await opened.writer.commit(approved_change)
        receipt = await opened.writer.commit(approved_change)

    assert receipt.record == approved_change.record
    assert await office.purchases(goods) == [("draft", "120.00")]


async def test_a_slow_write_that_lands_after_a_crash_and_resend_adds_nothing(
    tryton, harness, office
):
    goods = await office.goods()
    approved_change = await harness.approved_change("purchase_order", order_of(goods))

    async with line_to(tryton.url) as line:
        line.writes_pass.clear()
        async with open_tryton(tryton, url=line.url) as crashed:
            attempt = asyncio.create_task(crashed.writer.commit(approved_change))
            await eventually(lambda: len(line.calls) == 2)
            attempt.cancel()
            await asyncio.wait([attempt])
        await harness.writer.commit(approved_change)
        line.writes_pass.set()
        await eventually(lambda: line.writes_done)

    assert await office.purchases(goods) == [("draft", "120.00")]


async def test_doctor_is_content_with_a_sound_set_up(tryton):
    async with open_tryton(tryton, currency="GBP") as opened:
        assert {finding.level for finding in await opened.target.diagnose()} == {"ok"}


async def test_keys_are_never_sent_across_a_network_unencrypted(tryton):
    with pytest.raises(OkayedError, match="url: must start with https://"):
        async with open_tryton(tryton, url="http://tryton.example"):
            pass


async def test_an_empty_key_variable_is_named(tryton):
    with pytest.raises(OkayedError, match="key_env names viewer, which holds no key"):
        async with open_tryton(tryton, keys={"viewer": ""}):
            pass
