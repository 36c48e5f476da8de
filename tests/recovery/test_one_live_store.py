"""Data that was moved or lost is never used or made anew, and amounts keep their currency."""

import pytest

from tests.support.cli import CommandLine

LEAVER = "slack:T:U1"


@pytest.fixture
async def okayed(tmp_path):
    okayed = CommandLine(tmp_path / "okayed.toml")
    await okayed("init")
    await okayed("link", LEAVER, "shop:clerk")
    return okayed


def set_currency(okayed, old, new):
    okayed.config.write_text(okayed.config.read_text("utf-8").replace(old, new), "utf-8")


async def import_a_price(okayed):
    file = okayed.config.with_name("rows.csv")
    for kind, rows in (
        ("items", "sku,name,on_hand\nA,Anvil,1"),
        ("prices", "supplier,sku,unit_cost\nForge,A,65"),
    ):
        file.write_text(rows)
        await okayed("shop", "import", kind, file)


async def test_moved_files_refuse_to_open_and_say_where_to_go(okayed, tmp_path, postgres_url):
    await okayed("move", f"{postgres_url}?password=hunter2")
    database = postgres_url.rpartition("@")[2]

    for command in (["unlink", LEAVER], ["backup", tmp_path / "backup"], ["pause"], ["doctor"]):
        refusal = await okayed.error(*command)
        assert f"okayed.db has moved to postgresql://{database}." in refusal
        assert "set DATABASE_URL" in refusal
    half_moved = CommandLine(okayed.config, {"DATABASE_URL": postgres_url})
    assert 'url_env = "DATABASE_URL"' in await half_moved.error("links")
    assert b"hunter2" not in (tmp_path / "okayed.db").read_bytes()

    (tmp_path / "okayed.db").unlink()
    assert "set DATABASE_URL" in await okayed.error("pause")


async def test_a_store_that_began_elsewhere_gets_no_twin_in_the_folder(tmp_path, postgres_if_asked):
    url = postgres_if_asked or "sqlite:///elsewhere.db"
    okayed = CommandLine(tmp_path / "okayed.toml", {"DATABASE_URL": url})
    await okayed("init")
    await okayed("link", LEAVER, "shop:clerk")

    for command in (["pause"], ["unlink", LEAVER], ["backup", tmp_path / "backup"]):
        assert "set DATABASE_URL" in await CommandLine(okayed.config).error(*command)

    assert not (tmp_path / "okayed.db").exists()
    assert LEAVER in await okayed("links")


@pytest.mark.parametrize("name", ["okayed.db", "shop.db"])
async def test_a_lost_file_is_not_made_anew_until_the_operator_says_so(okayed, tmp_path, name):
    (tmp_path / name).unlink()
    refusal = await okayed.error("links")
    assert "missing" in refusal
    assert "okayed restore" in refusal
    assert not (tmp_path / name).exists()

    (tmp_path / name).touch()
    assert "missing or empty" in await okayed.error("links")
    assert "missing or empty" in await okayed.error("backup", tmp_path / "backup")

    note = tmp_path / f".{name}.expected"
    assert f"delete {note}" in refusal
    note.unlink()
    await okayed("links")


async def test_lost_files_can_be_restored_where_they_were(okayed, tmp_path):
    await okayed("backup", tmp_path / "backup")
    for name in ("okayed.db", "shop.db"):
        (tmp_path / name).unlink()

    await okayed("restore", tmp_path / "backup")

    assert LEAVER in await okayed("links")


async def test_a_shops_currency_can_change_only_until_it_holds_amounts(okayed):
    set_currency(okayed, "GBP", "EUR")
    await import_a_price(okayed)

    set_currency(okayed, "EUR", "JPY")
    for command in (["links"], ["shop", "orders"]):
        assert "amounts are in EUR" in await okayed.error(*command)

    set_currency(okayed, "JPY", "EUR")
    assert "1 price, in EUR" in await okayed("doctor")


async def test_a_shop_keeps_its_currency_when_it_moves(okayed, postgres_url):
    await import_a_price(okayed)
    await okayed("move", postgres_url)
    set_currency(okayed, '"GBP"', '"JPY"\nurl_env = "DATABASE_URL"')

    moved = CommandLine(okayed.config, {"DATABASE_URL": postgres_url})
    assert "amounts are in GBP" in await moved.error("links")
