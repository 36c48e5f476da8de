"""Suppliers' terms are imported, kept and shown."""

import pytest

from tests.support.importing import open_importer

HEADER = "name,email,order_days,min_order_value,carriage_paid,payment_days\n"
TERMS = HEADER.replace(",", " ")


@pytest.fixture
async def importer(tmp_path):
    async with open_importer(tmp_path) as opened:
        yield opened


async def test_terms_are_read_as_people_write_them(importer):
    await importer.load(
        "suppliers",
        "Supplier,E-mail,Order days,Minimum order (£),Carriage paid,Payment terms\n"
        "Acme,orders@acme.example,Thursday & Mon,£150,250.50,Net 30\n"
        "Total Produce,,mon to wed,,,\nTotal,,,150,,\n",
    )
    assert await importer.select("suppliers", TERMS) == [
        ("Acme", "orders@acme.example", "mon,thu", 150_000_000, 250_500_000, 30),
        ("Total Produce", None, "mon,tue,wed", None, None, None),
    ]


async def test_a_later_file_changes_only_the_suppliers_and_columns_that_it_has(importer):
    await importer.load("suppliers", HEADER + "Acme,a@acme.example,fri,1,2,30\nBolt,,,,,7\n")
    await importer.load("prices", "supplier,sku,unit_cost\nacme,OAT,1\n")
    report = await importer.load("suppliers", "name,payment_days,order_days\nACME,14,\n")

    assert (report.imported, report.replaced) == (1, 1)
    assert await importer.select("suppliers", TERMS) == [
        ("Acme", "a@acme.example", None, 1_000_000, 2_000_000, 14),
        ("Bolt", None, None, None, None, 7),
    ]


REFUSED = {
    "days": (HEADER + "Acme,,1 3,,,\n", "line 2: '1 3' is not days of the week"),
    "address": (HEADER + "Acme,0113 496 0000,,,,\n", "is not one e-mail address"),
    "terms": (HEADER + "Acme,,,,,30 days EOM\n", "is not a number of days"),
    "twice": (HEADER + "Acme,,,,,30\nacme,,,,,14\n", "give different terms"),
    "items": ("sku,name,on_hand\nOAT,Oat milk,3\n", "its columns are those of items"),
    "a contact": ("Name,Company\nAnn Lee,Acme\n", "name could be 'Name' or 'Company'"),
}


@pytest.mark.parametrize("name", REFUSED)
async def test_a_bad_file_is_refused_with_its_cause(importer, name):
    content, cause = REFUSED[name]
    assert cause in await importer.refusal("suppliers", content)
