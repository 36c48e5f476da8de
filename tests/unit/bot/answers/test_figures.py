"""A SELECT's figures are exact, typed, and in the business's time."""

from datetime import date, datetime
from decimal import Decimal

from okayed.adapters.targets.shop.opening import as_target, open_shop
from tests.support.selects import Asker, open_tables
from tests.support.shop import fill_shop, shop_context

BILLS = """
CREATE TABLE bills ("Payee" TEXT, total NUMERIC, rate FLOAT, due DATE, paid TIMESTAMPTZ);
INSERT INTO bills VALUES
    ('Acme', 0.10, 0.000000001, '2026-06-30', '2026-06-30 23:30:00+00:00'),
    ('Acme', 0.20, 0.5, '2026-07-01', '2026-06-30 22:30:00+00:00'),
    ('Birch', 2469134.01, NULL, '2026-07-02', NULL);
"""


async def test_money_is_exact_and_days_are_the_businesss(engine, tmp_path, database_url):
    async with open_tables(database_url, tmp_path, BILLS, ["bills"]) as (reader, _):
        books = Asker(engine, reader)
        for query, expected in {
            "SELECT sum(total) = 0.3 FROM bills WHERE payee = 'Acme'": True,
            "SELECT round(max(total) / 2, 2) FROM bills": Decimal("1234567.01"),
            "SELECT (max(total) / 2)::DECIMAL(12, 2) FROM bills": Decimal("1234567.01"),
            "SELECT max(total)::FLOAT FROM bills": Decimal("2469134.01"),
            "SELECT round(1.0045::NUMERIC, 2)": Decimal(1),
            "SELECT sum(rate) FROM bills": Decimal("0.500000001"),
            "SELECT sum(total) / sum(0) FROM bills": None,
            "SELECT count(*) % 0 FROM bills": None,
            "SELECT total FROM bills WHERE due = current_date": Decimal("0.2"),
            "SELECT total FROM bills WHERE paid::DATE = '2026-07-01'": Decimal("0.1"),
            "SELECT total FROM bills WHERE paid >= today()": Decimal("0.1"),
            "SELECT total FROM bills WHERE paid < now() - INTERVAL 1 MINUTE": Decimal("0.2"),
            "SELECT max(paid) FROM bills": datetime.fromisoformat("2026-07-01 00:30"),
            "SELECT date_trunc('month', max(due)) FROM bills": date(2026, 7, 1),
            "SELECT payee FROM bills ORDER BY rate DESC LIMIT 1": "Acme",
        }.items():
            assert (await books.result(query)).rows == ((expected,),), query


async def test_money_keeps_its_pennies_beside_a_rounded_figure(engine, tmp_path):
    url = f"sqlite:///{tmp_path}/bills.db"
    async with open_tables(url, tmp_path, BILLS, ["bills"]) as (reader, _):
        books = Asker(engine, reader)
        for coarse in (
            "round(avg(total))",
            "sum(round(total, 1))",
            "floor(max(total))",
            "ceil(max(total))",
            "trunc(max(total))",
            "sum(total::DECIMAL(12, 0))",
            "sum(1.5 * length(payee))",
        ):
            both = f"SELECT sum(total) FROM bills UNION ALL SELECT {coarse} FROM bills"
            assert (await books.rows(both))[0] == ("2469134.31",), coarse
        some = "SELECT sum(CASE WHEN payee = 'Birch' THEN round(total) ELSE total END) FROM bills"
        assert await books.rows(some) == [("2469134.3",)]
        written = "SELECT round(100 / 3, 1) || '%', concat('£', round(2.5, 2)), round(2.5)::TEXT"
        assert await books.rows(written) == [("33.3%", "£2.50", "3")]


async def test_a_code_of_fixed_width_is_read_without_padding(engine, tmp_path, database_url):
    script = "CREATE TABLE lots (code CHAR(5)); INSERT INTO lots VALUES ('ab');"
    async with open_tables(database_url, tmp_path, script, ["lots"]) as (reader, _):
        found = await Asker(engine, reader).rows("SELECT code FROM lots WHERE code = 'ab'")

    assert found == [("ab",)]


