"""A restore goes back in time, and must not let anything be done twice or by someone who left."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from okayed.bot.domain.clock import utc_now
from okayed.bot.domain.refusals import Code
from okayed.bot.main.site import Site
from okayed.store import inbox
from tests.support.cli import CommandLine
from tests.support.waiting import eventually
from tests.support.world import open_world

MAY_BE_DONE = "may already have been carried out"
PAYMENTS = """
from pathlib import Path

from okayed.adapters.targets.python.api import Change, Summary, System

PAID = Path(__file__).with_name("paid.txt")
system = System("the till", role=lambda login: "cashier")


@system.change("refund sales")
class Refund(Change):
    "Refund a sale."

    sale: int

    def allowed(self, login):
        return True

    def preview(self):
        return Summary(f"Refund sale {self.sale}", "it is refunded.")

    def commit(self, approved):
        with PAID.open("a") as file:
            file.write(f"{self.sale};")

    def preview_undo(self, done):
        return Summary("Charge it again", "it is charged.")

    def undo(self, approved, done):
        PAID.write_text("")
"""


def command_line(world):
    return CommandLine(world.site.folder / "okayed.toml", world.site.environ)


def new_machine(world, name="new"):
    """The command line of a folder that has the same settings and no data."""
    (folder := world.site.folder / name).mkdir()
    shutil.copy(world.site.folder / "okayed.toml", folder)
    return CommandLine(folder / "okayed.toml")


async def restore(world, backup, *, resume=False):
    """Lose the world's machine, and serve from the backup on another."""
    await world.stop()
    okayed = new_machine(world)
    await okayed("restore", backup)
    if resume:
        await okayed("resume", "--links-checked")
    world.site = Site.load(okayed.config, world.site.environ, world.clock)
    await world.start()
    await world.idle()
    return okayed


async def numbers(okayed):
    return [order["number"] for order in await okayed.json("shop", "orders", "--json")]


@pytest.fixture
async def world(tmp_path):
    async with open_world(tmp_path, now=utc_now()) as opened:
        yield opened


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup"


async def test_someone_who_left_since_the_backup_can_do_nothing_after_a_restore(world, backup):
    okayed, leaver = command_line(world), world.chat.chat_id("bob")
    card = await world.order()
    await okayed("token", "create", leaver, "--name", "laptop")
    await okayed("backup", backup)
    await okayed("unlink", leaver)

    okayed = await restore(world, backup)

    await world.refused("bob", card, "Approve", Code.PAUSED)
    assert [token["state"] for token in await okayed.json("token", "list", "--json")] == ["revoked"]
    assert "restored" in await world.events()
    assert "lacks what followed that backup" in await okayed("audit", "verify")
    refusal = await okayed.run("resume")
    assert refusal.exit_code == 1
    for words in (leaver, "shop:buyer2", "people who have left", "--links-checked"):
        assert words in refusal.output
    await world.say("mia", "pause")
    assert "Still paused" in (await world.ask("mia", "resume")).text
    await world.refused("bob", card, "Approve", Code.PAUSED)
    assert await numbers(okayed) == []

    await okayed("unlink", leaver)
    await okayed("resume", "--links-checked")
    await world.press("bea", card, "Approve")
    assert len(await numbers(okayed)) == 1
    await world.say("mia", "pause")
    assert "Resumed" in (await world.ask("mia", "resume")).text


async def test_a_refund_paid_since_the_backup_says_so_even_once_expired(tmp_path, backup):
    (tmp_path / "till.py").write_text(PAYMENTS)
    settings = f'[targets.till]\nkind = "python"\nsource = "{tmp_path / "till.py"}"'
    async with open_world(tmp_path, tables=settings, now=utc_now()) as world:
        await world.link("bea", "till:bea")
        world.model.call("propose_refund", sale=7, rationale="It was broken.")
        card = await world.ask("bea", "Refund sale 7", channel=None)
        await command_line(world)("backup", backup)
        await world.press("bea", card, "Approve")

        await restore(world, backup, resume=True)

        assert MAY_BE_DONE in world.now(card).text
        await world.later(days=8)
        assert "Expired" in world.now(card).text
        assert MAY_BE_DONE in world.now(card).text
        assert (tmp_path / "paid.txt").read_text() == "7;"


async def test_approve_all_leaves_out_restored_cards_even_by_its_old_button(world, backup):
    await world.sweep()
    digest = world.latest()
    await command_line(world)("backup", backup)

    okayed = await restore(world, backup, resume=True)

    assert MAY_BE_DONE in world.now(digest).text
    assert not any("Approve all" in label for label in world.now(digest).buttons)
    await world.told("bea", digest, "Approve all", "left out")
    assert await numbers(okayed) == []


async def test_the_warning_passes_to_the_card_that_replaces_a_restored_one(world, backup):
    card = await world.order("cal", channel=None)
    await command_line(world)("backup", backup)
    await restore(world, backup, resume=True)
    assert MAY_BE_DONE in world.now(card).text

    await world.press("bea", await world.ask("bea", "pending", channel=None), "Review")

    assert await world.states() == ["superseded", "pending"]
    assert MAY_BE_DONE in world.now(card).text


async def test_a_write_under_way_at_the_backup_is_not_sent_again(world, backup):
    card = await world.order()
    world.writer.commits_pass.clear()
    await world.chat.click("bea", card, "Approve")
    await eventually(lambda: world.writer.commits)
    await command_line(world)("backup", backup)

    okayed = await restore(world, backup, resume=True)
    await world.later(minutes=5)

    assert "Outcome unknown" in world.now(card).text
    assert await numbers(okayed) == []


