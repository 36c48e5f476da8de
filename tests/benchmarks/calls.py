"""The size of each model call for a usual question and order, with 40 operations on offer.

The model is scripted, so this measures what okayed sends, not how a model behaves.
"""

import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path

from okayed.adapters.targets.shop.operations.offered import OPERATIONS
from tests.benchmarks.measuring import row
from tests.support.model import tokens
from tests.support.shop import DAIRY
from tests.support.world import open_world


async def _requests(folder):
    async with open_world(folder) as world:
        world.model.call(
            "query",
            table="sales",
            group_by=["sku"],
            aggregates=[{"function": "sum", "column": "quantity"}],
        )
        world.model.say("Coffee beans sell best.")
        await world.say("bea", "What sells best?")
        question = len(world.model.requests)
        world.model.call("stock", item="oat milk")
        items = [{"sku": "OAT", "quantity": 48}]
        world.model.call("propose_purchase_order", supplier=DAIRY, items=items, rationale="Low.")
        assert "£62.40" in (await world.ask("bob", "Order more oat milk, please")).text
    return world.model.requests[:question], world.model.requests[question:]


def measure(_data):
    usual = OPERATIONS["goods_receipt"]
    more = [f"record_kind_{n}" for n in range(40 - sum(o.on_request for o in OPERATIONS.values()))]
    OPERATIONS.update({name: replace(usual, name=name) for name in more})
    try:
        with tempfile.TemporaryDirectory() as folder:
            question, order = asyncio.run(_requests(Path(folder)))
    finally:
        for name in more:
            del OPERATIONS[name]
    prefixes = {str((request["system"], request["tools"])) for request in question + order}
    return [
        row("Model calls for a question", len(question), None, "calls", "at most 2"),
        row("Model calls for an order", len(order), None, "calls", "at most 3"),
        row(
            "The largest call, estimated",
            max(map(tokens, question + order)),
            None,
            "tokens",
            "under 4,000",
        ),
        row("Different prefixes among them", len(prefixes), None, "", "1"),
    ]