async def test_a_time_that_sqlite_cannot_read_is_not_taken_for_none(engine, tmp_path):
    script = """
        CREATE TABLE calls (made DATETIME, ended DATETIME);
        INSERT INTO calls VALUES ('30/06/2026 10:00', ''), (NULL, 1767600000);
    """
    url = f"sqlite:///{tmp_path}/calls.db"
    async with open_tables(url, tmp_path, script, ["calls"]) as (reader, _):
        calls = Asker(engine, reader)

        assert await calls.rows("SELECT count(ended) FROM calls") == [(1,)]
        for query in ("SELECT max(made) FROM calls", "FROM calls WHERE made > '2026-01-01'"):
            assert "calls.made holds a value that is not a time" in await calls.refusal(query)


async def test_another_letter_case_is_pointed_out(engine, tmp_path, database_url):
    async with open_tables(database_url, tmp_path, BILLS, ["bills"]) as (reader, _):
        books = Asker(engine, reader)
        for query in (
            "SELECT sum(total) FROM bills WHERE payee = 'ACME'",
            "SELECT sum(total) FROM bills WHERE payee IN ('Birch', 'acme')",
            "SELECT sum(total) FROM bills WHERE payee != 'acme'",
            "WITH b AS (SELECT payee AS who FROM bills) SELECT * FROM b WHERE who LIKE 'ac%'",
        ):
            (remark,) = (await books.result(query)).remarks
            assert "No Payee in bills matches" in remark and "but 'Acme' does" in remark
        right = await books.result("SELECT 1 FROM bills WHERE payee IN ('Acme', 'acm', 'Nobody')")
        assert right.remarks == ()


async def test_sqlites_loose_cells_are_read_exactly_or_refused(engine, tmp_path):
    script = """
        CREATE TABLE odd (
            units INTEGER, day DATE, code, tag TEXT COLLATE NOCASE, price REAL, at DATE);
        INSERT INTO odd VALUES (2.5, '2026-01-05 10:00', 7, 'a', 'n/a', 1767600000),
            ('', '', '7', 'A', 1, NULL);
    """
    async with open_tables(f"sqlite:///{tmp_path}/odd.db", tmp_path, script, ["odd"]) as (
        reader,
        _,
    ):
        odd = Asker(engine, reader)

        assert await odd.rows("SELECT sum(units) FROM odd") == [("2.5",)]
        assert await odd.rows("SELECT count(*) FROM odd WHERE day <= '2026-01-05'") == [(1,)]
        assert await odd.rows("SELECT count(*) FROM odd WHERE code = '7'") == [(2,)]
        assert await odd.rows("SELECT count(DISTINCT tag) FROM odd") == [(2,)]
        refusal = await odd.refusal("SELECT sum(price) FROM odd")
        assert "odd.price holds a value that is not a number" in refusal
        refusal = await odd.refusal("""SELECT count(*) FROM odd WHERE "at" > '2026-01-01'""")
        assert "odd.at holds a value that is not a date" in refusal


async def test_columns_carry_their_currency_across_targets(engine, tmp_path):
    async with (
        open_shop(shop_context(tmp_path)) as shop,
        open_shop(shop_context(tmp_path, name="paris", currency="EUR")) as paris,
    ):
        await fill_shop(shop)
        await fill_shop(paris)
        both = Asker(engine, *(as_target(each).target.reader("viewer") for each in (shop, paris)))

        result = await both.result("""
            WITH ours AS (SELECT sku, max(unit_cost) AS cost FROM shop.prices GROUP BY sku)
            SELECT sku AS "Code", round(sum(quantity * cost), 2) AS cost, sum(amount),
                sum(amount) / sum(quantity) AS price, sum(amount) / sum(amount) AS share,
                sum(quantity) / 8 AS eighth, count(*) AS lines, sum(amount - cost) AS muddle
            FROM paris.sales JOIN ours USING (sku) WHERE sku = 'BUTTER' GROUP BY sku
        """)

        assert [(c.name, c.kind, c.currency) for c in result.columns] == [
            ("Code", "text", ""),
            ("cost", "decimal", "GBP"),
            ("sum(amount)", "decimal", "EUR"),
            ("price", "decimal", "EUR"),
            ("share", "decimal", ""),
            ("eighth", "quantity", ""),
            ("lines", "integer", ""),
            ("muddle", "decimal", ""),
        ]
        figures = ("BUTTER", "166.50", "288.00", "3.20", "1", 11.25, 90, "121.5")
        assert result.as_evidence().rows == (figures,)
        assert result.remarks == ("muddle mixes EUR and GBP, with no conversion.",)
        assert {source.account.target for source in result.sources} == {"shop", "paris"}
        assert "shop.sales or paris.sales" in await both.refusal("SELECT count(*) FROM sales")
