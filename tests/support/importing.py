"""A small shop to import files into, and a way to see what it then holds."""

from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.importing.choices import Choices
from okayed.adapters.targets.shop.importing.loading import import_file
from okayed.bot.domain.errors import OkayedError
from okayed.bot.main.shop import configured_shop

ITEMS = (
    "sku,name,on_hand,reserved\nOAT,Oat milk,14,2\n00417,Crème fraîche,1200,0\n10002,Globe,3,0\n"
)
SETTINGS = 'timezone = "Europe/London"\n[targets.shop]\nkind = "shop"\ncurrency = "GBP"\n'
IMPORTED = ("items", "stock", "suppliers", "prices", "purchases", "sales", "daily_sales")


@dataclass
class Importer:
    shop: Shop
    folder: Path

    async def load(self, kind, content, **choices):
        path = self.folder / "export"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return await import_file(self.shop, kind, path, Choices(**choices))

    async def rows(self, table):
        query = sa.select(tables.metadata.tables[table])
        rows = await self.shop.database.scan(lambda tx: tx.connection.execute(query).all())
        return sorted(map(tuple, rows), key=repr)

    async def select(self, table, columns):
        query = sa.select(*(tables.metadata.tables[table].c[name] for name in columns.split()))
        rows = await self.shop.database.scan(lambda tx: tx.connection.execute(query).all())
        return sorted(map(tuple, rows), key=repr)

    async def refusal(self, kind, content, **choices):
        """The message of an import that must fail and change nothing."""
        before = [await self.rows(table) for table in IMPORTED]
        with pytest.raises(OkayedError) as refused:
            await self.load(kind, content, **choices)
        assert [await self.rows(table) for table in IMPORTED] == before
        return str(refused.value)


@asynccontextmanager
async def open_importer(folder, url="sqlite:///shop.db", *, items=ITEMS):
    (folder / "okayed.toml").write_text(f'{SETTINGS}url = "{url}"\n')
    async with configured_shop(folder / "okayed.toml", None) as shop:
        importer = Importer(shop, folder)
        if items:
            await importer.load("items", items)
        yield importer
