"""An owner's questions on a real year's sales and on ten times as many, in CPU time beside pandas.

Both sides start with their libraries imported and the garbage collector set as the server has it,
but okayed's worker is started within its time.
pandas reads only the columns and days that each question needs, and its figures check okayed's.
"""

import asyncio
import math
import os
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Plan
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.selecting import select_as
from okayed.bot.main.bot import open_bot
from okayed.bot.main.site import Site
from okayed.bot.main.tuning import settle_collector
from tests.benchmarks.measuring import in_fresh_process, row
from tests.benchmarks.sweeping import load_real_shop
from tests.support.selects import open_engine

COST = "WITH cost AS (SELECT sku, min(unit_cost) AS cost FROM prices GROUP BY sku)"
QUESTIONS = {
    "best_sellers": """
        SELECT sku, sum(amount) AS revenue FROM sales
        WHERE date >= '2011-11-01' AND date < '2011-12-01' GROUP BY sku ORDER BY 2 DESC LIMIT 10""",
    "revenue_by_month": """
        SELECT date_trunc('month', date) AS month, sum(amount) FROM sales GROUP BY 1 ORDER BY 1""",
    "week_against_last": """
        SELECT date > DATE '2011-12-09' - 7 AS this_week, sum(amount) FROM sales
        WHERE date > DATE '2011-12-09' - 14 GROUP BY 1 ORDER BY 1""",
    "stock_value": f"{COST} SELECT sum(on_hand * cost) FROM items JOIN cost USING (sku)",
    "margin_by_supplier": """
        WITH main AS (
            SELECT sku, min(supplier) AS supplier, min(unit_cost) AS cost FROM prices GROUP BY sku)
        SELECT supplier, sum(amount - quantity * cost) AS margin
        FROM sales JOIN main USING (sku) GROUP BY supplier ORDER BY 2 DESC""",
    "spend_by_month": """
        SELECT strftime(date, '%Y-%m'), sum(quantity * unit_cost) FROM purchases
        GROUP BY 1 ORDER BY 1""",
    "dead_stock": f"""{COST}
        SELECT sum(on_hand * cost) FROM items i JOIN cost USING (sku) WHERE on_hand > 0
        AND NOT EXISTS (SELECT 1 FROM sales s WHERE s.sku = i.sku AND s.date > '2011-09-09')""",
    "top_three_of_each_month": """
        SELECT date_trunc('month', date) AS month, sku, sum(amount) AS revenue FROM sales
        GROUP BY 1, 2 QUALIFY row_number() OVER (PARTITION BY month ORDER BY revenue DESC) <= 3
        ORDER BY month, revenue DESC""",
}


class Pandas:
    """Each method gives the last column of its question's answer, in the shop's millionths."""

    def __init__(self, shop):
        import pandas as pd

        self.read = lambda query: pd.read_sql(query, shop)

    def sales(self, columns, where="true"):
        sales = self.read(f"SELECT {columns}, quantity, unit_price FROM sales WHERE {where}")
        return sales.assign(amount=sales.quantity * sales.unit_price)

    def stock(self):
        stock = self.read("SELECT sku, on_hand FROM stock")
        cost = self.read("SELECT sku, unit_cost FROM prices").groupby("sku").unit_cost.min()
        return stock.assign(worth=stock.on_hand * stock.sku.map(cost))

    def best_sellers(self):
        november = self.sales("sku", "date >= '2011-11-01' AND date < '2011-12-01'")
        return november.groupby("sku").amount.sum().nlargest(10)

    def revenue_by_month(self):
        sales = self.sales("date")
        return sales.groupby(sales.date.str[:7]).amount.sum()

    def week_against_last(self):
        sales = self.sales("date", "date > '2011-11-25'")
        return sales.groupby(sales.date > "2011-12-02").amount.sum()

    def stock_value(self):
        return [self.stock().worth.sum()]

    def margin_by_supplier(self):
        main = self.read("SELECT sku, supplier, unit_cost FROM prices").groupby("sku").min()
        sales = self.sales("sku").join(main, on="sku", how="inner")
        margin = sales.amount - sales.quantity * sales.unit_cost
        return margin.groupby(sales.supplier).sum().sort_values(ascending=False)

    def spend_by_month(self):
        bought = self.read("SELECT date, quantity, unit_cost FROM purchases")
        return (bought.quantity * bought.unit_cost).groupby(bought.date.str[:7]).sum()

    def dead_stock(self):
        stock, sold = self.stock(), self.read("SELECT sku FROM sales WHERE date > '2011-09-09'")
        return [stock.worth[(stock.on_hand > 0) & ~stock.sku.isin(sold.sku)].sum()]

    def top_three_of_each_month(self):
        sales = self.sales("date, sku")
        revenue = sales.groupby([sales.date.str[:7], "sku"]).amount.sum()
        return revenue.groupby(level=0).nlargest(3)


