"""The sample shop tells the demo's story on any day of the year."""

from datetime import UTC, datetime, timedelta

import pytest

from okayed.adapters.targets.shop.opening import as_target, open_shop
from okayed.adapters.targets.shop.sample import reserve_the_candles, stock_sample
from okayed.bot.buying.reorder.assessment import assess
from okayed.bot.buying.reorder.calibration import calibrate
from okayed.bot.buying.reorder.forecast_table import StoredSupply
from okayed.bot.buying.reorder.history import HISTORY_DAYS
from okayed.bot.main.demo import write_settings
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context

# 53 days apart: every season, and every day of the week.
DAYS = [datetime(2028, 1, 7, 12, tzinfo=UTC) + timedelta(days=53 * n) for n in range(7)]


async def totals_to_order(shop):
    buying = as_target(shop).target.buying("viewer")
    position = await buying.position(as_of=shop.today(), days=HISTORY_DAYS)
    assessment = assess(
        position, StoredSupply(), calibrate(position, StoredSupply(), fill_rate=0.95)
    )
    assert assessment.skipped == []
    return {
        supplier: sum(line.quantity * line.quote.offer.unit_cost for line in lines)
        for supplier, lines in assessment.purchases.items()
    }


@pytest.mark.parametrize("now", DAYS, ids=lambda now: f"{now:%a-%b}")
async def test_three_orders_wait_one_needs_two_signatures_and_only_candles_are_promoted(
    tmp_path, now
):
    site = Site.load(write_settings(tmp_path), {}, lambda: now)
    [rule], [promotion] = site.settings.rules, site.settings.promotions
    async with open_shop(target_context(site, "shop")) as shop:
        await stock_sample(shop)
        first = await totals_to_order(shop)
        await reserve_the_candles(shop)
        later = await totals_to_order(shop)

    assert set(first) == {"Northfield Dairy", "Harbour Roasters", "Millrace Wholefoods"}
    assert [supplier for supplier in first if first[supplier] > rule.above] == ["Harbour Roasters"]
    assert [s for s in later if later[s] <= promotion.max_amount] == ["Paper & Twine"]
