"""The settings of a low-stock sweep, which stock questions and backtests follow too."""

from pydantic import Field

from okayed.bot.settings import Section, Settings

LOW_STOCK = "low-stock"


class LowStockOptions(Section):
    fill_rate: float = Field(default=0.95, ge=0.5, le=0.995)


def fill_rate_in(settings: Settings, target: str) -> float:
    """Return the share of demand that the target's first low-stock sweep aims to serve."""
    own = (s for s in settings.sweeps.values() if (s.kind, s.run_as.target) == (LOW_STOCK, target))
    return next((sweep.options(LowStockOptions) for sweep in own), LowStockOptions()).fill_rate
