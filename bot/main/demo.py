"""What `okayed demo` does: the real bot and gate, a sample shop, and a chat in the browser."""

import socket
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from okayed.adapters.chat.web.platform import WebPlatform
from okayed.adapters.chat.web.workspace import Member, SampleFile, Workspace, chat_id
from okayed.adapters.targets.shop.accounts import set_role
from okayed.adapters.targets.shop.opening import open_shop
from okayed.adapters.targets.shop.sample import reserve_the_candles, stock_sample
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.people import Account
from okayed.bot.flows.commands.link import link_account
from okayed.bot.flows.jobs.sweeps import run_sweep
from okayed.bot.main.server import on_signal_to_stop, serving
from okayed.bot.main.setup_sql import setup_script
from okayed.bot.main.site import Site
from okayed.bot.main.targets import target_context

DEFAULT_PORT = 8400
_SETTINGS = Path(__file__).with_name("demo.toml")
_OFFICE = files("okayed.manifests.office")
_MODEL_VARIABLES = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_BASE_URL",
    "OKAYED_MODEL",
    "OKAYED_MODEL_SECONDS",
)
"""All that is taken from the environment, so that nothing real is ever in the demo's reach."""

_PEOPLE = {
    "buyer": Member(
        "buyer",
        "Approves, submits and receives orders.",
        (
            *("low stock", "stock oat milk", "order 24 ginger beer", "sweep"),
            *("why PO-0001", "submit PO-0001", "receive PO-0001", "submit GR-0001"),
            *("undo PO-0001", "report stock-value", "report spend", "help"),
        ),
    ),
    "clerk": Member(
        "clerk",
        "Can ask for an order, but can't approve it or look up costs.",
        (
            *("stock oat milk", "low stock", "order 12 almond milk", "report best-sellers"),
            *("report", "new", "whoami", "help"),
        ),
    ),
    "manager": Member(
        "manager",
        "May do everything, and can pause the bot.",
        (
            *("report margin", "report revenue", "report"),
            *("pending", "new", "stats", "message Northfield Dairy: Can you deliver on Friday?"),
            *("away until Friday @buyer", "pause", "resume", "help"),
        ),
    ),
    "accountant": Member(
        "accountant",
        "Books supplier invoices, but can't approve orders.",
        (
            *("invoice PO-0001 INV-1042", "why PO-0001", "report bills-due", "report month-end"),
            *("pending", "whoami", "help"),
        ),
    ),
}
"""Each name is also the person's login and role in the shop."""

_OFFICE_LOGINS = {"manager": "manager", "clerk": "staff"}

_CHANNELS = {
    "purchasing": "Everyone here may see costs. Orders above £500 need two signatures.",
    "shop-floor": "Nothing that shows a cost is ever posted here.",
}

_WELCOME = (
    "okayed proposes, and people decide. Approve the oat milk as the buyer, "
    "then become the clerk and try another order."
)

_SAMPLES = {"Sample invoice": "invoice.pdf", "Sample delivery note": "delivery-note.pdf"}
"""The files in samples/ that the page offers to send, by label. Both are for PO-0001."""


@dataclass(frozen=True)
class Demo:
    url: str
    config: Path


async def run_demo(
    port: int | None, environ: Mapping[str, str], announce: Callable[[Demo], None]
) -> None:
    """Serve the demo until Ctrl-C or SIGTERM, calling `announce` once it is ready."""
    stop = on_signal_to_stop()
    async with _running(_usable_port(port), environ) as demo:
        if not stop.is_set():
            announce(demo)
        await stop.wait()


@asynccontextmanager
async def _running(port: int, environ: Mapping[str, str]) -> AsyncIterator[Demo]:
    model = {name: environ[name] for name in _MODEL_VARIABLES if environ.get(name)}
    with tempfile.TemporaryDirectory(prefix="okayed-demo-") as folder:
        config = write_settings(Path(folder))
        site = Site.load(config, {**model, "PORT": str(port)})
        _furnish_office(site)
        async with open_shop(target_context(site, "shop")) as shop:
            await stock_sample(shop)
            async with serving(site, extra=[WebPlatform(_workspace(site))]) as server:
                for name in _PEOPLE:
                    await set_role(shop, login=name, role=name)
                    await link_account(server.bot, chat_id(name), Account("shop", name))
                for name, login in _OFFICE_LOGINS.items():
                    await link_account(server.bot, chat_id(name), Account("office", login))
                await run_sweep(server.bot, "low-stock")
                # Only now, so that the promotion acts when someone types `sweep`, and not before.
                await reserve_the_candles(shop)
                yield Demo(server.url, config)


def write_settings(folder: Path) -> Path:
    config, parts = folder / "okayed.toml", (_SETTINGS, _OFFICE / "okayed.toml")
    config.write_text("\n".join(part.read_text("utf-8") for part in parts), "utf-8")
    return config


def _furnish_office(site: Site) -> None:
    """Create the sample database for the demo's SQL target."""
    scripts = [(_OFFICE / name).read_text("utf-8") for name in ("schema.sql", "rows.sql")]
    scripts.append(setup_script(site, target="office", roles=()))
    with closing(sqlite3.connect(site.folder / "office.db")) as database:
        database.executescript(f"BEGIN; {''.join(scripts)} COMMIT;")


def _workspace(site: Site) -> Workspace:
    note = (
        "Type a command, or ask in your own words: “What sold best last month?”"
        if "ANTHROPIC_API_KEY" in site.environ
        else "Commands and reports only. For your own words, restart with ANTHROPIC_API_KEY set."
    )
    return Workspace(
        title="Juniper Street Café & Grocer",
        timezone=site.settings.timezone.key,
        people=_PEOPLE,
        channels=_CHANNELS,
        welcome=_WELCOME,
        note=note,
        samples=tuple(
            SampleFile(label, name, (_SETTINGS.parent / "samples" / name).read_bytes())
            for label, name in _SAMPLES.items()
        ),
    )


def _usable_port(asked: int | None) -> int:
    """Return the port to listen on, where 0 means any free one.

    A busy port is an error only if it was asked for.
    """
    port = DEFAULT_PORT if asked is None else asked
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        if asked is None:
            return 0
        why = "needs more privileges" if isinstance(error, PermissionError) else "is already in use"
        raise OkayedError(
            f"Port {port} {why}. Pass another --port, or leave it out to get a free one."
        ) from None
    return port
