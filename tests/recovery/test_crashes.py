"""The real process, killed, stopped and multiplied."""

import asyncio
import resource
import signal
import sys
from contextlib import suppress
from datetime import timedelta

import aiohttp
import pytest

from okayed.bot.flows.jobs.sweeps import last_run_key, run_sweep
from okayed.bot.gate.verify import verify
from okayed.bot.main.server import serving
from okayed.store import case_queries, key_values, sending
from tests.support import shop
from tests.support.checks import check
from tests.support.processes import SCRIPTS, deployment, faulty
from tests.support.slack_surface import NotAcknowledged
from tests.support.waiting import eventually

OAT_MILK = {"supplier": shop.DAIRY, "items": [{"sku": "OAT", "quantity": 48}], "rationale": "Low."}


@pytest.fixture
async def site(tmp_path, postgres_if_asked):
    async with deployment(tmp_path, postgres_if_asked) as deployed:
        yield deployed


async def card_for(site, text):
    before = len(site.chat.channel("purchasing"))
    await site.chat.say("bea", text, channel="purchasing")
    await site.quiet()
    return site.chat.channel("purchasing")[before]


def reads(site, card):
    return next(shown for shown in site.chat.channel("purchasing") if shown.id == card.id)


@pytest.mark.timeout(400)
async def test_a_kill_after_any_commit_from_click_to_card_leaves_one_order(site):
    # The click is stored, claimed, committed, recorded and finished, and its card is sent.
    steps = range(1, 7)
    victim = await site.serve(faulty("die-after", 1))
    for step in steps:
        await site.chat.connect(victim.url)
        card = await card_for(site, f"order {step} flour")
        victim.signal(signal.SIGUSR1)
        await eventually(lambda victim=victim: "armed" in victim.log)

        with suppress(NotAcknowledged):
            await site.chat.click("bea", card, "Approve")
        assert await victim.ended() == -signal.SIGKILL
        victim = await site.serve(faulty("die-after", step + 1))

        await eventually(lambda card=card, step=step: f"PO-000{step}" in reads(site, card).text)
        await site.chat.connect(victim.url)
        await site.chat.click("bob", card, "Approve")
        late = f"already approved by Bea (buyer): PO-000{step}"
        await eventually(lambda late=late: any(late in s.text for s in site.chat.private("bob")))
        await site.quiet()
        assert reads(site, card).buttons == ()

    orders = await shop.list_orders(site.shop)
    assert [order["lines"][0]["quantity"] for order in orders] == list(steps)
    assert await shop.count_receipts(site.shop) == len(steps)
    assert (await verify(site.bot.gate)).problems == []


async def test_a_kill_after_any_commit_of_a_check_leaves_one_digest_and_no_doubled_proposal(
    tmp_path, postgres_if_asked
):
    # The run is claimed, and filed with its digest, which is then leased and recorded as sent.
    steps = range(1, 5)
    checks = "".join(check(name=f"check-{n}", more='at = "daily 00:00"') for n in steps)
    async with deployment(tmp_path, postgres_if_asked, checks) as site:
        await shop.set_stock(site.shop, "OAT", 0)

        async def last_ran(step, *, days_ago):
            at = (site.bot.gate.clock() - timedelta(days=days_ago)).isoformat()
            key = last_run_key(f"check-{step}")
            await site.bot.store.write(lambda tx: key_values.put(tx, key, at))

        for step in steps:
            await last_ran(step, days_ago=0)
        for step in steps:
            await last_ran(step, days_ago=3)
            victim = site.start(faulty("die-in-run", step))
            assert await victim.ended() == -signal.SIGKILL

            async with serving(site.site) as server:
                await site.quiet()
                assert (await run_sweep(server.bot, f"check-{step}")).proposals == []

            assert len(site.chat.channel("purchasing")) == step
            assert await site.bot.store.read(case_queries.in_hand_by_state) == {"pending": step}
        assert (await verify(site.bot.gate)).problems == []


async def test_a_message_acknowledged_before_a_crash_is_answered_once(site):
    first = await site.serve()
    await site.chat.connect(first.url)
    held = site.model.hold()
    site.model.otherwise = lambda _: [
        {"type": "tool_use", "id": "t", "name": "propose_purchase_order", "input": OAT_MILK}
    ]
    await site.chat.say("bea", "More oat milk", channel="purchasing")
    await held.arrived.wait()
    await eventually(
        lambda: site.bot.store.read(
            lambda tx: site.chat.channel("purchasing") and not sending.backlog(tx)[0]
        )
    )

    await first.kill()
    await site.chat.connect((await site.serve()).url)
    await site.chat.resend()
    await site.quiet()

    [card] = site.chat.channel("purchasing")
    assert "£62.40" in card.text
    assert len(site.model.requests) == 2


