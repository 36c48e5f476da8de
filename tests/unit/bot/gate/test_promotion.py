"""The conditions on a standing approval. Each test shows one of them holding a proposal back."""

import pytest

from okayed.bot.gate import promote
from tests.support import shop

RULE = '[[rules]]\noperation = "shop.purchase_order"\napprovals = 1'


def promotion(*, most="5000", daily="9000", expires="2027-06-30", more="min_decisions = 0"):
    return pytest.mark.settings(
        f'[[promotions]]\noperation = "shop.purchase_order"\nowner = "shop:manager"\n'
        f'max_amount = "{most}"\ndaily_amount = "{daily}"\nexpires = {expires}\n{more}'
    )


async def ask_agent(world, who, sku="OAT"):
    items = [{"sku": sku, "quantity": 48}]
    world.model.call(
        "propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="100% sure"
    )
    await world.say(who, "Order more, please")


@pytest.mark.parametrize(
    "_",
    [
        pytest.param("off by default"),
        pytest.param("over the cap", marks=promotion(most="5")),
        pytest.param("expired", marks=promotion(expires="2027-01-05")),
        pytest.param("no record", marks=promotion(more="")),
        pytest.param(
            "a rule",
            marks=promotion(more=f"min_decisions = 0\n{RULE}"),
        ),
    ],
)
async def test_a_sweeps_proposals_wait_for_people(world, _):
    await world.sweep()
    world.clock.advance(days=2)
    await world.idle()

    assert await world.states() == ["pending", "pending"]
    assert await world.nothing_was_written()


@promotion()
async def test_an_owner_who_has_lost_the_right_approves_nothing(world):
    await shop.set_role(world.shop, "manager", "viewer")

    await world.sweep()

    assert await world.nothing_was_written()


@promotion()
async def test_the_agent_is_not_covered_unless_the_settings_say_so(world):
    await ask_agent(world, "bea")

    assert await world.nothing_was_written()


@promotion(most="100", daily="100", more="min_decisions = 0\nagent = true")
async def test_the_agent_runs_on_the_askers_rights_within_the_daily_cap(world):
    await ask_agent(world, "ada")
    assert await world.nothing_was_written()

    await ask_agent(world, "bea")
    await ask_agent(world, "bea", "BUTTER")
    world.clock.advance(days=1)
    await ask_agent(world, "bob", "BUTTER")

    assert await world.states() == ["pending", "applied", "pending", "applied"]
    assert [order["created_by"] for order in await world.orders()] == ["buyer", "buyer2"]


@promotion(more="min_decisions = 2")
async def test_the_record_is_of_peoples_latest_unedited_approvals(world):
    async def state():
        standing = await world.bot.store.read(
            lambda tx: promote.promotion_status(world.bot.gate, tx, "shop.purchase_order")
        )
        return standing.promotion

    await world.fill("bea", await world.order(what="5 flour"), "Edit", {"flour": "6"})
    await world.press("bea", world.latest(), "Approve")
    await world.carry_out("bea", "order 7 flour")
    assert await state() == "waiting"
    await world.carry_out("bea", "order 8 flour")
    assert await state() == "active"
    await world.fill("bob", await world.order(what="9 flour"), "Reject", {})
    assert await state() == "waiting"


@promotion(more="min_decisions = 0\nagent = true")
async def test_what_a_person_has_just_rejected_is_not_promoted(world):
    await world.fill("mia", await world.order(), "Reject", {"reason": "Too many"})

    await ask_agent(world, "bea")

    assert await world.nothing_was_written()
