"""Tryton's ready reports.

Its tables hold no due dates, and each document's amounts are in that document's currency. So
there is nothing on lateness or margin, and no sum across currencies.
"""

from okayed.bot.buying.model.reports import NO_COST, TODAY, Subquery, columns, stock_reports
from okayed.bot.domain.reports import Report

_HELD = Subquery(
    "held AS (SELECT sku, name, sum(on_hand) AS on_hand FROM stock GROUP BY sku, name)",
    columns("stock", "sku name on_hand"),
)
_COSTS = Subquery(
    """\
costs AS (
  SELECT DISTINCT ON (sku) sku, supplier, unit_cost FROM prices ORDER BY sku, unit_cost, supplier
)""",
    columns("prices", "sku supplier unit_cost"),
    "Cost is an item's lowest list price from any supplier. It is not Tryton's cost price.",
)
_AT_ORDER_PRICES = "Cost is the price on each order, before tax, in the order's currency."

REPORTS = (
    *stock_reports(_HELD, _COSTS),
    Report(
        "best-sellers",
        "Best sellers",
        """\
SELECT sku, name, sum(quantity) AS sold, sum(revenue) AS revenue, currency FROM sales
WHERE date > {day} - 30 AND date <= {day} GROUP BY sku, name, currency ORDER BY sold DESC, sku""",
        note=f"This covers the 30 days to {{day}}, and ranks by the quantity sold. {NO_COST}",
        needs=columns("sales", "date sku name quantity revenue currency"),
        last_day=TODAY,
    ),
    Report(
        "spend",
        "Spend by supplier",
        """\
SELECT supplier, sum(amount) AS spend, currency FROM order_lines
WHERE status IN ('confirmed', 'processing', 'done') AND date > current_date - 365
GROUP BY supplier, currency ORDER BY currency, spend DESC, supplier""",
        note=f"This covers the products ordered in the last 365 days. {_AT_ORDER_PRICES}",
        needs=columns("order_lines", "supplier amount currency status date"),
    ),
    Report(
        "open-orders",
        "Open orders",
        """\
SELECT "order", supplier, status, date,
  round(sum((quantity - received) * unit_cost), 2) AS still_to_come, currency
FROM order_lines
WHERE status IN ('draft', 'quotation', 'confirmed', 'processing') AND received < quantity
GROUP BY ALL ORDER BY date, 1""",
        note=f"A draft or a quotation has not been confirmed yet. {_AT_ORDER_PRICES}",
        needs=columns(
            "order_lines", "order supplier status date quantity received unit_cost currency"
        ),
    ),
    Report(
        "bills",
        "Bills",
        """\
SELECT supplier, supplier_number AS bill, date, status, currency, total - tax AS net, tax, total,
  number
FROM supplier_invoices
WHERE status <> 'cancelled' AND (status <> 'draft' OR supplier_number <> '')
  AND (status <> 'paid' OR date >= date_trunc('month', current_date) - INTERVAL 1 MONTH)
ORDER BY date, number""",
        note="These are of this month and last, or else unpaid. Cost is what each bill charges, "
        "in its own currency.",
        needs=columns(
            "supplier_invoices", "supplier supplier_number date status currency tax total number"
        ),
    ),
    Report("month-end", "Month end", parts=("bills", "open-orders", "stock-value")),
)
