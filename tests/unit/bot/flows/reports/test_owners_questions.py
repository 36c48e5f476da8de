"""A wholesaler's questions about a real year, each checked against pandas on the source files.

The import is slow, so every test here shares one, and one bot.
"""

import asyncio
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest

from okayed.bot.domain.people import Account
from okayed.bot.flows.reports.running import find_report, run_report
from okayed.bot.flows.selecting import select_as
from okayed.bot.main.bot import open_bot
from okayed.bot.main.site import Site
from tests.benchmarks.sweeping import load_real_shop

pytestmark = pytest.mark.xdist_group("real-shop")

VIEWER = [Account("shop", "viewer")]
NOW = datetime(2011, 12, 12, 9, tzinfo=UTC)
"""The last sale was three days earlier."""
LAST_30_DAYS, LAST_90_DAYS = "2011-11-10", "2011-09-11"
"""The first of that many days, up to the last sale."""


@pytest.fixture(scope="module")
def shop(tmp_path_factory, outside_data):
    folder, stack = tmp_path_factory.mktemp("real-shop"), AsyncExitStack()
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(load_real_shop(folder, outside_data))
        site = Site.load(folder / "okayed.toml", {}, lambda: NOW)
        bot = runner.run(stack.enter_async_context(open_bot(site)))

        def select(query):
            return list(runner.run(select_as(bot, VIEWER, query)).rows)

        def report(name):
            found = runner.run(find_report(bot, VIEWER, name))
            return runner.run(run_report(bot, VIEWER, found))[0].result

        yield SimpleNamespace(select=select, report=report)
        runner.run(stack.aclose())


@pytest.fixture(scope="module")
def files(outside_data):
    """The source files, with money as whole thousandths of a pound, so that sums are exact."""
    import pandas as pd

    def read(name, money=None, **names):
        table = pd.read_csv(outside_data / "data" / name, dtype={"sku": str, "StockCode": str})
        table = table.rename(columns={old: new for new, old in names.items()})
        return table.assign(price=(table[money] * 1000).round().astype(int)) if money else table

    items = read("items.csv").set_index("sku")
    prices, bought = read("prices.csv", "unit_cost"), read("purchases.csv", "unit_cost")
    sales = read("online-retail.csv.gz", "UnitPrice", quantity="Quantity", order="InvoiceNo")
    sales["sku"] = sales.StockCode.str.upper().map({sku.upper(): sku for sku in items.index})
    # An import skips postage and the like, and lines with no price, which are stock corrections.
    sales = sales[sales.UnitPrice > 0].dropna(subset="sku").assign(date=sales.InvoiceDate.str[:10])
    sales["order"] = sales.order.astype(str)
    for table in (sales, bought):
        table["amount"], table["month"] = table.quantity * table.price, table.date.str[:7]
    paid = bought.sort_values(["date", "price", "supplier"], ascending=[False, True, True])
    costs = pd.concat([paid, prices.sort_values(["price", "supplier"])]).drop_duplicates("sku")
    items = items.join(costs.set_index("sku")[["price", "supplier"]])
    items["value"] = items.on_hand * items.price
    return SimpleNamespace(items=items, sales=sales, bought=bought)


def pounds(thousandths):
    return Decimal(int(thousandths)) / 1000


def in_pounds(series):
    return [(key, pounds(amount)) for key, amount in series.dropna().items()]


def ranked(series):
    return series.sort_index().sort_values(ascending=False, kind="stable")


def column(result, name):
    """Return the pairs of a report's first column and another, but for empty cells."""
    place = [column.name for column in result.columns].index(name)
    return [(row[0], row[place]) for row in result.rows if row[place] is not None]


def since(table, day):
    return table[table.date >= day]


def test_best_sellers_last_month(shop, files):
    november = files.sales[files.sales.month == "2011-11"]

    assert shop.select("""
        SELECT sku, sum(amount) FROM sales
        WHERE date >= date_trunc('month', current_date) - INTERVAL 1 MONTH
          AND date < date_trunc('month', current_date) GROUP BY sku ORDER BY 2 DESC LIMIT 10
    """) == in_pounds(november.groupby("sku").amount.sum().nlargest(10))


