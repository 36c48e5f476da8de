"""The shop's ready reports. A role lacks only costs, so one column decides who may run each."""

from okayed.bot.buying.model.reports import Subquery, sales_reports, stock_reports
from okayed.bot.domain.reports import Report

_HELD = Subquery(
    "held AS (SELECT sku, name, sum(on_hand) AS on_hand FROM items GROUP BY sku, name)",
    ("items.on_hand",),
)
_COSTS = Subquery(
    """\
paid AS (
  SELECT sku, date, supplier, unit_cost FROM purchases WHERE quantity > 0 AND unit_cost IS NOT NULL
  UNION ALL
  SELECT l.sku, o.date, o.supplier, l.unit_cost
  FROM order_lines l JOIN orders o ON o.number = l."order" WHERE l.received > 0
), listed AS (
  SELECT DISTINCT ON (sku, supplier) sku, supplier, unit_cost FROM prices
  WHERE unit_cost IS NOT NULL ORDER BY sku, supplier, min_order
), costs AS (
  SELECT DISTINCT ON (sku) sku, supplier, unit_cost
  FROM (SELECT * FROM paid UNION ALL SELECT sku, NULL AS date, supplier, unit_cost FROM listed)
  ORDER BY sku, date DESC, unit_cost, supplier
)""",
    ("prices.unit_cost",),
    "Cost is the last price paid for an item, or its lowest list price if it was never bought.",
)
_LAST_SALE = "SELECT max(date) FROM sales WHERE date <= current_date"
_AT_ORDER_PRICES = "Cost is the price on each order, before tax."

REPORTS = (
    *stock_reports(_HELD, _COSTS, last_day=_LAST_SALE),
    *sales_reports("sales", _COSTS, last_day=_LAST_SALE),
    Report(
        "spend",
        "Spend by supplier",
        """\
SELECT supplier, sum(amount) AS spend FROM (
  SELECT supplier, quantity * unit_cost AS amount FROM purchases
  WHERE date > current_date - 365 AND date <= current_date
  UNION ALL
  SELECT o.supplier, l.received * l.unit_cost
  FROM order_lines l JOIN orders o ON o.number = l."order"
  WHERE l.received > 0 AND o.date > current_date - 365
) GROUP BY supplier ORDER BY spend DESC, supplier""",
        note="This covers the last 365 days: imported purchases, and what has arrived of orders "
        "made here. Cost is the price on each purchase or order, before tax.",
        totals=("spend",),
        needs=("purchases.unit_cost",),
    ),
    Report(
        "open-orders",
        "Open orders",
        """\
SELECT o.number AS "order", o.supplier, o.status, o.date, o.total,
  sum(greatest(l.quantity - l.received, 0) * l.unit_cost) AS still_to_come
FROM orders o JOIN order_lines l ON l."order" = o.number
WHERE o.status IN ('draft', 'submitted') GROUP BY ALL ORDER BY o.date, o.number""",
        note=f"A draft has not been placed yet. {_AT_ORDER_PRICES}",
        totals=("still_to_come",),
        needs=("order_lines.unit_cost",),
    ),
    Report(
        "late",
        "Late orders",
        f"""\
WITH {_HELD.sql}, waiting AS (
  SELECT o.number, o.supplier, l.sku, l.quantity - l.received AS missing,
    coalesce(o.needed_by, o.placed_on + CAST(o.lead_time_days AS INTEGER)) AS due_on
  FROM orders o JOIN order_lines l ON l."order" = o.number
  WHERE o.status = 'submitted' AND l.received < l.quantity
)
SELECT w.number AS "order", w.supplier, w.sku, s.name, w.missing, w.due_on,
  current_date - w.due_on AS days_late
FROM waiting w LEFT JOIN held s ON s.sku = w.sku
WHERE w.due_on < current_date ORDER BY w.due_on, w.number, w.sku""",
        note="An order is due on its needed-by date, or else its lead time after it was placed. "
        "It uses no cost.",
        needs=("orders.status",),
    ),
    Report(
        "received-not-billed",
        "Received and not billed",
        f"""\
WITH {_HELD.sql}
SELECT o.number AS "order", o.supplier, l.sku, s.name, l.unbilled, l.unit_cost,
  l.unbilled * l.unit_cost AS value
FROM order_lines l JOIN orders o ON o.number = l."order" LEFT JOIN held s ON s.sku = l.sku
WHERE l.unbilled > 0 ORDER BY o.number, l.sku""",
        note=_AT_ORDER_PRICES,
        totals=("value",),
        needs=("order_lines.unit_cost",),
    ),
    Report(
        "bills-due",
        "Bills due",
        """\
SELECT supplier, supplier_number AS bill, due_on,
  CASE WHEN outstanding > 0 AND due_on < current_date THEN current_date - due_on END
    AS days_overdue,
  outstanding, number
FROM supplier_invoices WHERE outstanding <> 0 ORDER BY coalesce(due_on, date), date, number""",
        note="Cost is what each bill charges, with tax, less any deposit. A credit is negative.",
        totals=("outstanding",),
        needs=("supplier_invoices.outstanding",),
    ),
    Report(
        "bills",
        "Bills",
        """\
SELECT supplier, supplier_number AS bill, date, due_on, total - coalesce(tax, 0) AS net, tax, total,
  outstanding, number
FROM supplier_invoices WHERE status <> 'cancelled'
  AND (outstanding <> 0 OR date >= date_trunc('month', current_date) - INTERVAL 1 MONTH)
ORDER BY date, number""",
        note="These are the bills and credits of this month and last, and older ones that are "
        "unpaid. Cost is what each bill charges.",
        totals=("net", "tax", "total", "outstanding"),
        needs=("supplier_invoices.total",),
    ),
    Report(
        "month-end",
        "Month end",
        parts=("bills", "received-not-billed", "open-orders", "stock-value"),
    ),
)
