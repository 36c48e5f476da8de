"""One open database: checking the settings against it, and its transactions as a target's."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.sql.answers import answer
from okayed.adapters.targets.sql.declared import roles
from okayed.adapters.targets.sql.declared.binding import bind
from okayed.adapters.targets.sql.declared.buying import Stockroom
from okayed.adapters.targets.sql.declared.constraints import explained
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import quoted
from okayed.adapters.targets.sql.declared.layout import Cells, Layout
from okayed.adapters.targets.sql.declared.offers import UNDO, offered
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, StartupQuery, recipe_for
from okayed.adapters.targets.sql.declared.reflection import reflect
from okayed.adapters.targets.sql.declared.rights import Rights, forbidden, listed_rights
from okayed.adapters.targets.sql.declared.settings import SqlOptions
from okayed.adapters.targets.sql.declared.violations import violation_of
from okayed.bot.database.errors import DatabaseRefused, DatabaseUnavailable, ReadTooSlow
from okayed.bot.database.transactions import Database, Result, Tx
from okayed.bot.domain import limits
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Cause, Refusal

_NO_PRIVILEGE = "42501"
# Bad data, a constraint, a trigger's refusal, a view's check option.
_BAD_CONTENT = ("21", "22", "23", "27", "44", "P0", "SQLITE_CONSTRAINT", "SQLITE_MISMATCH")
# Otherwise "$user" would give each person their own tables, and dates would print as the server's.
_SESSION = sa.text("""
    SELECT set_config('search_path', :path, true), set_config('TimeZone', :zone, true),
        set_config('DateStyle', 'ISO', true), set_config('extra_float_digits', '1', true),
        set_config('statement_timeout', :patience, true)
