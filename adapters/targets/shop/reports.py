"""The shop's ready reports."""

from okayed.bot.domain.reports import Report

_STOCK = "stock AS (SELECT sku, name, sum(on_hand) AS on_hand FROM items GROUP BY sku, name)"
_COSTS = """\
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
)"""
_AT_COST = (
    "Cost is the last price paid for an item, or its lowest list price if it was never bought. "
    "An item with neither has no cost, and is left out of any figure that needs one."
)
_NO_COST = "It uses no cost: revenue is what customers paid, less returns."
_AT_ORDER_PRICES = "Cost is the price on each order, before tax."
_COST_COLUMNS = ("items.on_hand", "prices.unit_cost")
_LAST_SALE = "SELECT max(date) FROM sales WHERE date <= current_date"
_MARGINS = """\
sum(s.revenue) AS revenue, sum(s.sold * c.unit_cost) AS cost,
  sum(s.revenue - s.sold * c.unit_cost) AS margin,
  round(100 * sum(s.revenue - s.sold * c.unit_cost)
    / sum(s.revenue) FILTER (WHERE c.unit_cost IS NOT NULL), 1) AS margin_percent"""


def _sold_in(days: int) -> str:
    return f"""\
sold AS (
  SELECT sku, sum(quantity) AS sold, sum(amount) AS revenue FROM sales
  WHERE date > {{day}} - {days} AND date <= {{day}} GROUP BY sku
)"""


_STOCK_REPORTS = (
    Report(
        "stock-value",
        "Stock value",
        f"""\
WITH {_STOCK}, {_COSTS}
SELECT s.sku, s.name, s.on_hand, c.unit_cost, s.on_hand * c.unit_cost AS value
FROM stock s LEFT JOIN costs c ON c.sku = s.sku
WHERE s.on_hand > 0 ORDER BY value DESC, s.sku""",
        note=_AT_COST,
        totals=("value",),
        needs=_COST_COLUMNS,
    ),
    Report(
        "dead-stock",
        "Dead stock",
        f"""\
WITH {_STOCK}, {_COSTS}
SELECT s.sku, s.name, s.on_hand, c.unit_cost, s.on_hand * c.unit_cost AS value
FROM stock s LEFT JOIN costs c ON c.sku = s.sku
WHERE s.on_hand > 0
  AND s.sku NOT IN (SELECT DISTINCT sku FROM sales WHERE quantity > 0 AND date > {{day}} - 90)
ORDER BY value DESC, s.sku""",
        note=f"These are in stock, and had no sale in the 90 days to {{day}}. {_AT_COST}",
        totals=("value",),
        needs=_COST_COLUMNS,
        last_day=_LAST_SALE,
    ),
    Report(
        "overstock",
        "Overstock",
        f"""\
WITH {_STOCK}, {_COSTS}, {_sold_in(90)}
SELECT s.sku, s.name, s.on_hand, round(90 * s.on_hand / d.sold) AS days_of_stock,
  s.on_hand - 2 * d.sold AS excess, (s.on_hand - 2 * d.sold) * c.unit_cost AS excess_value
FROM stock s JOIN sold d ON d.sku = s.sku LEFT JOIN costs c ON c.sku = s.sku
WHERE d.sold > 0 AND s.on_hand > 2 * d.sold ORDER BY excess_value DESC, s.sku""",
        note="The excess is what would be left after 180 days, at the rate of sale of the 90 days "
        f"to {{day}}. {_AT_COST}",
        totals=("excess_value",),
        needs=_COST_COLUMNS,
        last_day=_LAST_SALE,
    ),
)

_SALES_REPORTS = (
    Report(
        "best-sellers",
        "Best sellers",
        f"""\
WITH {_STOCK}, {_sold_in(30)}
SELECT d.sku, s.name, d.sold, d.revenue FROM sold d LEFT JOIN stock s ON s.sku = d.sku
ORDER BY d.revenue DESC, d.sold DESC, d.sku""",
        note=f"This covers the 30 days to {{day}}. {_NO_COST}",
        totals=("revenue",),
        needs=("sales.amount",),
        last_day=_LAST_SALE,
    ),
    Report(
        "revenue",
        "Revenue by month",
        """\
SELECT strftime(date_trunc('month', date), '%Y-%m') AS month, sum(amount) AS revenue
FROM sales GROUP BY month ORDER BY month DESC""",
        note=f"The last sale on record is from {{day}}. {_NO_COST}",
        needs=("sales.amount",),
        last_day=_LAST_SALE,
    ),
    Report(
        "margin",
        "Margin by item",
        f"""\
WITH {_STOCK}, {_COSTS}, {_sold_in(90)}
SELECT s.sku, i.name, {_MARGINS}
FROM sold s LEFT JOIN stock i ON i.sku = s.sku LEFT JOIN costs c ON c.sku = s.sku
GROUP BY s.sku, i.name ORDER BY margin DESC, s.sku""",
        note=f"This covers the 90 days to {{day}}. {_AT_COST}",
        totals=("revenue", "cost", "margin"),
        needs=_COST_COLUMNS,
        last_day=_LAST_SALE,
    ),
    Report(
        "supplier-margin",
        "Margin by supplier",
        f"""\
WITH {_COSTS}, {_sold_in(90)}
SELECT c.supplier, {_MARGINS}
FROM sold s LEFT JOIN costs c ON c.sku = s.sku
GROUP BY c.supplier ORDER BY margin DESC, c.supplier""",
        note="This covers the 90 days to {day}, with each item under the supplier of its cost. "
        + _AT_COST,
        totals=("revenue", "cost", "margin"),
        needs=_COST_COLUMNS,
        last_day=_LAST_SALE,
    ),
)

_BUYING_REPORTS = (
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
WITH {_STOCK}, waiting AS (
  SELECT o.number, o.supplier, l.sku, l.quantity - l.received AS missing,
    coalesce(o.needed_by, o.placed_on + CAST(o.lead_time_days AS INTEGER)) AS due_on
  FROM orders o JOIN order_lines l ON l."order" = o.number
  WHERE o.status = 'submitted' AND l.received < l.quantity
)
SELECT w.number AS "order", w.supplier, w.sku, s.name, w.missing, w.due_on,
  current_date - w.due_on AS days_late
FROM waiting w LEFT JOIN stock s ON s.sku = w.sku
WHERE w.due_on < current_date ORDER BY w.due_on, w.number, w.sku""",
        note="An order is due on its needed-by date, or else its lead time after it was placed. "
        "It uses no cost.",
        needs=("orders.status",),
    ),
    Report(
        "received-not-billed",
        "Received and not billed",
        f"""\
WITH {_STOCK}
SELECT o.number AS "order", o.supplier, l.sku, s.name, l.unbilled, l.unit_cost,
  l.unbilled * l.unit_cost AS value
FROM order_lines l JOIN orders o ON o.number = l."order" LEFT JOIN stock s ON s.sku = l.sku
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
  CASE WHEN due_on < current_date THEN current_date - due_on END AS days_overdue,
  outstanding, number
FROM supplier_invoices WHERE outstanding <> 0 ORDER BY due_on, date, number""",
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
)

REPORTS = (
    *_STOCK_REPORTS,
    *_SALES_REPORTS,
    *_BUYING_REPORTS,
    Report(
        "month-end",
        "Month end",
        parts=("bills", "received-not-billed", "open-orders", "stock-value"),
    ),
)
