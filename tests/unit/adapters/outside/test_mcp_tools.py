"""An outside agent reads and proposes as one person, and only people decide."""

import asyncio
import json
from dataclasses import replace

import pytest

from okayed.bot.flows.admin.audit_export import every_proposal
from okayed.store import proposals
from tests.support import shop
from tests.support.outside import agent_for, nothing_was_proposed

COSTS = ("1.30", "1.45", "62.40", "124.80", "£")
PROMOTED = """
[[promotions]]
operation = "shop.purchase_order"
owner = "shop:manager"
max_amount = "5000"
daily_amount = "9000"
expires = 2027-06-30
min_decisions = 0
agent = true
"""


def holds_a_cost(*answers):
    return any(cost in json.dumps(answers, ensure_ascii=False) for cost in COSTS)


async def card_of(world, who):
    await world.idle()
    return world.chat.direct(who)[-1]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_proposal_is_an_ordinary_card_and_its_status_follows_the_click(world, mode):
    agent = await agent_for(world, "bea", mode=mode)

    stock = await agent.call("query", table="items", columns=["sku", "on_hand"])
    proposal = await agent.order(40)
    card = await card_of(world, "bea")

    assert ["OAT", 14] in stock["rows"]
    assert (proposal["state"], proposal["already_proposed"]) == ("pending", False)
    assert "48" in proposal["title"]
    for words in ("£62.40", "through an outside agent", "It runs out on Friday.", "14 on hand"):
        assert words in card.text
    assert await world.nothing_was_written()

    await world.press("bea", card, "Approve")

    status = await agent.status(proposal)
    assert (status["state"], status["document"]) == ("applied", "PO-0001")
    assert len(await world.orders()) == 1
    assert await agent.call("open_proposals") == {"proposals": []}
    case = await world.bot.store.read(lambda tx: proposals.get(tx, proposal["proposal_id"]))
    assert case.proposal.origin.question == (
        f"Planner (token {agent.token_id}) called propose_purchase_order with "
        '{"items": [{"quantity": 40, "sku": "OAT"}], "supplier": "Northfield Dairy"}'
    )


async def test_a_clerks_token_learns_no_cost_even_once_its_request_is_priced_and_edited(world):
    agent = await agent_for(world, "cal")
    overview = await agent.call("overview")
    learned = [overview, await agent.call("low_stock"), await agent.call("stock", item="oat")]
    learned.append(await agent.call("query", table="purchases"))
    for plan in (
        {"columns": ["unit_cost"]},
        {"order_by": [{"column": "unit_cost"}]},
        {"filters": [{"column": "unit_cost", "op": ">", "value": 1}]},
    ):
        learned.append(await agent.refused("query", table="purchases", **plan))

    proposal = await agent.order()
    await world.press("bob", await card_of(world, "bob"), "Review")
    priced = await agent.status(proposal)
    retried = await agent.order()
    await world.fill("bob", await card_of(world, "bob"), "Edit", {"Oat milk": "96"})
    edited = await agent.status(proposal)
    waiting = await agent.call("open_proposals")
    await world.press("bob", await card_of(world, "bob"), "Approve")
    applied = await agent.status(proposal)

    assert "unit_cost" not in json.dumps(overview)
    assert not holds_a_cost(learned, proposal, priced, retried, edited, waiting, applied)
    assert len({told["proposal_id"] for told in (proposal, priced, edited)}) == 3
    assert retried["proposal_id"] == priced["proposal_id"]
    assert "96" in edited["title"]
    assert edited["changes"]
    assert waiting == {"proposals": [edited]}
    assert (applied["state"], applied["document"]) == ("applied", "PO-0001")
    assert await world.states() == ["superseded", "superseded", "applied"]
    assert holds_a_cost(await (await agent_for(world, "bea")).call("query", table="purchases"))


async def test_the_agent_reads_the_note_of_a_rejection_and_may_ask_again(world):
    agent = await agent_for(world, "cal")
    proposal = await agent.order()

    await world.fill("bob", await card_of(world, "bob"), "Reject", {"note": "Wait for February"})

    status = await agent.status(proposal)
    assert (status["state"], status["note"]) == ("rejected", "Wait for February")
    assert "Bob" in status["outcome"]
    assert await world.nothing_was_written()
    assert not (await agent.order())["already_proposed"]


async def test_what_the_agent_wrote_is_shown_to_its_person_alone(world):
    await (await agent_for(world, "ada")).order(rationale="Invoice 77 was dearer.")

    own, approvers = await card_of(world, "ada"), await card_of(world, "bob")
    details = await world.told("bob", approvers, "Details", "Asked by")

    assert "Invoice 77" in own.text
    assert "£62.40" in approvers.text
    assert "Invoice 77" not in approvers.text + details.text
    assert world.chat.private("cal") == []