""")
# Writers take turns, so a proposal's key is held, and a check or a max() + 1 stays true.
_TURN = sa.text("SELECT pg_advisory_xact_lock(hashtext('okayed receipts'))")


@dataclass(frozen=True)
class Checked:
    """The settings, once the database has confirmed every name in them."""

    layout: Layout
    recipes: dict[str, CheckedOperation]
    people: dict[str, Rights]
    stockroom: Stockroom | None


class DeclaredSystem:
    checked: Checked

    def __init__(self, context: TargetContext, options: SqlOptions, database: Database) -> None:
        self.context, self.options, self._database = context, options, database
        self.name, self.key = context.name, f"targets.{context.name}"
        self.label = options.label or f"the {context.name} database"
        self.schema = options.schema_name if database.dialect == "postgresql" else None
        self.operations = {
            operation.name: operation
            for name, declared in options.operations.items()
            for operation in offered(name, declared, key=f"{self.key}.operations.{name}")
        }
        self._checking = asyncio.Lock()

    async def check_settings(self) -> None:
        """Raises OkayedError for a mistake. A database that was down is asked when it answers."""
        if hasattr(self, "checked"):
            return
        async with self._checking:
            if not hasattr(self, "checked"):
                self.checked = await self._checked()

    async def _checked(self) -> Checked:
        options, key, dialect = self.options, self.key, self._database.dialect
        found = await self._scan(lambda tx: reflect(tx, self.schema, options.tables))
        zone = self.context.timezone
        layout = Layout(found, options.tables, key=f"{key}.tables", zone=zone)
        recipes = {
            name: recipe_for(name, declared, layout, dialect, f"{key}.operations.{name}")
            for name, declared in options.operations.items()
        }
        stockroom = (
            Stockroom(options.buying, layout, key=f"{key}.buying") if options.buying else None
        )
        trials = [trial for recipe in recipes.values() for trial in recipe.trials]
        for trial in (*trials, *(stockroom.trials if stockroom else ())):
            await self._try(trial)
        people = listed_rights(options.people, layout, recipes, key=f"{key}.people")
        return Checked(layout, recipes, people, stockroom)

    async def _try(self, trial: StartupQuery) -> None:
        explain = bind(f"EXPLAIN {trial.sql}", trial.scope)
        try:
            await self._scan(lambda tx: tx.connection.execute(*explain).all())
        except DatabaseRefused as error:
            # The pool's login has no rights, but names are resolved before rights are looked at.
            if error.code != _NO_PRIVILEGE:
                raise OkayedError(f"{trial.key}: {error}.") from None

    def desk(self, tx: Tx, login: str, *, also: Collection[str] = ()) -> Desk:
        """From here on, the transaction is this person's. See `roles.become` for `also`."""
        layout, context = self.checked.layout, self.context
        if self.schema:
            rights = roles.become(tx, layout, self.schema, login, also=also)
        elif login in self.checked.people:
            rights = self.checked.people[login]
        else:
            raise forbidden(f"The settings list no account '{login}' in {self.label}.")
        account, currency = Account(self.name, login), self.options.currency
        now, everyone = context.clock(), partial(self._everyone_reads, tx)
        return Desk(
            tx, account, rights, layout, now, context.timezone, self.label, currency, everyone
        )

    def _everyone_reads(self, tx: Tx, tables: Collection[str]) -> list[Cells]:
        if self.schema:
            return roles.everyone_reads(tx, self.schema, tables)
        return [rights.select for rights in self.checked.people.values()]

    async def read(self, unit: Callable[[Tx], Result], *, operation: str = "") -> Result | Refusal:
        """With the `operation` that is being previewed, a bad value is explained by its field."""
        return await answer(self._explained(partial(self._scan, unit), operation))

    async def write(self, unit: Callable[[Tx], Result], *, operation: str) -> Result | Refusal:
        def in_turn(tx: Tx) -> Result:
            if self.schema:
                # Any stricter, and whoever waited would not see the receipt that they waited for.
                tx.connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                self._set_up(tx)
                tx.run(_TURN)
            return unit(tx)

        async def write() -> Result:
            try:
                return await self._database.write_alone(in_turn)
            except ReadTooSlow:
                raise DatabaseUnavailable("A write waited too long for a lock.") from None

        return await answer(self._explained(write, operation))

    def _in_words(self, error: DatabaseRefused, operation: str, tx: Tx) -> str:
        """Name the form's field, if a constraint or a column's type caused the error."""
        recipe = self.checked.recipes[operation.removeprefix(UNDO)]
        undoing = operation.startswith(UNDO)
        violation = violation_of(tx, error, recipe, schema=self.schema, undoing=undoing)
        return explained(violation, recipe, undoing=undoing) if violation else ""

    async def _scan(self, unit: Callable[[Tx], Result]) -> Result:
        def run(tx: Tx) -> Result:
            if self.schema:
                self._set_up(tx)
            return unit(tx)

        return await self._database.scan(run, seconds=limits.READ_SECONDS)

    def _set_up(self, tx: Tx) -> None:
        path, zone = f"{quoted(str(self.schema))}, public", self.context.timezone.key
        tx.run(_SESSION, path=path, zone=zone, patience=f"{limits.READ_SECONDS}s")

    async def _explained(
        self, transact: Callable[[], Awaitable[Result]], operation: str
    ) -> Result | Refusal:
        try:
            await self.check_settings()
        except (DatabaseUnavailable, ReadTooSlow):
            raise
        except OkayedError as mistake:
            return Refusal(f"The settings don't fit the database: {mistake}", Cause.UNAVAILABLE)
        try:
            return await transact()
        except Declined as complaint:
            return complaint.refusal
        except DatabaseRefused as error:
            if error.code == _NO_PRIVILEGE:
                return Refusal(f"Your role may not do that: {error}.", Cause.FORBIDDEN)
            if error.code.startswith(_BAD_CONTENT):
                words = operation and await self._scan(partial(self._in_words, error, operation))
                return Refusal(words or f"The database refused that: {str(error).rstrip('.')}.")
            raise
