"""ERPNext's ready reports. A stage of 0 is a draft, 1 is submitted and 2 is cancelled."""

from okayed.bot.buying.model.reports import Subquery, columns, sales_reports, stock_reports
from okayed.bot.domain.reports import Report

_HELD = Subquery(
    """\
held AS (
  SELECT s.sku, i.name, sum(s.on_hand) AS on_hand
  FROM stock s JOIN items i ON i.sku = s.sku JOIN warehouses w ON w.name = s.warehouse
  GROUP BY s.sku, i.name
)""",
    (*columns("stock", "sku warehouse on_hand"), *columns("items", "sku name"), "warehouses.name"),
)
_COSTS = Subquery(
    """\
costs AS (
  SELECT DISTINCT ON (sku) sku, supplier, round(amount / quantity, 6) AS unit_cost
  FROM receipt_lines WHERE stage = 1 AND quantity > 0 ORDER BY sku, date DESC, receipt DESC, line
)""",
    columns("receipt_lines", "sku supplier amount quantity stage date receipt line"),
    "Cost is the price on an item's last goods receipt, before tax. It is not ERPNext's valuation.",
)
_AT_ORDER_PRICES = "Cost is the price on each order, before tax, in the company's currency."
_AWAITED = "status NOT IN ('Closed', 'Completed', 'Delivered') AND units_received < units"
_ORDER_LINES = columns("order_lines", "order supplier status stage sku name units units_received")
_BILLS = columns(
    "supplier_invoices", "supplier supplier_number date due status stage currency total number"
)
_AS_BILLED = (
    "Drafts are included. Cost is what each bill charges, in its own currency, and what is "
    "outstanding is in the currency of the supplier's account."
)

REPORTS = (
    *stock_reports(_HELD, _COSTS),
    *sales_reports("revenue", _COSTS),
    Report(
        "spend",
        "Spend by supplier",
        """\
SELECT supplier, sum(amount) AS spend FROM invoice_lines
WHERE stage = 1 AND date > current_date - 365 AND date <= current_date
GROUP BY supplier ORDER BY spend DESC, supplier""",
        note="This covers the last 365 days. Cost is what submitted bills charge, before tax.",
        totals=("spend",),
        needs=columns("invoice_lines", "supplier amount stage date"),
    ),
    Report(
        "open-orders",
        "Open orders",
        f"""\
SELECT "order", supplier, status, date,
  round(sum(amount * (1 - units_received / units)), 2) AS still_to_come
FROM order_lines WHERE stage < 2 AND {_AWAITED} GROUP BY ALL ORDER BY date, 1""",
        note=f"A draft has not been placed yet. {_AT_ORDER_PRICES}",
        totals=("still_to_come",),
        needs=(*_ORDER_LINES, *columns("order_lines", "date amount")),
    ),
    Report(
        "late",
        "Late orders",
        f"""\
SELECT "order", supplier, sku, name, units - units_received AS missing, unit, due AS due_on,
  current_date - due AS days_late
FROM order_lines WHERE stage = 1 AND {_AWAITED} AND due < current_date ORDER BY due, 1, sku""",
        note="A line is due on its Required By date. It uses no cost.",
        needs=(*_ORDER_LINES, *columns("order_lines", "unit due")),
    ),
    Report(
        "received-not-billed",
        "Received and not billed",
        """\
WITH waiting AS (
  SELECT order_line, sum(quantity) AS unbilled FROM (
    SELECT order_line, quantity FROM receipt_lines WHERE stage = 1
    UNION ALL SELECT order_line, -quantity FROM invoice_lines WHERE stage < 2
  ) GROUP BY order_line
)
SELECT l."order", l.supplier, l.sku, l.name, w.unbilled,
  round(w.unbilled * l.amount / l.quantity, 2) AS value
FROM waiting w JOIN order_lines l ON l.line = w.order_line
WHERE w.unbilled > 0 ORDER BY 1, l.sku""",
        note="A draft bill counts as billed. Goods that came without an order are left out. "
        + _AT_ORDER_PRICES,
        totals=("value",),
        needs=(
            *columns("order_lines", "order supplier sku name line amount quantity"),
            *columns("receipt_lines", "order_line quantity stage"),
            *columns("invoice_lines", "order_line quantity stage"),
        ),
    ),
    Report(
        "bills-due",
        "Bills due",
        """\
SELECT supplier, supplier_number AS bill, due AS due_on, status, currency, total, outstanding,
  number
FROM supplier_invoices WHERE stage < 2 AND outstanding <> 0 ORDER BY due, date, number""",
        note=_AS_BILLED,
        needs=(*_BILLS, "supplier_invoices.outstanding"),
    ),
    Report(
        "bills",
        "Bills",
        """\
SELECT supplier, supplier_number AS bill, date, due AS due_on, currency, net_total AS net,
  total - net_total AS tax_and_charges, total, outstanding, status, number
FROM supplier_invoices WHERE stage < 2
  AND (outstanding <> 0 OR date >= date_trunc('month', current_date) - INTERVAL 1 MONTH)
ORDER BY date, number""",
        note=f"These are of this month and last, or else unpaid. {_AS_BILLED}",
        needs=(*_BILLS, *columns("supplier_invoices", "outstanding net_total")),
    ),
    Report(
        "month-end",
        "Month end",
        parts=("bills", "received-not-billed", "open-orders", "stock-value"),
    ),
)
