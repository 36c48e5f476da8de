"""The settings file changes under a running bot, and what it says is what is enforced."""

import asyncio
import itertools

import pytest

from okayed.adapters.targets.shop.accounts import remove_account
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.refusals import Code
from okayed.bot.flows.admin.audit_export import every_event
from okayed.bot.flows.jobs.sweeps import run_sweep
from okayed.bot.gate import decide
from okayed.bot.gate.claim import stopped
from okayed.bot.main.bot import open_bot
from okayed.bot.main.doctor import diagnose
from okayed.bot.main.server import serving
from okayed.bot.main.site import Site
from okayed.store import case_queries
from tests.conftest import SURFACES
from tests.support.waiting import eventually

RULE = '\n[[rules]]\noperation = "shop.purchase_order"\n'
TWO_SIGNATURES = f"{RULE}approvals = 2\n"
PROMOTION = """
[[promotions]]
operation = "shop.purchase_order"
owner = "shop:manager"
max_amount = "5000"
daily_amount = "9000"
expires = 2027-06-30
min_decisions = 0
"""
# Hours ahead of the loop's own time, so that only a test's look finds that the file has settled.
_hours = itertools.count(1)


def config(world):
    return world.site.folder / "okayed.toml"


def add(world, text):
    config(world).write_text(config(world).read_text() + text)


def change(world, old, new):
    assert old in config(world).read_text()
    config(world).write_text(config(world).read_text().replace(old, new))


async def notice(*servers):
    """Have each server see the file as it is now, and return the time at which they did."""
    now = asyncio.get_running_loop().time() + 3600 * next(_hours)
    for server in servers:
        await server.watcher.look(now)
    return now


async def settle(world, *others):
    servers = (world.server, *others)
    now = await notice(*servers)
    await asyncio.gather(*(server.watcher.look(now + 2) for server in servers))
    await world.idle()


async def audited(world, kind):
    return [event["data"] async for event in every_event(world.bot) if event["kind"] == kind]


def heard(world, who, words):
    return [shown.text for shown in world.chat.direct(who) if words in shown.text]


@pytest.mark.parametrize("setting", SURFACES)
async def test_a_rule_added_while_serving_binds_an_open_card(world):
    card = await world.order()

    add(world, TWO_SIGNATURES)
    await settle(world)

    assert "2 approvals" in world.now(card).text
    assert heard(world, "bob", "You are one of those who can decide this")
    await world.told("bea", card, "Approve", "It still needs 1 more approval")
    assert await world.nothing_was_written()
    await world.press("bob", card, "Approve")
    assert len(await world.orders()) == 1


@pytest.mark.settings(TWO_SIGNATURES)
@pytest.mark.parametrize("setting", SURFACES)
async def test_a_change_is_audited_and_told_to_the_operators_old_and_new(world):
    change(world, "approvals = 2", "approvals = 3")
    change(world, 'operators = ["shop:manager"]', 'operators = ["shop:accountant"]')
    await settle(world)

    rule = 'rules = {{ operation = "shop.purchase_order", approvals = {} }}'.format
    assert await audited(world, "settings changed") == [
        {
            "added": ['operators = ["shop:accountant"]', rule(3)],
            "removed": ['operators = ["shop:manager"]', rule(2)],
        }
    ]
    for operator in ("mia", "ada"):
        [news] = heard(world, operator, "The settings have changed")
        came, went = news.split("No longer in force")
        assert rule(3) in came
        assert rule(2) in went
    assert world.chat.direct("bea") == []


async def test_a_new_comment_is_no_change(world):
    add(world, "\n# Ask Mia before changing this file.\n")
    await settle(world)

    await world.carry_out("bea", "order 48 oat milk")

    assert len(await world.orders()) == 1
    assert await audited(world, "settings changed") == []
    assert world.chat.direct("mia") == []


async def test_nobody_approves_until_the_file_has_stood_for_two_seconds(world):
    card, watcher = await world.order(), world.server.watcher

    add(world, f"{RULE}approvals = 1\n")
    first = await notice(world.server)
    await watcher.look(first + 1.5)
    add(world, "self_approval = false\n")
    await watcher.look(first + 1.75)
    await watcher.look(first + 3.5)

    await world.refused(
        "bea", card, "Approve", Code.SETTINGS_NOT_IN_FORCE, saying="My settings are being changed"
    )
    await watcher.look(first + 3.75)
    await world.refused("bea", card, "Approve", Code.OWN_REQUEST)
    assert await world.nothing_was_written()
    assert len(await audited(world, "settings changed")) == 1


async def test_approvals_stop_before_the_watcher_has_seen_the_change(world):
    add(world, TWO_SIGNATURES)

    refusal = await world.bot.store.read(lambda tx: stopped(world.bot.gate, tx))

    assert "My settings are being changed" in refusal.reason