def _cpu():
    """Return the CPU time of this process and of every child that has ended."""
    return sum(os.times()[:4])


def _pandas(folder):
    with closing(sqlite3.connect(folder / "shop.db")) as shop:
        pandas = Pandas(shop)
        settle_collector()
        started = _cpu()
        figures = {name: [x / 1e6 for x in getattr(pandas, name)()] for name in QUESTIONS}
    return _cpu() - started, figures


async def _ask(folder):
    figures, waits, viewer = {}, {}, Account("shop", "viewer")
    site = Site.load(folder / "okayed.toml", {})
    # A busy machine must not turn a measure of CPU time into a refusal.
    async with open_bot(site) as usual, open_engine(seconds=600) as patient:
        bot = replace(usual, selects=patient)
        await bot.targets["shop"].reader(viewer.login).read(Plan(table="suppliers"))
        settle_collector()
        started = _cpu()
        for name, query in QUESTIONS.items():
            asked = time.perf_counter()
            result = await select_as(bot, [viewer], query)
            assert not isinstance(result, Refusal), result
            waits[name] = time.perf_counter() - asked
            figures[name] = [float(cells[-1]) for cells in result.rows]
    return _cpu() - started, figures, waits


def _ours(folder):
    return asyncio.run(_ask(folder))


def _multiply(folder, times):
    """Add copies of every item, with its stock, prices, purchases and sales."""
    with closing(sqlite3.connect(folder / "shop.db")) as shop, shop:
        for table in ("items", "stock", "prices", "purchases", "sales"):
            names = [name for _, name, *_ in shop.execute(f"PRAGMA table_info({table})")]
            cells = ", ".join(f"{n} || copy" if n in ("sku", "key") else n for n in names)
            copies = " UNION ALL ".join(f"SELECT '~{n}' AS copy" for n in range(1, times))
            shop.execute(f"INSERT INTO {table} SELECT {cells} FROM {table} CROSS JOIN ({copies})")


def _compare(folder, runs):
    """Return okayed's CPU time, pandas', and the longest wait for one of okayed's answers."""
    ours = [in_fresh_process(_ours, folder) for _ in range(runs)]
    theirs = [in_fresh_process(_pandas, folder) for _ in range(runs)]
    for name in QUESTIONS:
        pairs = zip(ours[0][1][name], theirs[0][1][name], strict=True)
        assert all(math.isclose(a, b, rel_tol=0, abs_tol=0.001) for a, b in pairs), name
    slowest = max(min(waits[name] for _, _, waits in ours) for name in QUESTIONS)
    return min(run[0] for run in ours), min(run[0] for run in theirs), slowest


def measure(data):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        asyncio.run(load_real_shop(folder, data))
        ours, pandas, slowest = _compare(folder, 3)
        _multiply(folder, 10)
        ours_larger, pandas_larger, _ = _compare(folder, 1)
    return [
        row("Eight questions about a year's sales", ours, pandas, "CPU s", "no more than pandas"),
        row("The wait for the slowest of them", slowest, None, "s", "under a second"),
        row(
            "The same at 10 times the sales", ours_larger, pandas_larger, "CPU s", "0.75 of pandas"
        ),
    ]
