"""A whole bot whose one Python target buys nothing, alone or beside a shop."""

from contextlib import asynccontextmanager
from pathlib import Path

from okayed.bot.gate.verify import verify
from okayed.bot.main.server import serving
from okayed.bot.main.site import Site
from tests.support.model import model_double
from tests.support.world import WEDNESDAY_MORNING, Clock, World, open_surface

SYSTEM = Path(__file__).with_name("office_system.py").read_text("utf-8")
SETTINGS = """
[targets.office]
kind = "python"
source = "office.py"

[channels.general]
id = "{general}"
audience = "office:viewer"
"""
SHOP = """
[targets.shop]
kind = "shop"
currency = "GBP"
"""


class Office(World):
    """Bea and Bob have accounts in the office and nowhere else. They talk in #general."""

    def __init__(self, chat, model, site, features):
        super().__init__(chat, model, site, shop=None)
        self.features = features

    async def start(self):
        platforms = [self.chat.platform] if hasattr(self.chat, "platform") else []
        self.server = await self._serving.enter_async_context(
            serving(self.site, extra=platforms, features=self.features)
        )
        self.bot = self.server.bot
        await self.chat.connect(self.server.url)

    async def stop(self):
        await self._serving.aclose()

    async def say(self, who, text, *, channel="general", **more):
        return await super().say(who, text, channel=channel, **more)

    def closed(self):
        """Return the ticket that was closed and by whom, or nothing."""
        record = self.site.folder / "closed.txt"
        return record.read_text("utf-8") if record.exists() else ""


@asynccontextmanager
async def open_office(
    folder, surface="slack-http", tables="", *, url=None, model=True, python="", features=()
):
    """`tables` is added to the settings, and `python` to the target's file."""
    async with open_surface(surface) as chat, model_double() as double:
        (folder / "office.py").write_text(SYSTEM + python, "utf-8")
        config = folder / "okayed.toml"
        config.write_text(SETTINGS.format(general=chat.channel_id("general")) + tables, "utf-8")
        variables = {"PORT": "0", "DATABASE_URL": url or "", **chat.env}
        variables |= double.env if model else {}
        site = Site.load(config, variables, Clock(WEDNESDAY_MORNING))
        office = Office(chat, double, site, features)
        try:
            await office.start()
            for who in ("bea", "bob"):
                await office.link(who, f"office:{who}")
            yield office
            assert (await verify(office.bot.gate)).problems == []
        finally:
            await office.stop()
