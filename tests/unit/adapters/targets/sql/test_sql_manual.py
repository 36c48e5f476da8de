"""The manual's own settings and grants, on the Northwind sample."""

import re

import pytest

from okayed.bot.domain.refusals import Cause
from tests.support.sql import MANUAL, from_the_manual, open_site, postgres_database, set_up_postgres

PEOPLE = ("nancy", "janet", "andrew")
ORDER = {
    "customer": "Around the Horn",
    "employee": "Davolio",
    "items": [{"product": "Chang", "quantity": 3}, {"product": "Boston Crab", "quantity": 10}],
}


@pytest.fixture
async def northwind(tmp_path, postgres_url, outside_data):
    async with postgres_database(postgres_url, "sales", *PEOPLE) as database:
        await database.admin.execute(
            (outside_data / "data" / "northwind-postgres.sql").read_text("utf-8")
        )
        suffixed = f"lower(first_name) || '{database.suffix}'"
        await database.run(from_the_manual("sql").replace("lower(first_name)", suffixed))
        settings = from_the_manual("toml")
        assert len(settings.splitlines()) <= 60
        settings += re.search(r"many rows\s+```toml(.*?)```", MANUAL, re.DOTALL)[1]
        context = await set_up_postgres(database, tmp_path, settings, PEOPLE, "NORTHWIND_URL")
        async with open_site(database, context, "andrew") as site:
            assert [finding.level for finding in await site.target.diagnose()] == ["ok"]
            yield site


async def test_questions_with_joins_get_each_persons_own_rows_and_columns(northwind):
    by_country = {
        "joins": ["customers"],
        "group_by": ["customers.country"],
        "aggregates": [{"function": "count"}],
        "order_by": [{"column": "count", "descending": True}],
    }
    truth = (
        "SELECT country, count(*) FROM orders JOIN customers USING (customer_id) "
        "WHERE {} GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    for name, rows in (("nancy", "employee_id = 1"), ("andrew", "true")):
        answer = await northwind.read(name, "orders", **by_country)
        assert list(answer.rows) == await northwind.rows(truth.format(rows))

    bosses = await northwind.read(
        "nancy", "employees", joins=["reports_to"], columns=["first_name", "reports_to.last_name"]
    )
    assert ("Nancy", "Fuller") in bosses.rows
    masked = await northwind.read("nancy", "employees", columns=["home_phone"])
    assert masked.cause is Cause.FORBIDDEN
    phones = await northwind.read("andrew", "employees")
    assert phones.columns == ("employee_id", "first_name", "last_name", "home_phone", "reports_to")
    assert not await northwind.reader("nancy").may_see(phones.sources)
    crab = [{"column": "unit_price", "value": "18.4"}]
    prices = await northwind.read("nancy", "products", columns=["unit_price"], filters=crab)
    assert prices.rows == (("18.4",),)


async def test_a_category_is_repriced_row_by_row_by_someone_who_may(northwind):
    before, asked = await northwind.snapshot(), {"category": "Produce", "percent": "10"}
    by_nancy = await northwind.approved_change("reprice", asked, northwind.role("nancy"))
    assert "Unit price of Tofu: 23.25 → 25.58" in [x.text for x in by_nancy.proposal.preview.lines]
    assert (await northwind.writer.commit(by_nancy)).cause is Cause.FORBIDDEN

    receipt = await northwind.carry_out("reprice", asked)
    assert await northwind.snapshot() != before
    await northwind.undo(receipt)
    assert await northwind.snapshot() == before


async def test_a_price_is_changed_and_an_order_made_and_both_undone(northwind):
    before = await northwind.snapshot()
    change = await northwind.approved_change("change_price", {"product": "chai", "price": "19.50"})
    assert change.proposal.preview.title == "Change the price of Chai to 19.50"
    assert [line.text for line in change.proposal.preview.lines] == [
        "Unit price of Chai: 18 → 19.5"
    ]
    repriced = await northwind.writer.commit(change)

    northwind.allowed = northwind.role("nancy")
    assert (await northwind.preview("new_order", ORDER)).reason == "Chang is discontinued."
    order = {**ORDER, "items": [{"product": "Aniseed", "quantity": 3}, ORDER["items"][1]]}
    by_janet = await northwind.approved_change("new_order", order, northwind.role("janet"))
    preview = by_janet.proposal.preview
    assert preview.title == "Create an order for Around the Horn, worth $214.00"
    assert [line.text for line in preview.lines] == [
        "Taken by Nancy Davolio",
        "3 × Aniseed Syrup at 10",
        "10 × Boston Crab Meat at 18.4",
    ]
    assert await northwind.reader("andrew").may_see(preview.sources)
    assert not await northwind.reader("janet").may_see(preview.sources)
    assert (await northwind.writer.commit(by_janet)).cause is Cause.FORBIDDEN
    assert await northwind.receipts() == 1

    made = await northwind.carry_out("new_order", order)
    assert made.document.number == "NORTHWIND-2"
    lines = "SELECT product_id, quantity FROM order_details WHERE order_id > 11077 ORDER BY 1"
    assert await northwind.rows(lines) == [(3, 3), (40, 10)]
    authors = await northwind.rows("SELECT login FROM okayed_receipts ORDER BY serial")
    assert authors == [(northwind.role("andrew"),), (northwind.role("nancy"),)]

    assert (await northwind.undo(made, "janet")).cause is Cause.FORBIDDEN
    await northwind.undo(made)
    northwind.allowed = northwind.role("andrew")
    await northwind.undo(repriced)
    assert await northwind.snapshot() == before
