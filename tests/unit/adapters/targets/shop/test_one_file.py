"""A new buying operation is one file in the feature, and one in each target that offers it."""

import subprocess
import sys
from pathlib import Path

IN_THE_FEATURE = """
from okayed.bot.buying.model.declarations import OperationCommand, reversal
from okayed.bot.domain.operations import Arguments, Effect, Operation, Preview


class Item(Arguments):
    sku: str


class Hold(Arguments):
    hold: str


HOLD = Operation("hold", 1, "hold stock", "Put one aside.", Item, Effect.POSTED, "release")
RELEASE = reversal("release", "release stock", Hold)
COMMANDS = (OperationCommand(HOLD, "set aside (.+)", "set aside SKU", "Propose holding one"),)


def hold_preview(sku, sources):
    return Preview(f"Hold one {sku}", "one is reserved.", {"sku": sku}, sources)


def release_preview(hold, sources):
    return Preview(f"Release {hold}", "it can be sold.", {"hold": hold}, sources, undoes=(hold,))
"""

IN_THE_SHOP = """
from functools import partial

from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import NAMES
from okayed.adapters.targets.shop.tables import stock
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.operations import reserving
from okayed.bot.domain.proposals import Document


def _reserve(desk, sku, pieces):
    change = stock.update().values(reserved=stock.c.reserved + pieces)
    desk.tx.connection.execute(change.where(stock.c.sku == sku))
    return Document(f"H1-{sku}", "hold")


def accept_hold(desk, item):
    preview = reserving.hold_preview(item.sku, desk.sources(NAMES))
    return Accepted(preview, partial(_reserve, desk, item.sku, 1))


def accept_release(desk, named):
    preview = reserving.release_preview(named.hold, desk.sources(NAMES))
    return Accepted(preview, partial(_reserve, desk, named.hold.removeprefix("H1-"), -1))


OFFERINGS = (
    Offering(reserving.HOLD, accept_hold, BUYER),
    Offering(reserving.RELEASE, accept_release, BUYER, cancels="H1-"),
)
"""

STORY = """
import asyncio
import sys
from pathlib import Path

import sqlalchemy as sa
from okayed.adapters.targets.shop import operations as in_the_shop
from okayed.bot.buying.model import operations as in_the_feature

folder = Path(sys.argv[1])
in_the_feature.__path__.append(str(folder / "feature"))
in_the_shop.__path__.append(str(folder / "shop_operations"))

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
        assert "set aside SKU" in (await world.ask("bea", "help", channel=None)).text
        await world.carry_out("bea", "set aside OAT")
        print(await select(world.shop, reserved))


asyncio.run(story())
"""


def test_two_files_give_an_operation_its_tool_command_card_right_receipt_and_undo(tmp_path):
    for folder, source in (("feature", IN_THE_FEATURE), ("shop_operations", IN_THE_SHOP)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "reserving.py").write_text(source, "utf-8")

    # In a process of its own, since the folders are read once.
    done = subprocess.run(
        [sys.executable, "-c", STORY, tmp_path],
        cwd=Path(__file__).parents[5],
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.stdout.split() == ["[(2,)]", "[(3,)]", "[(2,)]", "[(3,)]"], done.stderr
