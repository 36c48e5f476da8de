"""The sweep of a real year's sales beside pandas, then ten times larger and at 100,000 items."""

import asyncio
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from datetime import date
from pathlib import Path

from okayed.adapters.targets.shop.importing.loading import import_file
from okayed.bot.buying.flows.inventory import Inventory
from okayed.bot.domain.people import Account
from okayed.bot.flows.jobs.sweeps import run_sweep
from okayed.bot.main.bot import open_bot
from okayed.bot.main.shop import configured_shop
from okayed.bot.main.site import Site
from tests.benchmarks.measuring import SHOP, in_fresh_process, megabytes, row
from tests.support.processes import SCRIPTS

AS_OF = date(2011, 12, 9)
SWEEP = '[sweeps.low-stock]\nkind = "low-stock"\nrun_as = "shop:viewer"\n'
FILES = {
    "items": "items.csv",
    "prices": "prices.csv",
    "purchases": "purchases.csv",
    "sales": "online-retail.csv.gz",
}
COPIED = {
    "items": "sku || :n, key || :n, name, unit",
    "stock": "sku || :n, warehouse, on_hand, reserved",
    "prices": "sku || :n, supplier, unit_cost, pack_size, min_order, lead_time_days",
    "purchases": "date, supplier, sku || :n, quantity, unit_cost",
    "daily_sales": "sku || :n, day, quantity",
}
"""What a sweep reads."""


async def load_real_shop(folder, data):
    (folder / "okayed.toml").write_text(SHOP + SWEEP)
    async with configured_shop(folder / "okayed.toml", None) as shop:
        for kind, name in FILES.items():
            await import_file(shop, kind, data / "data" / name)


def _multiply(folder, times):
    with closing(sqlite3.connect(folder / "shop.db")) as shop, shop:
        for table, columns in COPIED.items():
            shop.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
            copy = f"INSERT INTO {table} SELECT {columns} FROM first_{table}"
            shop.executemany(copy, [{"n": f"~{n}"} for n in range(1, times)])


async def _timed(folder, whole):
    for stale in folder.glob("*okayed.db*"):
        stale.unlink()
    async with open_bot(Site.load(folder / "okayed.toml", {})) as bot:
        started = time.perf_counter()
        if whole:
            assert (await run_sweep(bot, "low-stock", as_of=AS_OF)).proposals
        else:
            shelf = Inventory.of(bot.gate, Account("shop", "viewer"))
            assert (await shelf.assess(as_of=AS_OF, fill_rate=0.95)).purchases
        return time.perf_counter() - started


def _ours(folder, whole, runs):
    return min(asyncio.run(_timed(folder, whole)) for _ in range(runs)), megabytes("VmHWM")


def _pandas(folder):
    import pandas as pd

    def once():
        started = time.perf_counter()
        with closing(sqlite3.connect(folder / "shop.db")) as shop:
            sales = pd.read_sql("SELECT sku, date, quantity FROM sales", shop)
        sales.pivot_table(
            index="sku", columns="date", values="quantity", aggfunc="sum", fill_value=0
        )
        return time.perf_counter() - started

    return min(once() for _ in range(5))


def _command(folder):
    started = time.perf_counter()
    command = [SCRIPTS / "okayed", "sweep", "low-stock", "--as-of", str(AS_OF), "--dry-run"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def measure(data):
    with tempfile.TemporaryDirectory() as name:
        real = Path(name, "real")
        real.mkdir()
        asyncio.run(load_real_shop(real, data))
        command = min(_command(real) for _ in range(3))
        pandas = in_fresh_process(_pandas, real)
        forecasting, _ = in_fresh_process(_ours, real, False, 5)
        whole, peak = in_fresh_process(_ours, real, True, 5)
        rows = [
            row(
                "Reading and forecasting 541,909 sales lines",
                forecasting,
                pandas,
                "s",
                "half of pandas' pivot",
            ),
            row("The whole sweep", whole, pandas, "s", "within 1.5 times"),
            row("As a command, start-up included", command, None, "s", "about a second"),
            row("Its peak memory", peak, None, "MB", "under 300 MB"),
        ]
        for times, size in ((10, "10 times the items and sales"), (27, "102,735 items")):
            larger = shutil.copytree(real, Path(name, str(times)))
            _multiply(larger, times)
            seconds, peak = in_fresh_process(_ours, larger, True, 1)
            rows.append(row(f"The sweep at {size}", seconds, times * whole, "s", "linear"))
            rows.append(row("Its peak memory", peak, None, "MB", "under 1 GB"))
    return rows