def test_best_sellers_of_the_last_30_days_on_record(shop, files):
    revenue = since(files.sales, LAST_30_DAYS).groupby("sku").amount.sum()

    result = shop.report("best-sellers")

    assert column(result, "revenue")[:50] == in_pounds(ranked(revenue))[:50]
    assert result.totals == f"In all: revenue £{pounds(revenue.sum()):,.2f}."
    assert "the 30 days to 9 Dec 2011" in result.note


def test_revenue_by_month(shop, files):
    revenue = files.sales.groupby("month").amount.sum()

    assert column(shop.report("revenue"), "revenue") == in_pounds(revenue)[::-1]


def test_most_returned(shop, files):
    returned = -files.sales[files.sales.quantity < 0].groupby("sku").quantity.sum()

    assert shop.select("""
        SELECT sku, -sum(quantity) FROM sales WHERE quantity < 0 GROUP BY 1 ORDER BY 2 DESC LIMIT 5
    """) == list(returned.nlargest(5).items())


def test_this_week_against_last(shop, files):
    fortnight = since(files.sales, "2011-11-28")

    assert shop.select("""
        SELECT date >= '2011-12-05', sum(amount) FROM sales WHERE date >= '2011-11-28'
        GROUP BY 1 ORDER BY 1
    """) == in_pounds(fortnight.groupby(fortnight.date >= "2011-12-05").amount.sum())


def test_margin_on_each_item_and_by_supplier(shop, files):
    sold = since(files.sales, LAST_90_DAYS).groupby("sku")[["quantity", "amount"]].sum()
    sold = sold.join(files.items).dropna(subset="price")
    margin = sold.amount - sold.quantity * sold.price

    by_item, by_supplier = shop.report("margin"), shop.report("supplier-margin")

    assert column(by_item, "margin") == in_pounds(ranked(margin))
    share = dict(column(by_item, "margin_percent"))["85123A"]
    assert float(share) == round(100 * margin["85123A"] / sold.amount["85123A"], 1)
    assert column(by_supplier, "margin") == in_pounds(ranked(margin.groupby(sold.supplier).sum()))


def test_out_of_stock_but_selling(shop, files):
    sold = since(files.sales, LAST_30_DAYS).groupby("sku").quantity.sum()
    wanted = sold[(sold > 0) & (files.items.on_hand.reindex(sold.index) <= 0)]

    assert len(wanted) > 0
    assert shop.select(f"""
        SELECT sku, sum(quantity) FROM sales JOIN items USING (sku)
        WHERE date >= '{LAST_30_DAYS}' AND on_hand <= 0
        GROUP BY 1 HAVING sum(quantity) > 0 ORDER BY 1
    """) == list(wanted.items())


def test_stock_value(shop, files):
    value, result = files.items.value[files.items.on_hand > 0], shop.report("stock-value")

    assert column(result, "value") == in_pounds(ranked(value))
    assert result.totals == f"In all: value £{pounds(value.sum()):,.2f}."


def test_spend_by_month_and_by_supplier(shop, files):
    by_supplier = since(files.bought, "2010-12-13").groupby("supplier").amount.sum()

    assert shop.select("""
        SELECT strftime(date, '%Y-%m'), sum(quantity * unit_cost) FROM purchases
        GROUP BY 1 ORDER BY 1
    """) == in_pounds(files.bought.groupby("month").amount.sum())
    assert column(shop.report("spend"), "spend") == in_pounds(ranked(by_supplier))


def test_who_raised_prices(shop, files):
    paid = files.bought.sort_values(["date", "price"]).groupby(["supplier", "sku"]).price
    raised = (paid.last() > paid.first()).groupby("supplier").sum()

    assert raised.any()
    assert shop.select("""
        SELECT supplier, count(*) FILTER (WHERE latest > earliest) FROM (
          SELECT supplier, first(unit_cost ORDER BY date, unit_cost) AS earliest,
            last(unit_cost ORDER BY date, unit_cost) AS latest
          FROM purchases GROUP BY supplier, sku
        ) GROUP BY 1 ORDER BY 1
    """) == list(raised.items())


