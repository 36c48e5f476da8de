"""Accepting a delivery, as a draft supplier shipment of the moves that a purchase awaits."""

from collections import Counter, defaultdict
from decimal import Decimal
from typing import Any

from trytond.pool import Pool
from trytond.transaction import Transaction

from trytond.modules.okayed import units
from trytond.modules.okayed.accepted import Accepted, outcome, values_of
from trytond.modules.okayed.desk import Desk, Record, Refused
from trytond.modules.okayed.names import find_document, find_products
from trytond.modules.okayed.tables import CONFIRMED, MOVES, ORDER_LINES, ORDERS, SHIPMENTS

_HEADER = "company supplier contact_address warehouse warehouse_input warehouse_storage reference"


def accept_receipt(desk: Desk, order: str, items: list[dict[str, Any]], reference: str) -> Accepted:
    purchase, reference = find_document(desk, ORDERS, order, ""), reference.strip()
    number = units.number_of(purchase)
    if purchase.state not in CONFIRMED:
        raise Refused(f"{number} is not confirmed yet. Confirm it in Tryton first.")
    if reference:
        _check_note_is_new(desk, purchase, reference)
    due = _due(desk, purchase)
    products = find_products(desk, (item["sku"] for item in items))
    asked: Counter[Record] = Counter()
    for item in items:
        asked[products[item["sku"]]] += item["quantity"]
    arriving = asked or {p: int(sum(map(units.pieces_on, moves))) for p, moves in due.items()}
    if not any(arriving.values()):
        raise Refused(f"Nothing more is due on {number}, counting its draft shipments.")
    shares = [
        share
        for product, pieces in arriving.items()
        for share in _shares(number, product, due[product], pieces)
    ]
    lines = [
        {"sku": units.sku_of(product), "name": product.name, "pieces": pieces}
        for product, pieces in arriving.items()
        if pieces
    ]
    figures = {"order": number, "supplier": purchase.party.name, "reference": reference}
    return Accepted(figures | {"lines": lines}, lambda: _write(purchase, shares, reference))


def _check_note_is_new(desk: Desk, purchase: Record, reference: str) -> None:
    for earlier in desk.require(SHIPMENTS, purchase.shipments, "number reference status"):
        same = (earlier.reference or "").casefold() == reference.casefold()
        if same and earlier.state != "cancelled":
            recorded = units.number_of(earlier)
            raise Refused(f"Delivery note {reference} is already recorded as {recorded}.")


def _due(desk: Desk, purchase: Record) -> dict[Record, list[Record]]:
    lines = [line for line in purchase.line_lines if line.product and line.quantity > 0]
    desk.require(ORDER_LINES, lines, "sku name quantity received")
    waiting = (m for line in lines for m in line.moves if m.state == "draft" and not m.shipment)
    due = defaultdict(list)
    for move in desk.require(MOVES, sorted(waiting, key=int), "quantity"):
        due[move.product].append(move)
    return due


def _shares(
    number: str, product: Record, moves: list[Record], pieces: int
) -> list[tuple[Record, float]]:
    """How much of each move arrives, in the move's own unit."""
    if pieces > (due := sum(map(units.pieces_on, moves), Decimal(0))):
        raise Refused(
            f"{number} has {due:,} of {product.name} still due, counting its draft shipments, "
            f"so {pieces:,} can't be received."
        )
    shares, left = [], Decimal(pieces)
    for move in moves:
        if taken := min(left, units.pieces_on(move)):
            if (quantity := units.in_unit(product, taken, move.unit)) is None:
                pack = units.pieces(product, move.unit.rounding, move.unit)
                raise Refused(
                    f"{product.name} was ordered by the {move.unit.name}, so it is received in "
                    f"lots of {pack:,}. {pieces - taken % pack + pack:,} would do."
                )
            shares.append((move, quantity))
            left -= taken
    return shares


def _write(purchase: Record, shares: list[tuple[Record, float]], reference: str) -> dict[str, Any]:
    Move, Shipment = Pool().get(MOVES.model), Pool().get(SHIPMENTS.model)
    for move, quantity in shares:
        if rest := move.unit.round(move.quantity - quantity):
            # The rest stays awaited, and both parts stay tied to the order's invoice.
            with Transaction().set_context(_stock_move_split=True):
                Move.copy([move], default={"quantity": rest})
            Move.write([move], {"quantity": quantity})
    shipment = Shipment(
        company=purchase.company,
        supplier=purchase.party,
        warehouse=purchase.warehouse,
        reference=reference or None,
    )
    shipment.on_change_supplier()
    shipment.on_change_warehouse()
    moves = {"incoming_moves": [("add", [move.id for move, _ in shares])]}
    (made,) = Shipment.create([values_of(shipment, _HEADER) | moves])
    return outcome(made)
