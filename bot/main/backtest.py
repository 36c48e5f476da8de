"""Reading a target's history for a backtest, and drawing the result."""

from datetime import date, timedelta
from pathlib import Path

from okayed.adapters.chat.chart import png
from okayed.bot.buying.flows.inventory import Inventory
from okayed.bot.buying.flows.sweep_settings import fill_rate_in
from okayed.bot.buying.model.records import StockSnapshot
from okayed.bot.buying.reorder.assessment import HISTORY_DAYS, StoredSupply
from okayed.bot.buying.reorder.backtest import Backtest, backtest
from okayed.bot.buying.reorder.calibration import LEAST_DAYS
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.settings import Settings, Sweep
from okayed.store.buying import holds


async def run_backtest(bot: Bot, login: str | None) -> Backtest:
    """Replay the year that ends with the last recorded sale, however long ago that was."""
    account = _account(bot.settings, login)
    last = (await _snapshot(bot, account, bot.gate.today(), days=1)).last_sale or bot.gate.today()
    snapshot = await _snapshot(bot, account, last, days=HISTORY_DAYS)
    since = last - timedelta(days=HISTORY_DAYS)
    sold_out = await bot.store.read(lambda tx: holds.sold_out(tx, account.target, since=since))
    fill_rate = fill_rate_in(bot.settings, account.target)
    stored = StoredSupply(sold_out=sold_out([item.sku for item in snapshot.items]))
    if (result := backtest(snapshot, stored, fill_rate=fill_rate)) is None:
        raise OkayedError(
            f"{account.target} has too few sales to replay. A backtest needs at least "
            f"{LEAST_DAYS} days of them, with items that sold both early and late in that time. "
            "Load more history and run it again."
        )
    return result


def write_plot(result: Backtest, path: Path) -> None:
    try:
        path.write_bytes(png(result.chart()))
    except OSError as error:
        raise OkayedError(f"{path} can't be written: {error.strerror}. Name another.") from None


def _sweeps(settings: Settings) -> list[Sweep]:
    return [sweep for sweep in settings.sweeps.values() if sweep.kind == "low-stock"]


def _account(settings: Settings, login: str | None) -> Account:
    """Return the account to read as: the one given, a low-stock sweep's, or a shop's viewer."""
    if login is None:
        shops = (name for name, target in settings.targets.items() if target.kind == "shop")
        usual = [*(s.run_as for s in _sweeps(settings)), *(Account(s, "viewer") for s in shops)]
        if not usual:
            raise OkayedError("No low-stock sweep names an account. Pass --as TARGET:LOGIN.")
        return usual[0]
    try:
        account = Account.parse(login)
    except ValueError as error:
        raise OkayedError(f"--as: {error}.") from None
    if account.target not in settings.targets:
        raise OkayedError(f"--as: there is no target named '{account.target}' in the settings.")
    return account


async def _snapshot(bot: Bot, account: Account, as_of: date, *, days: int) -> StockSnapshot:
    if (inventory := Inventory.of(bot.gate, account)) is None:
        raise OkayedError(f"{account.target} keeps no stock. Name a target that does with --as.")
    if isinstance(snapshot := await inventory.snapshot(as_of=as_of, days=days), Refusal):
        raise OkayedError(f"The backtest could not run as {account}. {snapshot.reason}")
    return snapshot