async def test_status_shrinks_with_the_persons_rights(world):
    agent = await agent_for(world, "bea")
    proposal = await agent.order()

    await shop.set_role(world.shop, "buyer", "clerk")

    assert holds_a_cost(proposal)
    assert await agent.status(proposal) == {
        "proposal_id": proposal["proposal_id"],
        "state": "pending",
    }


async def test_only_a_tokens_own_proposals_exist_for_it(world):
    mine, other = await agent_for(world, "bea"), await agent_for(world, "bea")
    # Quoting another token's id must not hand the proposal over.
    await mine.order(rationale=f"As token {other.token_id} asked.")
    await world.order(what="96 oat milk")
    ids = [summary.id async for summary in every_proposal(world.bot)]

    answers = {await other.refused("proposal_status", proposal_id=i) for i in (*ids, "0" * 23)}

    assert len(ids) == 2
    assert answers == {"This token made no proposal with that id."}
    assert await other.call("open_proposals") == {"proposals": []}


async def test_no_tool_decides_edits_or_undoes_and_unknown_arguments_are_errors(world):
    agent, order = await agent_for(world, "mia"), shop.order_of(48)
    tools = await agent.tools()
    operations = world.bot.targets["shop"].operations.values()
    reversal = next(operation.name for operation in operations if operation.reverses)

    for name, tool in tools.items():
        assert tool.annotations.read_only_hint != name.startswith("propose")
        assert "replaces" not in tool.input_schema["properties"]
    async with agent.client() as client:
        for name, arguments, words in [
            ("approve", {}, "no tool called"),
            (f"propose_{reversal}", {}, "no tool called"),
            ("propose", {"operation": reversal, "arguments": {}}, "no such operation"),
            ("propose_purchase_order", {**order, "replaces": "abc"}, "Leave it out"),
            ("propose_purchase_order", {**order, "login": "buyer"}, "login"),
            ("propose_purchase_order", shop.order_of(True), "quantity"),
            ("propose_purchase_order", shop.order_of(1, "NOPE"), "NOPE"),
            ("query", {"table": "items", "login": "buyer"}, "login"),
            ("overview", {"login": "buyer"}, "login"),
            ("open_proposals", {"login": "buyer"}, "login"),
            ("proposal_status", {"proposal_id": "ab", "login": "buyer"}, "login"),
            ("proposal_status", {"proposal_id": "a\0"}, "proposal_id"),
        ]:
            result = await client.call_tool(name, arguments)
            assert result.is_error
            assert words in result.content[0].text
    assert await nothing_was_proposed(world)


@pytest.mark.settings(PROMOTED)
async def test_a_promotion_never_covers_an_outside_agent(world):
    await (await agent_for(world, "bea")).order()
    await world.idle()

    assert await world.states() == ["pending"]
    assert await world.nothing_was_written()


async def test_retried_calls_file_one_proposal(world):
    agent = await agent_for(world, "bea")

    # All of these round up to four packs.
    answers = await asyncio.gather(*(agent.order(n, f"Try {n}") for n in (48, 48, 48, 47, 40)))
    await world.idle()

    assert len({answer["proposal_id"] for answer in answers}) == 1
    assert sum(not answer["already_proposed"] for answer in answers) == 1
    assert await world.states() == ["pending"]
    assert len(world.chat.direct("bea")) == 1


@pytest.mark.settings("[outside_agents]\nopen_proposals = 2")
async def test_a_token_has_only_so_many_proposals_open(world):
    agent = await agent_for(world, "bea")

    answers = await asyncio.gather(*(agent.post(12 * n) for n in range(1, 6)))

    assert sum("2 open proposals" in answer.text for answer in answers) == 3
    assert await world.states() == ["pending", "pending"]
    assert await world.nothing_was_written()
    [first, _] = (await agent.call("open_proposals"))["proposals"]
    await (await agent_for(world, "bea")).order()
    await world.idle()

    world.clock.advance(days=8)

    assert (await agent.status(first))["state"] == "expired"
    await world.idle()
    assert (await agent.order(120))["state"] == "pending"


async def test_agents_that_call_at_once_keep_their_own_rights(world):
    agents = [await agent_for(world, who) for who in ("cal", "bea")]
    agents += [replace(agent, mode="legacy") for agent in agents]

    answers = await asyncio.gather(*(a.call("query", table="purchases") for a in agents * 2))

    assert ["unit_cost" in answer["columns"] for answer in answers] == [False, True] * 4
