"""Plans over an ERP's pages give exact answers, or none."""

from datetime import date
from decimal import Decimal

import pytest

from okayed.adapters.targets.erp.plans import MOST_ROWS, TOO_MANY, resolve
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Column, Plan, Table
from okayed.bot.domain.refusals import Refusal

ACCOUNT = Account("erp", "bea")
TABLES = (
    Table("items", (Column("sku", "text"), Column("name", "text"), Column("cost", "decimal"))),
    Table(
        "sales",
        (Column("date", "date"), Column("sku", "text"), Column("amount", "decimal")),
        joins=("items", "hidden"),
    ),
)
SALES = [
    {"date": date(2026, 11, 29), "sku": "OAT", "amount": Decimal("0.10"), "items.name": "Oat milk"},
    {"date": date(2026, 11, 30), "sku": "OAT", "amount": Decimal("0.20"), "items.name": "Oat milk"},
    {"date": date(2026, 12, 1), "sku": "TEA", "amount": None, "items.name": "Tea"},
    {"date": date(2026, 12, 2), "sku": None, "amount": Decimal("7.00"), "items.name": None},
]
TOTAL = {"function": "sum", "column": "amount"}


async def run(rows=SALES, take=None, **plan):
    async def pages():
        yield rows[:1]
        yield rows[1:]

    reading = resolve(Plan.model_validate({"table": "sales", **plan}), TABLES)
    return (
        reading if isinstance(reading, Refusal) else await reading.evidence(pages(), ACCOUNT, take)
    )


@pytest.mark.parametrize(
    ("plan", "rows"),
    [
        (
            {"filters": [{"column": "sales.sku", "value": "oat"}], "aggregates": [TOTAL]},
            [("0.30",)],
        ),
        (
            {"group_by": ["date"], "period": "week", "aggregates": [TOTAL, {"function": "count"}]},
            [("2026-11-23", "0.10", 1), ("2026-11-30", "7.20", 3)],
        ),
        (
            {
                "group_by": ["sku"],
                "aggregates": [TOTAL],
                "order_by": [{"column": "sum_amount", "descending": True}],
            },
            [(None, "7.00"), ("OAT", "0.30"), ("TEA", None)],
        ),
        (
            {"columns": ["sku"], "filters": [{"column": "sku", "op": "!=", "value": "OAT"}]},
            [("TEA",), (None,)],
        ),
        (
            {
                "joins": ["items"],
                "columns": ["amount"],
                "filters": [{"column": "items.name", "op": "contains", "value": "MILK"}],
                "order_by": [{"column": "date", "descending": True}],
            },
            [("0.20",), ("0.10",)],
        ),
        (
            {
                "filters": [{"column": "date", "op": ">", "value": "2027-01-01"}],
                "aggregates": [TOTAL, {"function": "count"}],
            },
            [(None, 0)],
        ),
        ({"aggregates": [{"function": "avg", "column": "amount"}]}, [("2.4333",)]),
    ],
)
async def test_a_plan_is_evaluated_exactly_across_pages(plan, rows):
    assert list((await run(**plan)).rows) == rows


async def test_the_source_names_every_column_and_a_cut_list_says_so():
    evidence = await run(limit=3)

    assert evidence.sources[0].plan.columns == ["date", "sku", "amount"]
    assert (len(evidence.rows), evidence.truncated) == (3, True)


@pytest.mark.parametrize(
    ("plan", "complaint"),
    [
        ({"order_by": [{"column": "margin"}]}, "There is no column 'margin'"),
        ({"joins": ["hidden"]}, "can't be joined to 'hidden'"),
        ({"filters": [{"column": "date", "value": "soon"}]}, "Compare date with a date"),
        (
            {"joins": ["items"], "aggregates": [{"function": "sum", "column": "items.cost"}]},
            "would count it again",
        ),
    ],
)
async def test_a_bad_plan_is_refused_in_words(plan, complaint):
    assert complaint in (await run(**plan)).reason


async def test_too_many_rows_are_refused_and_never_partly_summed():
    assert await run(SALES[:1] * (MOST_ROWS + 1), aggregates=[TOTAL]) == TOO_MANY


async def test_a_select_gets_every_matching_row_or_none():
    pages = []

    async def take(page):
        pages.append(page)

    later = [{"column": "date", "op": ">=", "value": "2026-11-30"}]
    plan = {"filters": later, "group_by": ["sku"], "aggregates": [TOTAL, {"function": "count"}]}
    assert await run(SALES[:1] * (MOST_ROWS + 1), take, **plan) == TOO_MANY
    await run(SALES, take, limit=1, **plan)

    assert pages == [[["OAT", "TEA", None], ["0.20", None, "7.00"], [1, 1, 1]]]