async def test_a_click_checked_under_the_old_settings_is_judged_again(world):
    await world.order()
    gate = world.bot.gate
    checked, go_on = asyncio.Event(), asyncio.Event()

    async def change_slowly(unit, **how):
        checked.set()
        await go_on.wait()
        return await gate.change(unit, **how)

    class SlowGate:
        """The real gate, with a store that is slow to take the claim."""

        change = staticmethod(change_slowly)

        def __getattr__(self, name):
            return getattr(gate, name)

    [(_, case)] = await gate.store.read(case_queries.unsettled)
    bea = Person(world.chat.chat_id("bea"), "Bea", (Account("shop", "buyer"),))
    click = asyncio.create_task(decide.approve(SlowGate(), bea, case.ref))
    await checked.wait()
    change(world, "[targets.shop]", "shadow = true\n[targets.shop]")
    await settle(world)
    go_on.set()

    assert (await click).status.shadow
    assert await world.nothing_was_written()


@pytest.mark.parametrize(
    ("old", "new", "clicker_hears", "operator_hears"),
    [
        ("[targets.shop]", "[targets.shop", "has a mistake", "at line"),
        ("# more", f"{RULE}aprovals = 2", "has a mistake", "rules[0].aprovals"),
        ("# more", TWO_SIGNATURES.replace("order", "ordr"), "has a mistake", "purchase_ordr"),
        ("# more", f'{RULE}approvers = "shop:mnaager"', "has a mistake", "mnaager"),
        ("Europe/London", "Europe/Paris", "needs a restart", "timezone"),
        ('"GBP"', '"EUR"', "needs a restart", "targets.shop"),
        ("# more", '[outside_agents]\nhosts = "a.example"', "needs a restart", "agents.hosts"),
    ],
    ids=["syntax", "key", "operation", "approver", "timezone", "target", "hosts"],
)
@pytest.mark.parametrize("setting", ["slack-http"])
@pytest.mark.settings("# more")
async def test_a_file_that_cannot_be_obeyed_stops_approvals_until_it_is_put_back(
    world, old, new, clicker_hears, operator_hears
):
    card, good, before = await world.order(), config(world).read_text(), world.bot.settings

    change(world, old, new)
    change(world, "operators =", "expire_days = 1\noperators =")
    await settle(world)
    await settle(world)

    await world.refused("bea", card, "Approve", Code.SETTINGS_NOT_IN_FORCE, saying=clicker_hears)
    assert await world.nothing_was_written()
    assert world.bot.settings is before
    [news] = heard(world, "mia", "Approvals have stopped")
    assert operator_hears in news
    assert len(await audited(world, "settings refused")) == 1
    config(world).write_text(good)
    await settle(world)
    assert heard(world, "mia", "in force again")
    await world.press("bea", card, "Approve")
    assert len(await world.orders()) == 1


@pytest.mark.settings(f'{RULE}approvers = ["shop:manager", "shop:buyer2"]')
async def test_saving_the_same_settings_works_after_a_named_approver_has_left(world):
    card = await world.order()
    await remove_account(world.shop, "buyer2")

    add(world, "\n")
    await settle(world)

    await world.press("mia", card, "Approve")
    assert len(await world.orders()) == 1


@pytest.mark.settings(PROMOTION)
async def test_a_missing_file_stops_clicks_and_promotions(world):
    card = await world.order(what="20 salted butter")

    config(world).unlink()
    await settle(world)
    await world.sweep()

    await world.refused(
        "bea", card, "Approve", Code.SETTINGS_NOT_IN_FORCE, saying="my settings file is missing"
    )
    assert set(await world.states()) == {"pending"}
    assert await world.nothing_was_written()


@pytest.mark.settings(TWO_SIGNATURES)
async def test_a_loosened_rule_completes_nothing_and_a_click_finishes_the_card(world):
    card = await world.order()
    await world.press("bea", card, "Approve")

    change(world, TWO_SIGNATURES, "")
    await settle(world)
    await world.later(days=1)

    assert await world.nothing_was_written()
    assert "1 more approval" not in world.now(card).text
    assert "one more press of Approve" in world.now(card).text
    await world.press("bea", card, "Approve")
    assert len(await world.orders()) == 1


@pytest.mark.parametrize(
    "before",
    [f'{RULE}approvers = "shop:manager"\n', PROMOTION.replace('"5000"', '"1"')],
    ids=["promotion added", "cap raised"],
)
async def test_a_promotion_does_not_take_what_was_proposed_before_it_applied(world, before):
    plain = config(world).read_text()
    add(world, before)
    await settle(world)
    await world.stop()
    # With no server running, these wait for the first look that could promote them.
    async with open_bot(Site.load(config(world), world.site.environ, world.clock)) as bot:
        await run_sweep(bot, "low-stock")

    config(world).write_text(plain + PROMOTION)
    await world.restart()
    await world.idle()

    assert await world.states() == ["pending", "pending"]
    assert await world.nothing_was_written()