async def test_a_click_that_was_queued_at_the_backup_is_not_replayed(world, backup):
    card = await world.order()
    world.writer.checks_pass.clear()
    await world.chat.click("bea", card, "Approve")
    await eventually(lambda: world.bot.store.read(inbox.backlog))
    await command_line(world)("backup", backup)
    world.clock.advance(minutes=5)

    okayed = await restore(world, backup, resume=True)

    assert await world.states() == ["pending"]
    assert await numbers(okayed) == []


async def test_no_number_is_issued_twice_however_often_a_backup_is_restored(world, backup):
    await world.carry_out("bea", "order 48 oat milk")
    await command_line(world)("backup", backup)
    await world.carry_out("bea", "order 10 flour")
    issued = await numbers(command_line(world))

    for _ in range(2):
        okayed = await restore(world, backup, resume=True)
        await world.carry_out("bea", "order 10 flour")
        issued += set(await numbers(okayed)) - {"PO-0001"}

    assert len(set(issued)) == 4
    await world.carry_out("bea", f"submit {issued[-1]}")
    assert re.search(r"GR-\d{6}0001", (await world.carry_out("bea", f"receive {issued[-1]}")).text)


async def test_a_link_code_from_before_the_backup_is_void(world, backup):
    await command_line(world)("shop", "user", "code", "buyer")
    await command_line(world)("backup", backup)

    okayed = await restore(world, backup)

    with closing(sqlite3.connect(okayed.config.with_name("shop.db"))) as shop:
        assert shop.execute("SELECT * FROM link_codes").fetchall() == []


async def test_data_restored_by_other_means_is_made_safe_in_place(tmp_path, postgres_if_asked):
    async with open_world(tmp_path, url=postgres_if_asked, now=utc_now()) as world:
        okayed, card = command_line(world), await world.order()
        await okayed("token", "create", world.chat.chat_id("bob"), "--name", "laptop")
        await world.stop()

        assert "Tokens revoked: 1" in await okayed("restore", "--in-place")

        await world.start()
        await world.refused("bea", card, "Approve", Code.PAUSED)
        assert MAY_BE_DONE in world.now(card).text
        assert "--links-checked" in await okayed.error("resume")
        await okayed("resume", "--links-checked")
        rival = await world.order("bob")
        await world.press("bea", card, "Approve")
        [number] = await numbers(okayed)
        assert re.fullmatch(r"PO-\d{6}0001", number)
        await world.press("bob", rival, "Approve")
        assert number in world.latest().text


async def test_restoring_in_place_needs_data_to_be_there(tmp_path, postgres_if_asked):
    okayed = CommandLine(tmp_path / "okayed.toml", {"DATABASE_URL": postgres_if_asked})
    await okayed("init")

    for _ in range(2):
        assert "There is no store" in await okayed.error("restore", "--in-place")


def empty(backup):
    (backup / "store.db").write_bytes(b"")


def cut_short(backup):
    (backup / "shop-shop.db").write_bytes((backup / "shop-shop.db").read_bytes()[:-4096])


def swapped(backup):
    shutil.copy(backup / "shop-shop.db", backup / "store.db")


def altered(backup):
    (backup / "store.db").write_bytes((backup / "store.db").read_bytes().replace(b"62.4", b"12.4"))


def not_a_database(backup):
    (backup / "shop-shop.db").write_text("Access denied\n" * 100)


@pytest.mark.parametrize("manifest", [True, False])
async def test_a_damaged_backup_is_refused_and_a_whole_one_is_not(world, backup, manifest):
    await world.carry_out("bea", "order 48 oat milk")
    await command_line(world)("backup", backup)
    if not manifest:
        (backup / "manifest.json").unlink()
    okayed = new_machine(world)

    for damage in (empty, cut_short, swapped, altered, not_a_database):
        damage(copy := shutil.copytree(backup, backup.with_name(damage.__name__)))
        assert "is damaged" in await okayed.error("restore", copy), damage
        assert list(okayed.config.parent.iterdir()) == [okayed.config]

    await okayed("restore", backup)
    assert await numbers(okayed) == ["PO-0001"]


async def test_files_from_two_backups_are_not_one_backup(world, backup, tmp_path):
    await command_line(world)("backup", backup)
    await world.carry_out("bea", "order 48 oat milk")
    await command_line(world)("backup", tmp_path / "later")
    shutil.copy(tmp_path / "later" / "shop-shop.db", backup)

    assert "manifest.json lists" in await new_machine(world).error("restore", backup)


async def test_a_restore_says_where_the_settings_and_the_backup_differ(tmp_path, backup):
    okayed = CommandLine(tmp_path / "okayed.toml")
    okayed.config.write_text('[targets.shop]\nkind = "shop"\n[targets.cafe]\nkind = "shop"')
    await okayed("links")
    await okayed("backup", backup)
    (tmp_path / "new").mkdir()
    okayed = CommandLine(tmp_path / "new" / "okayed.toml")

    okayed.config.write_text('[targets.shop]\nkind = "shop"\n[targets.bar]\nkind = "shop"')
    assert "lacks shop-bar.db. If a shop was added" in await okayed.error("restore", backup)

    okayed.config.write_text('[targets.shop]\nkind = "shop"')
    assert f"Not restored: {backup / 'shop-cafe.db'}" in await okayed("restore", backup)
