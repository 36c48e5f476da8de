"""A new operation is one more file in the shop's folder of operations."""

import subprocess
import sys
from pathlib import Path

RESERVING = """
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import NAMES
from okayed.adapters.targets.shop.tables import stock
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.domain.operations import Arguments, Effect, Operation, Preview
from okayed.bot.domain.proposals import Document


class Item(Arguments):
    sku: str


class Hold(Arguments):
    hold: str


def _accept(desk, given, title, sku, pieces, undoes=()):
    def write():
        change = stock.update().values(reserved=stock.c.reserved + pieces)
        desk.tx.connection.execute(change.where(stock.c.sku == sku))
        return Document(f"H1-{sku}", "hold")

    sources = desk.sources(NAMES)
    return Accepted(Preview(title, "it is so.", given.model_dump(), sources, undoes=undoes), write)


def accept_hold(desk, item):
    return _accept(desk, item, f"Hold one {item.sku}", item.sku, 1)


def accept_release(desk, named):
    sku = named.hold.removeprefix("H1-")
    return _accept(desk, named, f"Release one {sku}", sku, -1, (named.hold,))


OFFERINGS = (
    Offering(
        Operation("hold", 1, "hold stock", "Put one aside.", Item, Effect.POSTED, "release"),
        accept_hold,
        BUYER,
    ),
    Offering(
        Operation("release", 1, "release stock", "", Hold, Effect.POSTED, None, reverses=True),
        accept_release,
        BUYER,
        cancels="H1-",
    ),
)
"""

STORY = """
import asyncio
import sys
from pathlib import Path

import sqlalchemy as sa
from okayed.adapters.targets.shop import operations

folder = Path(sys.argv[1])
operations.__path__.append(str(folder / "more"))

from tests.support.model import tool
from tests.support.shop import select
from tests.support.world import open_world


async def story():
    async with open_world(folder) as world:
        reserved = sa.text("SELECT reserved FROM stock WHERE sku = 'OAT'")
        world.model.reply(tool("propose", {"operation": "hold", "arguments": {"sku": "OAT"}}))
        card = await world.ask("bea", "Put an oat milk aside")
        await world.told("ada", card, "Approve", "You can't hold stock")
        print(await select(world.shop, reserved))
        await world.press("bea", card, "Approve")
        print(await select(world.shop, reserved))
        await world.carry_out("bea", "undo H1-OAT")
        print(await select(world.shop, reserved))


asyncio.run(story())
"""


def test_one_file_gives_a_shop_operation_its_tool_card_right_receipt_and_undo(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "reserving.py").write_text(RESERVING, "utf-8")

    # In a process of its own, since the folder is read once.
    done = subprocess.run(
        [sys.executable, "-c", STORY, tmp_path],
        cwd=Path(__file__).parents[5],
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.stdout.split() == ["[(2,)]", "[(3,)]", "[(2,)]"], done.stderr
