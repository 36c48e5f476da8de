"""`okayed backtest`, on a real shop loaded from files."""

import json
from contextlib import chdir
from datetime import date, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from okayed.bot.cli import okayed
from tests.support.positions import simulated_goods


def run(*words):
    return CliRunner().invoke(okayed(), words, catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Its sales ended years ago."""
    goods, start = simulated_goods("seasonal", seed=2, items=25, days=250), date(2019, 1, 1)
    files = {
        "items": ["sku,name,on_hand", *(f"{g.sku},Item {g.sku},{g.on_hand}" for g in goods)],
        "prices": ["supplier,sku,unit_cost", *(f"Acme,{g.sku},2.50" for g in goods)],
        "sales": ["date,sku,quantity"]
        + [
            f"{start + timedelta(day)},{g.sku},{sold:.0f}"
            for g in goods
            for day, sold in enumerate(g.sales)
            if sold
        ],
    }
    with chdir(folder := tmp_path_factory.mktemp("backtest")):
        run("init")
        for kind, lines in files.items():
            Path("file.csv").write_text("\n".join(lines))
            assert run("shop", "import", kind, "file.csv").exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def _in_the_shop(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_it_prints_and_plots_stock_held_against_sales_served():
    result = run("backtest")

    assert "Replayed 166 days" in result.stdout
    assert "Min/max stock" in result.stdout
    with Image.open("backtest.png") as plot:
        assert plot.format == "PNG"


def test_json_is_one_value_in_which_the_policy_needs_less_stock():
    figures = json.loads(run("backtest", "--json").stdout)
    (need,) = (need for need in figures["needs"] if need["fill_rate"] == 0.95)

    assert (figures["currency"], figures["served"]) == ("GBP", pytest.approx(0.95, abs=0.01))
    assert float(need["policy"]["stock"]) < float(need["min_max"]["stock"])


def test_an_account_that_may_not_see_costs_gets_pieces():
    result = run("backtest", "--as", "shop:clerk", "--plot", "clerk.png")

    assert "in pieces" in result.stdout
    assert "GBP" not in result.stdout


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--as", "viewer"], "write TARGET:LOGIN"),
        (["--as", "erp:viewer"], "no target named 'erp'"),
        (["--as", "shop:nobody"], "could not run as shop:nobody"),
        (["--plot", "nowhere/plot.png"], "can't be written"),
        (["--plot", "okayed.toml"], "end its name in .png"),
    ],
)
def test_a_bad_option_is_explained_and_changes_no_file(options, said):
    settings = Path("okayed.toml").read_bytes()

    result = run("backtest", "--json", *options)

    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert said in result.stderr
    assert Path("okayed.toml").read_bytes() == settings


def test_a_shop_with_no_history_is_told_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("init")

    result = run("backtest")

    assert result.exit_code == 1
    assert "at least 112 days" in result.stderr
    assert not Path("backtest.png").exists()
