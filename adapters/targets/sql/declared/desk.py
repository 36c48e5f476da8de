"""One person, in one transaction."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from okayed.adapters.targets.sql.catalogue import Catalogue
from okayed.adapters.targets.sql.declared.binding import LINES_AT_ONCE, rows_for_each
from okayed.adapters.targets.sql.declared.cells import Type, Value, value_of
from okayed.adapters.targets.sql.declared.fragments import Scope
from okayed.adapters.targets.sql.declared.layout import Cells, Layout
from okayed.adapters.targets.sql.declared.rights import Rights, forbidden
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import ColumnKind
from okayed.bot.domain.wording import listed

LATE: dict[str, ColumnKind] = {"now": "datetime", "today": "date", "approver": "text"}
"""The names whose values are known only at approval."""


@dataclass(frozen=True)
class Desk:
    tx: Tx
    account: Account
    rights: Rights
    layout: Layout
    now: datetime
    zone: ZoneInfo
    label: str
    currency: str | None
    everyone_reads: Callable[[Collection[str]], list[Cells]]
    """Returns the columns of these tables that each person with an account may read."""

    @property
    def dialect(self) -> str:
        return self.tx.connection.dialect.name

    @property
    def catalogue(self) -> Catalogue:
        return self.layout.catalogue(self.rights.select)

    def late(self) -> dict[str, Value]:
        local = self.now.astimezone(self.zone)
        given = {"now": local, "today": local.date(), "approver": self.account.login}
        return {n: value_of(given[n], Type.of(k, self.dialect), self.zone) for n, k in LATE.items()}

    def may_read(self, table: str, columns: Iterable[str]) -> bool:
        return all((table, name) in self.rights.select for name in columns)

    def must_read(self, reads: Mapping[str, Iterable[str]]) -> None:
        for table, columns in reads.items():
            if hidden := [name for name in columns if not self.may_read(table, [name])]:
                raise forbidden(f"Your account may not read {listed(hidden)} in {table}.")

    def evaluate(
        self,
        expressions: Mapping[str, tuple[str, Type]],
        scopes: Sequence[Scope],
        *,
        at_once: int = LINES_AT_ONCE,
    ) -> Iterator[dict[str, Value]]:
        """Each as its type would store it, so that a card shows what will really be written."""
        if not expressions:
            yield from ({} for _ in scopes)
            return
        selected = ", ".join(t.result(sql) for sql, t in expressions.values())
        for (found,) in rows_for_each(self.tx, f"SELECT {selected}", scopes, at_once=at_once):
            pairs = zip(expressions.items(), found, strict=True)
            yield {name: Value(stored, kept_as) for (name, (_, kept_as)), stored in pairs}
