"""What the companion adds to Tryton's database."""

from typing import Any

from trytond import backend
from trytond.model import ModelSQL, ModelView, Unique, fields
from trytond.model.exceptions import AccessError
from trytond.pool import PoolMeta
from trytond.transaction import Transaction, TransactionError

_MOST_OVERTAKEN = 100
"""Far more commits than are ever under way at once, so past this the database is at fault."""
APPLICATION = "okayed"
REHEARSING = "_okayed_rehearsing"
"""In the context of a dry run. It must take no number, since a sequence is not rolled back."""


class Receipt(ModelSQL, ModelView):
    """The audit record of one write. It names its document as text, and so outlives it."""

    __name__ = "okayed.receipt"
    _rec_name = "number"

    proposal = fields.Char("Proposal", required=True)
    seal = fields.Char("Seal", required=True, help="The digest of the whole proposal.")
    number = fields.Char("Document", required=True)
    document = fields.Text("Outcome", required=True)
    record = fields.Text("Audit Record", required=True)

    @classmethod
    def __setup__(cls) -> None:
        super().__setup__()
        table = cls.__table__()
        once = Unique(table, table.proposal)
        cls._sql_constraints.append(("proposal_unique", once, "A proposal is written once."))

    @classmethod
    def check_modification(
        cls, mode: str, receipts: list["Receipt"], values: Any = None, external: bool = False
    ) -> None:
        super().check_modification(mode, receipts, values=values, external=external)
        # Access rules would not bind administrators.
        if external or mode != "create":
            raise AccessError("Only okayed adds receipts, and nobody changes them.")


class _Overtaken(TransactionError):
    """Another commit got in first. Tryton answers this by starting a fresh transaction."""

    def fix(self, extras: dict[str, Any]) -> None:
        extras["_overtaken"] = extras.get("_overtaken", 0) + 1
        if extras["_overtaken"] > _MOST_OVERTAKEN:
            raise backend.DatabaseOperationalError("no turn to commit") from self


class Turn(ModelSQL):
    """One row that every commit updates first, so that commits run one after another."""

    __name__ = "okayed.turn"

    @classmethod
    def take(cls) -> None:
        table = cls.__table__()
        update = table.update([table.write_uid], [Transaction().user])
        try:
            Transaction().connection.cursor().execute(*update)
        except backend.DatabaseOperationalError as error:
            raise _Overtaken from error


class UserApplication(metaclass=PoolMeta):
    """A key for okayed opens the companion's routes, and nothing else in Tryton."""

    __name__ = "res.user.application"

    @classmethod
    def __setup__(cls) -> None:
        super().__setup__()
        cls.application.selection.append((APPLICATION, "okayed"))


class Purchase(metaclass=PoolMeta):
    __name__ = "purchase.purchase"

    @classmethod
    def set_number(cls, purchases: list["Purchase"]) -> None:
        if not Transaction().context.get(REHEARSING):
            super().set_number(purchases)


class ShipmentIn(metaclass=PoolMeta):
    __name__ = "stock.shipment.in"

    @classmethod
    def preprocess_values(cls, mode: str, values: dict[str, Any]) -> dict[str, Any]:
        if mode == "create" and Transaction().context.get(REHEARSING):
            values = values | {"number": "dry run"}
        return super().preprocess_values(mode, values)
