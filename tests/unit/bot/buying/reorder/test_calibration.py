"""Fitting the policy to a shop, and the replay that does it."""

import importlib.util
import sys

import numpy as np
import pytest

from okayed.bot.buying.reorder.assessment import Calibration, StoredSupply, assess, calibrate
from okayed.bot.buying.reorder.backtest import backtest
from okayed.bot.buying.reorder.forecast import forecast
from okayed.bot.buying.reorder.history import SalesHistory
from okayed.bot.buying.reorder.order_levels import sample
from okayed.bot.buying.reorder.replay import ReplayItems, replay_min_max
from tests.benchmarks.reorder_policy import policy
from tests.benchmarks.simulated_shops import simulate
from tests.support.positions import Goods, assessed, offer, ordered, position, simulated_goods


def fitted(kind, fill_rate=0.95):
    return calibrate(position(*simulated_goods(kind, seed=5)), StoredSupply(), fill_rate=fill_rate)


def test_a_higher_fill_rate_buys_more_safety_stock_and_the_replay_delivers_it():
    shop = position(*simulated_goods("promotions", seed=5))

    modest, keen = (backtest(shop, StoredSupply(), fill_rate=rate) for rate in (0.9, 0.97))

    assert modest.calibration.safety < keen.calibration.safety
    assert (modest.served, keen.served) == pytest.approx((0.9, 0.97), abs=0.005)


def test_the_policy_adapts_to_the_kind_of_shop():
    steady, promotions, seasonal = map(fitted, ("steady", "promotions", "seasonal"))

    assert promotions.safety > 3 * steady.safety
    assert seasonal.agility > 0.7 > 0.4 > promotions.agility


def test_a_fill_rate_is_quoted_only_as_a_replay_measured_it():
    def notes(calibration):
        return " ".join(assessed(Goods(), calibration=calibration).notes)

    assert notes(Calibration()) == ""
    assert "served 95% of" in notes(fitted("promotions"))
    assert "served 91.2% of" in (short := notes(Calibration(measured_fill_rate=0.912)))
    assert "short of the 95% asked for" in short


@pytest.mark.parametrize(
    "goods",
    [[], [Goods(sales=[2] * 364)], [Goods(sales=[0] * 300)], simulated_goods("steady", 1, days=90)],
)
def test_a_short_or_tiny_history_falls_back_on_defaults_that_follow_the_fill_rate(goods):
    low, usual, high = (
        calibrate(position(*goods), StoredSupply(), fill_rate=rate) for rate in (0.5, 0.95, 0.995)
    )

    assert usual == Calibration()
    assert 0 < low.safety < usual.safety < high.safety


def test_items_that_tie_up_more_money_come_in_shorter_batches():
    shop = position(
        Goods("DEAR", offers=[offer(cost="90")]), Goods("CHEAP", offers=[offer(cost="0.1")])
    )

    quantities = ordered(assess(shop, StoredSupply(), Calibration(turnover=5)))

    assert quantities["CHEAP"] > 3 * quantities["DEAR"]


def test_a_replayed_forecast_never_sees_the_future():
    sold, _ = simulate("wholesale", 4, items=50)
    sold[:10, :100] = 0
    sold[10:20, 130:] = 0
    empty = (sold == 0) & (np.arange(sold.shape[1]) % 5 == 0) & (sold.cumsum(axis=1) > 0)
    ends = np.array([60, 110, 180, 300])

    together = forecast(SalesHistory(sold, empty), 0.5, ends)

    for review, end in enumerate(ends):
        then = forecast(SalesHistory(sold[:, :end], empty[:, :end]), 0.5).at(0)
        for name, figures in vars(then).items():
            assert vars(together.at(review))[name] == pytest.approx(figures, abs=1e-6), name


def test_the_replay_matches_a_case_worked_on_paper():
    # Min 7 and max 21 at 1 a day: 15 are ordered when 6 are left, and come on the 7th morning.
    shop = ReplayItems(SalesHistory(np.ones((1, 84 + 150))), *np.array([[7.0], [2.0], [1.0]]))

    frontier = replay_min_max(shop, np.array([0.0]))

    assert (frontier.fill_rate, frontier.stock_value, frontier.orders_per_item) == (1, 7 * 2, 10)


def test_a_sample_stands_for_the_whole_catalogue_even_beside_a_giant():
    value = np.append(np.random.RandomState(0).lognormal(0, 1.5, 20_000), 1e12)

    items, stands_for = sample(value, 500)

    assert 400 < len(items) < 600
    assert (value[items] * stands_for)[:-1].sum() == pytest.approx(value[:-1].sum(), rel=0.1)


@pytest.fixture
def outside_replay(outside_data, monkeypatch):
    spec = importlib.util.spec_from_file_location("replay", outside_data / "tools" / "replay.py")
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "replay", module)
    spec.loader.exec_module(module)
    return module


def test_an_independent_replay_finds_it_leaner_than_the_30_day_method(outside_replay):
    demand, price = simulate("promotions", 11, items=100, days=260)
    catalogue = outside_replay.Catalogue([], demand, price)
    leads = outside_replay.draw_lead_times(len(demand), 11)

    ours, usual = (
        outside_replay.trace_frontier(
            lambda service, rule=rule: outside_replay.simulate(catalogue, leads, rule, service),
            lambda outcome: outcome.value_fill,
        ).needs[0.95]
        for rule in (policy, outside_replay.velocity_cover)
    )

    assert ours.stock_value < 0.92 * usual.stock_value
    assert ours.orders_per_sku < 1.2 * usual.orders_per_sku