def test_growth_and_share_of_total(shop, files):
    revenue = files.sales.groupby("month").amount.sum()

    _, growth, share = zip(
        *shop.select("""
        SELECT month, revenue / lag(revenue) OVER (ORDER BY month) - 1,
          revenue / sum(revenue) OVER ()
        FROM (
          SELECT date_trunc('month', date) AS month, sum(amount) AS revenue FROM sales GROUP BY 1
        )
        ORDER BY month
    """),
        strict=True,
    )

    assert [*map(float, growth[1:])] == pytest.approx([*revenue.pct_change()][1:], rel=1e-9)
    assert [*map(float, share)] == pytest.approx([*revenue / revenue.sum()], rel=1e-9)


def test_dead_stock_and_its_worth(shop, files):
    recent, items = since(files.sales, LAST_90_DAYS), files.items
    dead = items[(items.on_hand > 0) & ~items.index.isin(recent.sku[recent.quantity > 0])]

    result = shop.report("dead-stock")

    assert len(result.rows) == len(dead) > 200
    assert column(result, "value") == in_pounds(ranked(dead.value))
    assert result.totals == f"In all: value £{pounds(dead.value.sum()):,.2f}."


def test_overstock(shop, files):
    items = files.items.join(since(files.sales, LAST_90_DAYS).groupby("sku").quantity.sum())
    over = items[(items.quantity > 0) & (items.on_hand / (items.quantity / 90) > 180.000001)]
    excess = (over.on_hand - 2 * over.quantity) * over.price

    assert len(over) > 0
    assert column(shop.report("overstock"), "excess_value") == in_pounds(ranked(excess))


def test_items_never_bought(shop, files):
    query = "SELECT sku FROM items WHERE sku NOT IN (SELECT sku FROM purchases WHERE date >= '{}')"

    # Each item was bought at some time, so the second day shows that the query can find any.
    for day in ("2000-01-01", LAST_90_DAYS):
        never = {*files.items.index} - {*since(files.bought, day).sku}
        assert {sku for (sku,) in shop.select(query.format(day))} == never
    assert len(never) > 200


def test_the_top_three_of_each_month(shop, files):
    revenue = files.sales.groupby(["month", "sku"]).amount.sum()
    top = revenue.groupby("month", group_keys=False).nlargest(3)

    assert shop.select("""
        SELECT strftime(date, '%Y-%m') AS month, sku, sum(amount) AS revenue
        FROM sales GROUP BY 1, 2
        QUALIFY row_number() OVER (PARTITION BY month ORDER BY revenue DESC) <= 3 ORDER BY 1, 3 DESC
    """) == [(*key, amount) for key, amount in in_pounds(top)]


@pytest.mark.parametrize("least", [10_000, 400_000])
def test_suppliers_above_an_amount(shop, files, least):
    spend = files.bought.groupby("supplier").amount.sum()

    assert shop.select(f"""
        SELECT supplier, sum(quantity * unit_cost) AS spend FROM purchases
        GROUP BY 1 HAVING spend > {least} ORDER BY 1
    """) == in_pounds(spend[spend > least * 1000])


def test_the_median_order_and_the_average(shop, files):
    orders = files.sales[files.sales.quantity > 0].groupby("order").amount.sum() / 1000

    [figures] = shop.select("""
        SELECT median(total), avg(total)
        FROM (SELECT sum(amount) AS total FROM sales WHERE quantity > 0 GROUP BY "order")
    """)

    assert [*map(float, figures)] == pytest.approx([orders.median(), orders.mean()], abs=1e-6)


def test_sales_to_france(shop, files):
    france = files.sales[files.sales.Country == "France"]

    assert shop.select("SELECT sum(amount) FROM sales WHERE country = 'France'") == [
        (pounds(france.amount.sum()),)
    ]
