"""Fills a new Tryton with a small business and prints its ids and keys. Runs in Tryton's Python."""

import json
from decimal import Decimal

from trytond.pool import Pool
from trytond.transaction import Transaction, TransactionError

BUYING, STOCK, BOOKS = "purchase.group_purchase", "stock.group_stock", "account.group_account"
GROUPS = {
    "manager": [BUYING, STOCK, BOOKS],
    "buyer": [BUYING],
    "buyer2": [BUYING],
    "storeman": [STOCK],
    "accountant": [BOOKS],
    "viewer": ["okayed.group_reader"],
    "auditor": ["okayed.group_auditor"],
    "clerk": [],
}


def make(model, **values):
    return Pool().get(model).create([values])[0]


def first(model, *domain):
    return Pool().get(model).search(list(domain), limit=1)[0].id


def known(name):
    return Pool().get("ir.model.data").get_id(*name.split("."))


def open_books(company):
    chart = Pool().get("account.create_chart", type="wizard")
    wizard = chart(chart.create()[0])
    wizard.account.account_template = known("account.account_template_root_en")
    wizard.account.company = company
    wizard.transition_create_account()
    payable, expense = (
        first("account.account", (f"type.{kind}", "=", True), ("closed", "!=", True))
        for kind in ("payable", "expense")
    )
    configuration = Pool().get("account.configuration")
    defaults = {"default_account_payable": payable, "default_category_account_expense": expense}
    configuration.write([configuration(1)], defaults)
    owed = first("account.account", ("code", "=", "6.3.6"))
    accounts = {"invoice_account": owed, "credit_note_account": owed}
    vat = make(
        "account.tax",
        name="VAT",
        description="VAT",
        type="percentage",
        rate=Decimal("0.2"),
        **accounts,
    )
    goods = {"accounting": True, "account_expense": expense}
    return {
        "untaxed": make("product.category", name="Food", **goods).id,
        "taxed": make(
            "product.category", name="Wares", supplier_taxes=[("add", [vat.id])], **goods
        ).id,
    }


def hire(company):
    users, keys = {}, {}
    employed = {"companies": [("add", [company])], "company": company}
    for login, groups in GROUPS.items():
        member = [("add", [known(group) for group in groups])]
        users[login] = make("res.user", name=login, login=login, groups=member, **employed).id
        keys[login] = make("res.user.application", user=users[login], application="okayed").key
    admin = first("res.user", ("login", "=", "admin"))
    Pool().get("res.user").write([Pool().get("res.user")(admin)], employed)
    office_key = make("res.user.application", user=admin, application="rest").key
    return {"users": users, "keys": keys, "office_key": office_key}


def measure():
    piece = known("product.uom_unit")
    whole = {"category": known("product.uom_cat_unit"), "rounding": 1, "digits": 0}
    box = make("product.uom", name="Box", symbol="box", factor=12, rate=round(1 / 12, 12), **whole)
    return {
        "piece": piece,
        "box": box.id,
        "crate": make("product.uom", name="Crate", symbol="c", **whole).id,
    }


def seed():
    pound = make("currency.currency", name="Pound", code="GBP", symbol="£").id
    company = make(
        "company.company", party=make("party.party", name="Corner Shop").id, currency=pound
    ).id
    with Transaction().set_context(company=company):
        codes = {"storage": "STO", "output": "OUT", "customer": "CUS", "supplier": "SUP"}
        places = {
            name: first("stock.location", ("code", "=", code)) for name, code in codes.items()
        }
        shopper = make("party.party", name="Shopper").id
        places |= {"shopper": shopper, "address": make("party.address", party=shopper).id}
        ids = {"company": company, "pound": pound, **places}
        return {"ids": ids | open_books(company) | measure(), **hire(company)}


def main():
    Pool.start()
    Pool("erp").init()
    locks = {}
    while True:
        with Transaction().start("erp", 0, **locks) as transaction:
            try:
                return seed()
            except TransactionError as needed:
                transaction.rollback()
                needed.fix(locks)


if __name__ == "__main__":
    print(json.dumps(main()))