async def test_stopping_finishes_the_work_in_flight(site):
    process = await site.serve()
    await site.chat.connect(process.url)
    held = site.model.hold()
    site.model.call("propose_purchase_order", **OAT_MILK)
    await site.chat.say("bea", "More oat milk, said the secret sentence", channel="purchasing")
    await held.arrived.wait()

    process.signal(signal.SIGTERM)
    await eventually(lambda: "finishing the work" in process.log)
    held.release()

    assert await process.ended() == 0
    assert "£62.40" in site.chat.channel("purchasing")[0].text
    for private in ("secret sentence", "62.40", "xoxb", "test-model-key"):
        assert private not in process.log


async def test_processes_share_the_work_and_do_each_piece_once(site):
    processes = await asyncio.gather(*(site.serve(OKAYED_LEASE_SECONDS="3") for _ in range(3)))
    await site.chat.connect(*(process.url for process in processes))
    held = site.model.hold()
    site.model.call("propose_purchase_order", **OAT_MILK)
    await site.chat.say("bea", "More oat milk", channel="purchasing")
    await asyncio.gather(site.chat.resend(), site.chat.resend(), held.arrived.wait())
    await asyncio.sleep(4)  # Longer than the lease, which its holder must therefore renew.
    held.release()
    await site.quiet()
    [card] = site.chat.channel("purchasing")

    await asyncio.gather(*(site.chat.click(who, card, "Approve") for who in ["bea", "bob"] * 10))
    await site.quiet()

    assert len(site.model.requests) == 1
    assert len(await shop.list_orders(site.shop)) == 1
    assert "PO-0001" in reads(site, card).text


async def test_the_procfile_serves_health_and_keeps_metrics_private(site, pytestconfig):
    procfile = pytestconfig.rootpath / "Procfile"
    # Every interface, as a host needs, is more than a test should listen on.
    assert procfile.read_text().startswith("web: HOST=0.0.0.0 ")
    (site.site.folder / "Procfile").write_text(procfile.read_text().replace("0.0.0.0", "127.0.0.1"))

    runner = await site.serve([SCRIPTS / "honcho", "start"], PORT="0", OKAYED_METRICS_TOKEN="key")

    async with aiohttp.ClientSession(runner.url) as http:
        assert (await http.get("/healthz")).status == 200
        assert (await http.get("/metrics")).status == 401
        metrics = await http.get("/metrics", headers={"Authorization": "Bearer key"})
        assert "okayed_proposals_pending 0.0" in await metrics.text()
    runner.popen.terminate()
    await runner.ended()


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process, as only Linux can")
async def test_a_full_disk_is_named_and_loses_nothing_acknowledged(tmp_path):
    async with deployment(tmp_path) as site:
        process = await site.serve()
        await site.chat.connect(process.url)
        card = await card_for(site, "order 48 oat milk")
        # Writes past this offset fail, as on a disk with no room. Only the log is smaller.
        room = resource.RLIM_INFINITY
        resource.prlimit(process.popen.pid, resource.RLIMIT_FSIZE, (64 * 1024, room))

        with pytest.raises(NotAcknowledged):
            await site.chat.say("bea", "order 10 flour", channel="purchasing")

        await eventually(lambda: "Check the free space on its disk" in process.log)
        resource.prlimit(process.popen.pid, resource.RLIMIT_FSIZE, (room, room))
        await site.chat.resend()
        await site.chat.click("bea", card, "Approve")
        await site.quiet()
        assert len(site.chat.channel("purchasing")) == 2
        assert len(await shop.list_orders(site.shop)) == 1
        assert (await verify(site.bot.gate)).problems == []


async def test_a_lost_reply_is_logged_without_its_order(tmp_path):
    async with deployment(tmp_path) as site:
        process = await site.serve(faulty("lose-replies", 1))
        await site.chat.connect(process.url)

        await site.chat.click("bea", await card_for(site, "order 48 oat milk"), "Approve")

        await eventually(lambda: "commit got no answer" in process.log)
        assert "oat" not in process.log.lower()