async def test_a_promotion_added_while_serving_takes_the_next_sweep(world):
    add(world, PROMOTION)
    await settle(world)

    await world.sweep()

    assert "applied" in await world.states()


async def test_a_change_spares_the_cards_that_it_does_not_touch(world):
    await world.order()

    add(world, f'{TWO_SIGNATURES}above = "5000"\n')
    await settle(world)

    assert "rules changed" not in await world.events()


async def test_a_new_channel_and_its_sweep_take_effect(world):
    add(
        world,
        f'[channels.general]\nid = "{world.chat.channel_id("general")}"\naudience = "shop:viewer"\n'
        '[sweeps.daily]\nkind = "low-stock"\nrun_as = "shop:viewer"\n'
        'at = "daily 07:00"\npost_to = "general"\n',
    )
    await settle(world)

    await world.later(hours=22)

    assert "Approve" in " ".join(world.latest("general").buttons)


async def test_a_sweep_that_is_taken_out_while_it_runs_posts_nothing(world):
    world.writer.checks_pass.clear()
    running = asyncio.create_task(run_sweep(world.bot, "low-stock"))
    await asyncio.sleep(0)  # It has read its settings.

    change(world, "[sweeps.low-stock]", "[sweeps.renamed]")
    await settle(world)
    world.writer.checks_pass.set()
    await running
    await world.idle()

    assert await world.states() == ["pending", "pending"]
    assert world.chat.channel("purchasing") == []


async def test_a_change_made_while_stopped_is_audited_and_redraws_cards(world):
    card = await world.order()
    await world.stop()

    add(world, TWO_SIGNATURES)
    await world.restart()
    await world.restart()
    await world.idle()

    assert len(await audited(world, "settings changed")) == 1
    assert len(heard(world, "mia", "approvals = 2")) == 1
    assert "2 approvals" in world.now(card).text


async def test_several_processes_report_each_change_once(world):
    card = await world.order()
    async with serving(world.site) as other:
        add(world, "[[rules]]\n")
        await settle(world, other)
        change(world, "[[rules]]\n", TWO_SIGNATURES)
        await settle(world, other)

        assert other.bot.settings.rules == world.bot.settings.rules != ()
        kinds = [kind for kind in await world.events() if kind.startswith(("settings", "rules"))]
        assert kinds == ["settings refused", "settings changed", "rules changed"]
        assert len(world.chat.direct("mia")) == 3  # The two reports, and the card to decide.
        assert "2 approvals" in world.now(card).text


async def test_a_process_that_is_last_to_change_redraws_what_it_drew_meanwhile(world):
    card = await world.order()
    environ = {"PORT": "0", "DATABASE_URL": world.site.environ["DATABASE_URL"]}

    add(world, TWO_SIGNATURES)
    await notice(world.server)
    # The other process has no chat platform, so this one draws the card, under the old rules.
    async with serving(Site.load(config(world), environ, world.clock)):
        await world.idle()
    assert "2 approvals" not in world.now(card).text
    await settle(world)

    assert "2 approvals" in world.now(card).text


async def test_a_process_whose_copy_of_the_file_is_out_of_date_approves_nothing(world):
    card = await world.order()
    newer = config(world).with_name("newer.toml")
    newer.write_text(config(world).read_text() + TWO_SIGNATURES)

    environ = {"PORT": "0", "DATABASE_URL": world.site.environ["DATABASE_URL"]}
    async with serving(Site.load(newer, environ, world.clock)):
        pass

    await world.refused(
        "bea", card, "Approve", Code.SETTINGS_NOT_IN_FORCE, saying="has put other settings in force"
    )
    assert await world.nothing_was_written()
    add(world, TWO_SIGNATURES)
    await settle(world)
    await world.told("bea", card, "Approve", "It still needs 1 more approval")


async def test_doctor_says_whether_the_file_is_in_force(world):
    async def verdict():
        site = Site.load(config(world), world.site.environ, world.clock)
        [finding] = [f for f in await diagnose(site) if f.subject == "settings in force"]
        return f"{finding.level}: {finding.text}"

    assert (await verdict()).startswith("ok")
    add(world, TWO_SIGNATURES)
    await notice(world.server)
    assert await verdict() == "warning: The change to rules is not in force yet."
    await settle(world)
    assert (await verdict()).startswith("ok")
    elsewhere = config(world).rename(config(world).with_name("copy.toml"))
    await settle(world)
    elsewhere.rename(config(world))
    await notice(world.server)
    assert (await verdict()).startswith("warning: A server last refused its settings file")
    change(world, "Europe/London", "Europe/Paris")
    await settle(world)
    assert (await verdict()).startswith("error: The change to timezone is not in force")


async def test_a_served_file_is_followed_with_nobody_prompting(world):
    add(world, TWO_SIGNATURES)

    await eventually(lambda: heard(world, "mia", "The settings have changed"))

    assert len(world.bot.gate.rulebook.rules) == 1
