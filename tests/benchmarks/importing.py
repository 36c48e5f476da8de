"""Importing a year of real sales, beside pandas."""

import asyncio
import gzip
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from okayed.adapters.targets.shop.importing.loading import import_file
from okayed.bot.main.shop import configured_shop
from tests.benchmarks.measuring import SHOP, in_fresh_process, megabytes, row

SALES = "online-retail.csv.gz"
COLUMNS = {
    "InvoiceDate": "date",
    "StockCode": "sku",
    "Quantity": "quantity",
    "UnitPrice": "unit_price",
}


def _load(folder, kind, path):
    async def load():
        async with configured_shop(folder / "okayed.toml", None) as shop:
            await import_file(shop, kind, path)

    asyncio.run(load())


def _with_okayed(folder, sales):
    _load(folder, "sales", sales)


def _with_pandas(folder, sales):
    import pandas as pd

    frame = pd.read_csv(sales, usecols=list(COLUMNS), dtype={"StockCode": str})
    with closing(sqlite3.connect(folder / "shop.db")) as connection:
        frame = frame.rename(columns=COLUMNS).assign(warehouse="")
        frame.to_sql("sales", connection, if_exists="append", index=False)
    return frame


def _with_pandas_and_totals(folder, sales):
    """An import also leaves each item's daily totals, which the plain baseline does not."""
    import pandas as pd

    frame = _with_pandas(folder, sales)
    day = pd.to_datetime(frame["date"]).to_numpy().astype("datetime64[D]").astype(int)
    totals = frame.assign(day=day).groupby(["sku", "day"], as_index=False)["quantity"].sum()
    with closing(sqlite3.connect(folder / "shop.db")) as connection:
        totals.to_sql("daily_sales", connection, if_exists="append", index=False)


def _trial(method, data, sales):
    """Seconds, CPU seconds and peak megabytes, in a shop that has its items."""
    if method is not _with_okayed:
        import pandas  # noqa: F401
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "okayed.toml").write_text(SHOP)
        _load(folder, "items", data / "items.csv")
        started, used = time.perf_counter(), time.process_time()
        method(folder, sales)
        seconds, cpu = time.perf_counter() - started, time.process_time() - used
    return seconds, cpu, megabytes("VmHWM")


def _best(method, data, sales, runs):
    trials = [in_fresh_process(_trial, method, data, sales) for _ in range(runs)]
    return [round(min(figures), 2) for figures in zip(*trials, strict=True)]


def _write_ten_times(sales, path):
    """The same trade ten times over, four years apart so that every date exists."""
    header, body = gzip.decompress(sales.read_bytes()).split(b"\n", 1)
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.write(header + b"\n")
        for year in range(1974, 2011, 4):
            moved = body.replace(b",2010-", b",%d-" % year)
            file.write(moved.replace(b",2011-", b",%d-" % (year + 1)))


def measure(outside):
    data = outside / "data"
    seconds, cpu, peak = _best(_with_okayed, data, data / SALES, runs=3)
    pandas_seconds, pandas_cpu, pandas_peak = _best(_with_pandas, data, data / SALES, runs=3)
    _, totalling_cpu, _ = _best(_with_pandas_and_totals, data, data / SALES, runs=3)
    with tempfile.TemporaryDirectory() as name:
        _write_ten_times(data / SALES, larger := Path(name) / SALES)
        _, larger_cpu, larger_peak = _best(_with_okayed, data, larger, runs=1)
    rows = [
        ("Importing 541,909 sales lines", seconds, pandas_seconds, "s", "within 1.5 times pandas"),
        ("Its CPU time", cpu, pandas_cpu, "s", "within 1.5 times pandas"),
        ("Its CPU time, if pandas totals the days too", cpu, totalling_cpu, "s", "report it"),
        ("Its peak memory", peak, pandas_peak, "MB", "report it"),
        ("CPU time at 10 times the lines", larger_cpu, round(10 * cpu, 2), "s", "linear"),
        ("Peak memory at 10 times the lines", larger_peak, peak, "MB", "does not grow"),
    ]
    return [row(*figures) for figures in rows]
