"""What `okayed doctor` says about a shop."""

from collections.abc import Iterator
from datetime import date

import sqlalchemy as sa

from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.operations.offered import may_approve
from okayed.adapters.targets.shop.roles import ROLES
from okayed.adapters.targets.shop.tables import accounts, items, prices, sales
from okayed.bot.buying.model.records import PURCHASE_ORDER
from okayed.bot.database.transactions import Row
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.domain.wording import counted
from okayed.bot.ports.health import Finding

# Past a fortnight, a sweep would be ordering for a shop that no longer exists.
_FRESH_DAYS = 14
_BUYERS = [role for role in ROLES if may_approve(role, PURCHASE_ORDER)]
_COUNT = sa.select(sa.func.count())
_FIGURES = sa.select(
    _COUNT.select_from(items).scalar_subquery(),
    _COUNT.select_from(prices).scalar_subquery(),
    _COUNT.where(accounts.c.role.in_(_BUYERS)).scalar_subquery(),
    sa.select(sa.func.max(sales.c.date)).scalar_subquery(),
)


async def diagnose(shop: Shop) -> list[Finding]:
    cure = f"Check the database that targets.{shop.name} names."
    try:
        figures = await shop.scan(lambda tx: tx.rows(_FIGURES)[0])
    except TargetUnreachable as error:
        return [Finding("error", shop.name, str(error), cure)]
    if isinstance(figures, Refusal):
        return [Finding("error", shop.name, figures.reason, cure)]
    return list(_findings(shop, figures))


def _findings(shop: Shop, figures: Row) -> Iterator[Finding]:
    goods, offers, buyers, last_sale = figures
    holds = f"It holds {counted(goods, 'item')} and {counted(offers, 'price')}, in {shop.currency}."
    yield Finding("ok", shop.name, holds)
    for kind, present in (("items", goods), ("prices", offers), ("sales", last_sale)):
        if not present:
            cure = f"Run `okayed shop import {kind} FILE`."
            yield Finding("warning", shop.name, f"It has no {kind}.", cure)
    if last_sale and (shop.today() - date.fromisoformat(last_sale)).days > _FRESH_DAYS:
        cure = "Run `okayed shop import sales FILE` with recent sales."
        yield Finding("warning", shop.name, f"Its last sale was on {last_sale}.", cure)
    if not buyers:
        cure = "Run `okayed shop user set LOGIN --role buyer`."
        yield Finding("warning", shop.name, "Nobody can approve an order.", cure)
