"""The ready reports that are the same for every target, given its SQL for stock and costs."""

from dataclasses import dataclass

from okayed.bot.domain.reports import Report

TODAY = "SELECT current_date"
"""The last day of a period of sales, in a system that records each sale as it is made."""
NO_COST = "It uses no cost: revenue is what customers were charged, less returns."
_UNCOSTED = "An item with no cost is left out of any figure that needs one."
_MARGINS = """\
sum(s.revenue) AS revenue, sum(s.sold * c.unit_cost) AS cost,
  sum(s.revenue - s.sold * c.unit_cost) AS margin,
  round(100 * sum(s.revenue - s.sold * c.unit_cost)
    / sum(s.revenue) FILTER (WHERE c.unit_cost IS NOT NULL), 1) AS margin_percent"""


@dataclass(frozen=True, slots=True)
class Subquery:
    """One or more WITH clauses, and the table.column names that an account needs to run them."""

    sql: str
    needs: tuple[str, ...]
    note: str = ""


def columns(table: str, names: str) -> tuple[str, ...]:
    return tuple(f"{table}.{name}" for name in names.split())


def stock_reports(held: Subquery, costs: Subquery, *, last_day: str = TODAY) -> tuple[Report, ...]:
    """Return the reports on stock, for a target whose `sales` has a date, sku and quantity.

    `held` defines held(sku, name, on_hand), and `costs` defines costs(sku, supplier, unit_cost).
    Each has one row for an item.
    """
    tables, at_cost = f"WITH {held.sql}, {costs.sql}", f"{costs.note} {_UNCOSTED}"
    needs = (*held.needs, *costs.needs)
    with_sales = (*needs, *columns("sales", "date sku quantity"))
    recent = "date > {day} - 90 AND date <= {day}"
    valued = """\
SELECT h.sku, h.name, h.on_hand, c.unit_cost, h.on_hand * c.unit_cost AS value
FROM held h LEFT JOIN costs c ON c.sku = h.sku WHERE h.on_hand > 0"""
    return (
        Report(
            "stock-value",
            "Stock value",
            f"{tables}\n{valued}\nORDER BY value DESC, h.sku",
            note=at_cost,
            totals=("value",),
            needs=needs,
        ),
        Report(
            "dead-stock",
            "Dead stock",
            f"""{tables}\n{valued}
  AND h.sku NOT IN (SELECT DISTINCT sku FROM sales WHERE quantity > 0 AND {recent})
ORDER BY value DESC, h.sku""",
            note=f"These are in stock, and had no sale in the 90 days to {{day}}. {at_cost}",
            totals=("value",),
            needs=with_sales,
            last_day=last_day,
        ),
        Report(
            "overstock",
            "Overstock",
            f"""{tables},
sold AS (SELECT sku, sum(quantity) AS sold FROM sales WHERE {recent} GROUP BY sku)
SELECT h.sku, h.name, h.on_hand, round(90 * h.on_hand / s.sold) AS days_of_stock,
  h.on_hand - 2 * s.sold AS excess, (h.on_hand - 2 * s.sold) * c.unit_cost AS excess_value
FROM held h JOIN sold s ON s.sku = h.sku LEFT JOIN costs c ON c.sku = h.sku
WHERE s.sold > 0 AND h.on_hand > 2 * s.sold ORDER BY excess_value DESC, h.sku""",
            note="The excess is what would be left after 180 days, at the rate of sale of the 90 "
            f"days to {{day}}. {at_cost}",
            totals=("excess_value",),
            needs=with_sales,
            last_day=last_day,
        ),
    )


def sales_reports(lines: str, costs: Subquery, *, last_day: str = TODAY) -> tuple[Report, ...]:
    """Return the reports on sales. `lines` is a table with a date, sku, quantity and amount."""
    needs = (*columns(lines, "date sku quantity amount"), "items.sku", "items.name")
    named = "named AS (SELECT DISTINCT sku, name FROM items)"
    at_cost = f"{costs.note} {_UNCOSTED}"

    def sold_in(days: int) -> str:
        return f"""\
sold AS (
  SELECT sku, sum(quantity) AS sold, sum(amount) AS revenue FROM {lines}
  WHERE date > {{day}} - {days} AND date <= {{day}} GROUP BY sku
)"""

    return (
        Report(
            "best-sellers",
            "Best sellers",
            f"""WITH {named}, {sold_in(30)}
SELECT s.sku, n.name, s.sold, s.revenue FROM sold s LEFT JOIN named n ON n.sku = s.sku
ORDER BY s.revenue DESC, s.sold DESC, s.sku""",
            note=f"This covers the 30 days to {{day}}. {NO_COST}",
            totals=("revenue",),
            needs=needs,
            last_day=last_day,
        ),
        Report(
            "revenue",
            "Revenue by month",
            f"""SELECT strftime(date, '%Y-%m') AS month, sum(amount) AS revenue FROM {lines}
GROUP BY month ORDER BY month DESC""",
            note=f"The first and last months may be incomplete. {NO_COST}",
            needs=needs,
        ),
        Report(
            "margin",
            "Margin by item",
            f"""WITH {named}, {costs.sql}, {sold_in(90)}
SELECT s.sku, n.name, {_MARGINS}
FROM sold s LEFT JOIN named n ON n.sku = s.sku LEFT JOIN costs c ON c.sku = s.sku
GROUP BY s.sku, n.name ORDER BY margin DESC, s.sku""",
            note=f"This covers the 90 days to {{day}}. {at_cost}",
            totals=("revenue", "cost", "margin"),
            needs=(*needs, *costs.needs),
            last_day=last_day,
        ),
        Report(
            "supplier-margin",
            "Margin by supplier",
            f"""WITH {costs.sql}, {sold_in(90)}
SELECT c.supplier, {_MARGINS}
FROM sold s LEFT JOIN costs c ON c.sku = s.sku
GROUP BY c.supplier ORDER BY margin DESC, c.supplier""",
            note="This covers the 90 days to {day}, with each item under the supplier that its "
            f"cost came from. {at_cost}",
            totals=("revenue", "cost", "margin"),
            needs=(*needs, *costs.needs),
            last_day=last_day,
        ),
    )
