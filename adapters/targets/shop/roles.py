"""The shop's roles, and what each may read. An operation names the role that may approve it."""

from dataclasses import dataclass

import sqlalchemy as sa

from okayed.adapters.targets.shop.tables import accounts
from okayed.adapters.targets.shop.views import COSTS, VIEWS
from okayed.adapters.targets.sql.catalogue import Catalogue
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.refusals import Cause, Refusal

BUYER, ACCOUNTANT, WAREHOUSE, MANAGER = "buyer", "accountant", "warehouse", "manager"
_EVERYTHING = Catalogue(VIEWS)
_ALL_BUT_COSTS = Catalogue(VIEWS, masked=COSTS)


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    summary: str
    sees_costs: bool = True

    @property
    def catalogue(self) -> Catalogue:
        return _EVERYTHING if self.sees_costs else _ALL_BUT_COSTS


ROLES = {
    role.name: role
    for role in (
        Role("clerk", "reads stock and sales, but no costs", sees_costs=False),
        Role("viewer", "reads everything and changes nothing"),
        Role(WAREHOUSE, "reads no costs; approves goods receipts and counts", sees_costs=False),
        Role(BUYER, "reads everything; approves orders, goods receipts and returns"),
        Role(ACCOUNTANT, "reads everything; approves supplier invoices"),
        Role(MANAGER, "reads and approves everything"),
    )
}

_ROLE = sa.select(accounts.c.role).where(accounts.c.login == sa.bindparam("login"))


def role_of(tx: Tx, login: str) -> Role | Refusal:
    return ROLES.get(tx.value(_ROLE, login=login)) or Refusal(
        f"The shop has no account '{login}'. An operator can add it with: okayed shop user set.",
        Cause.FORBIDDEN,
        sources=(),
    )
