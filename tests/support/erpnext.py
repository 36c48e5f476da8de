"""An ERPNext site for a test: the double, or a real one, filled through the same API calls.

A real site is named by OKAYED_TEST_ERPNEXT_URL, with Administrator's KEY:SECRET in
OKAYED_TEST_ERPNEXT_KEY. Tests write to it freely, so it must be a throwaway. It needs Server
Scripts on, and a company called Acme Trading (AT) in GBP with the standard chart of accounts.
"""

import asyncio
import io
import json
import os
import secrets
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.contract import Harness, Sample
from okayed.adapters.targets.erpnext.opening import open_target, set_up
from okayed.bot.domain.clock import utc_now
from tests.support.erpnext_double import ADMIN_KEY, INVOICE, ORDER, RECEIPT, Double
from tests.support.memory import DictMemory

COMPANY, STORES, APPROVER = "Acme Trading", "Stores - AT", "Okayed Approver"
PEOPLE = {
    "manager": [
        *("Purchase Manager", "Purchase User", "Purchase Master Manager", "Stock User"),
        *("Accounts User", "Accounts Manager", APPROVER),
    ],
    "buyer": ["Purchase User", "Stock User", APPROVER],
    "scoped": ["Purchase User", "Stock User", APPROVER],
    "clerk": ["Stock User"],
    "accounts": ["Accounts User", APPROVER],
    "sales": ["Sales User", APPROVER],
}
LOGINS = {who: f"{who}@example.com" for who in PEOPLE}
MANAGER, BUYER, SCOPED, CLERK, ACCOUNTS, SALES = LOGINS.values()
SITES = ["double", pytest.param("real", marks=pytest.mark.live)]
_real_keys = {}


class Line:
    """The network between okayed and the site. Each fault strikes one call to a named method."""

    def __init__(self, http, url):
        self._http, self._url = http, url
        self.methods = []
        self.faults = {}
        self.lasting = {}
        """Faults that strike every call."""

    def lose_reply(self, method):
        async def lose(request, forward):
            await forward()
            request.transport.close()
            return web.Response()

        self.faults[method] = lose

    def answer(self, method, status, **how):
        async def answer(request, forward):
            return web.Response(status=status, **how)

        self.faults[method] = answer

    def delay(self, method, meanwhile):
        async def delay(request, forward):
            await meanwhile()
            return await forward()

        self.faults[method] = delay

    async def handle(self, request):
        method, body = request.match_info["method"].rpartition(".")[2], await request.read()
        self.methods.append(method)
        headers = {
            k: v
            for k, v in request.headers.items()
            if k in ("Authorization", "Content-Type", "Cookie")
        }

        async def forward():
            async with self._http.request(
                request.method,
                f"{self._url}{request.rel_url}",
                data=io.BytesIO(body),
                headers=headers,
                allow_redirects=False,
            ) as reply:
                kept = {k: v for k, v in reply.headers.items() if k in ("Location", "Content-Type")}
                return web.Response(status=reply.status, body=await reply.read(), headers=kept)

        fault = self.faults.pop(method, None) or self.lasting.get(method)
        return await (fault(request, forward) if fault else forward())


class Erp:
    """The administrator's view. Each test has its own suppliers and items, told apart by `tag`."""

    def __init__(self, http, url, admin_key, double):
        self.http, self.url, self.admin_key, self.double = http, url, admin_key, double
        self.line = Line(http, url)
        self.keys = {} if double else _real_keys
        self.tag = "".join(secrets.choice("BCDFGHJKMNPQRSVWXZ") for _ in range(6))
        self.dairy, self.rival = f"Dairy {self.tag} Ltd", f"Rival {self.tag}"
        self.oat = f"OAT-{self.tag}"
        self.vault, self.cleanup = DictMemory(), AsyncExitStack()

    async def ask(self, method, **arguments):
        headers = {"Authorization": f"token {self.admin_key}"}
        address = f"{self.url}/api/method/{method if '.' in method else 'frappe.client.' + method}"
        async with self.http.post(address, json=arguments, headers=headers) as reply:
            body = await reply.json()
            assert reply.ok, body.get("exc") or body
            return body.get("message")

    async def insert(self, doctype, **values):
        return await self.ask("insert", doc={"doctype": doctype, **values})

    async def for_this_test(self, doctype, **values):
        made = await self.insert(doctype, **values)
        self.cleanup.push_async_callback(self.ask, "delete", doctype=doctype, name=made["name"])

    async def get(self, doctype, name):
        return await self.ask("get", doctype=doctype, name=name)

    async def change(self, doctype, name, **values):
        return await self.ask("save", doc=await self.get(doctype, name) | values)

    async def post(self, doctype, **values):
        return await self.change(
            doctype, (await self.insert(doctype, **values))["name"], docstatus=1
        )

    async def find(self, doctype, *fields, **filters):
        query = {"fields": fields or ["name"], "filters": filters, "order_by": "creation asc"}
        return await self.ask("get_list", doctype=doctype, limit_page_length=10**6, **query)

    async def ensure(self, doctype, name, **values):
        if not await self.find(doctype, name=name):
            await self.insert(doctype, **values)

    async def give_roles(self, login, roles):
        await self.change("User", login, enabled=1, roles=[{"role": role} for role in roles])

    async def add_people(self):
        for who, login in LOGINS.items():
            if login not in self.keys:
                person = {"email": login, "first_name": who, "send_welcome_email": 0, "roles": []}
                await self.ensure("User", login, **person)
                await self.give_roles(login, PEOPLE[who])
                made = await self.ask("frappe.core.doctype.user.user.generate_keys", user=login)
                key = (await self.get("User", login))["api_key"]
                self.keys[login] = f"{key}:{made['api_secret']}"

    async def disable(self, login):
        await self.change("User", login, enabled=0)
        self.cleanup.push_async_callback(self.change, "User", login, enabled=1)

    async def hold_to(self, login, doctype, name):
        await self.for_this_test("User Permission", user=login, allow=doctype, for_value=name)

    async def add_item(self, sku, name, **values):
        units = [{"uom": "Nos", "conversion_factor": 1}, {"uom": "Box", "conversion_factor": 12}]
        usual = {"item_group": "Products", "stock_uom": "Nos", "purchase_uom": "Box", "uoms": units}
        home = {"company": COMPANY, "default_warehouse": STORES, "default_supplier": self.dairy}
        values = usual | {"lead_time_days": 5, "item_defaults": [home]} | values
        await self.insert("Item", item_code=sku, item_name=name, **values)

    async def price(self, sku, rate, uom="Box", **values):
        listed = {
            "price_list": "Standard Buying",
            "supplier": self.dairy,
            "valid_from": "2020-01-01",
        }
        return await self.insert(
            "Item Price", item_code=sku, uom=uom, price_list_rate=rate, **listed | values
        )

    async def order(self, boxes=10, *, rate=30, submit=True, supplier=None):
        """Made by hand in ERPNext."""
        line = {"item_code": self.oat, "qty": boxes, "uom": "Box", "conversion_factor": 12}
        line |= {"rate": rate, "warehouse": STORES, "schedule_date": day(5)}
        values = {"supplier": supplier or self.dairy, "company": COMPANY, "currency": "GBP"}
        make = self.post if submit else self.insert
        return (await make(ORDER, items=[line], transaction_date=day(0), **values))["name"]

    async def receive(self, order, boxes, *, submit=True):
        mapper = "erpnext.buying.doctype.purchase_order.purchase_order.make_purchase_receipt"
        mapped = await self.ask(mapper, source_name=order)
        mapped["items"][0] |= {"qty": boxes, "received_qty": boxes}
        return (await (self.post if submit else self.insert)(**mapped))["name"]

    async def move(self, pieces, *, source=None, target=STORES, days_ago=40):
        line = {"item_code": self.oat, "qty": pieces, "s_warehouse": source, "t_warehouse": target}
        kind = "Material Transfer" if source else "Material Receipt"
        when = {"set_posting_time": 1, "posting_date": day(-days_ago), "company": COMPANY}
        await self.post(
            "Stock Entry", stock_entry_type=kind, items=[line | {"basic_rate": 2}], **when
        )

    async def sell(self, pieces, *, days_ago=0, warehouse=STORES, against=None):
        await self.ensure("Customer", "Cafe", customer_name="Cafe")
        line = {"item_code": self.oat, "qty": pieces, "rate": 4, "warehouse": warehouse}
        when = {"set_posting_time": int(days_ago > 0), "posting_date": day(-days_ago)}
        note = {"customer": "Cafe", "company": COMPANY, "is_return": int(pieces < 0), **when}
        note["return_against"] = against
        return (await self.post("Delivery Note", items=[line], **note))["name"]

    async def documents(self):
        """This test's orders, receipts and invoices, less the cancelled ones."""
        return [
            (kind, row["name"], row["status"], row["grand_total"])
            for kind in (ORDER, RECEIPT, INVOICE)
            for row in await self.find(kind, "name", "status", "grand_total", supplier=self.dairy)
            if row["status"] != "Cancelled"
        ]

    async def audit_rows(self, proposal):
        kinds = ("Okayed Receipt", "Okayed Outcome")
        return [row for kind in kinds for row in await self.find(kind, name=proposal)]

    def settings(self, **changed):
        table = {
            "url": self.line_url,
            "company": COMPANY,
            "currency": "GBP",
            "tax_account": "Expenses Included In Valuation - AT",
            "expense_account": "Miscellaneous Expenses - AT",
            "price_list": "Standard Buying",
            "server_script": self.scripted,
            "key_env": {login: f"KEY_{who}" for who, login in LOGINS.items()},
        }
        return {key: value for key, value in (table | changed).items() if value is not None}

    @property
    def environ(self):
        return {f"KEY_{who}": self.keys.get(login, "") for who, login in LOGINS.items()}

    def toml(self, **changed):
        table = {"kind": "erpnext", **self.settings(**changed)}
        lines = [f"{key} = {json.dumps(value)}" for key, value in table.items() if key != "key_env"]
        keys = [f'"{login}" = "{name}"' for login, name in table.get("key_env", {}).items()]
        return "\n".join(["[targets.erp]", *lines, "[targets.erp.key_env]", *keys, ""])

    def context(self, **changed):
        zone, table = ZoneInfo("Europe/London"), self.settings(**changed)
        return TargetContext("erp", table, Path(), self.environ, utc_now, zone, lambda: self.vault)

    async def open(self, **changed):
        opened = await self.cleanup.enter_async_context(open_target(self.context(**changed)))
        return ErpHarness(opened, self)


def day(offset):
    return (utc_now().astimezone(ZoneInfo("Europe/London")) + timedelta(offset)).date().isoformat()


@asynccontextmanager
async def served(handle):
    app = web.Application(client_max_size=2**26)
    app.router.add_route("*", "/api/method/{method}", handle)
    async with TestServer(app) as server:
        yield str(server.make_url("")).rstrip("/")


@asynccontextmanager
async def open_erp(site="double", *, scripted=True):
    """Set up, with people, two suppliers, and oat milk in boxes of 12 at 30.00."""
    url, key = (os.environ.get(f"OKAYED_TEST_ERPNEXT_{name}") for name in ("URL", "KEY"))
    if site == "real" and not url:
        pytest.skip("OKAYED_TEST_ERPNEXT_URL does not name a throwaway ERPNext site")
    async with AsyncExitStack() as stack:
        double = Double() if site == "double" else None
        if double:
            url, key = await stack.enter_async_context(served(double.handle)), ADMIN_KEY
        http = aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        erp = Erp(await stack.enter_async_context(http), url, key, double)
        erp.scripted, erp.line_url = (
            scripted,
            await stack.enter_async_context(served(erp.line.handle)),
        )
        await stack.enter_async_context(erp.cleanup)
        await set_up(erp.context(), key)
        await erp.add_people()
        await asyncio.gather(
            *(erp.insert("Supplier", supplier_name=n) for n in (erp.dairy, erp.rival))
        )
        await erp.add_item(erp.oat, f"Oat milk {erp.tag}")
        erp.oat_price = (await erp.price(erp.oat, 30))["name"]
        yield erp


class ErpHarness(Harness):
    allowed, denied, blind = MANAGER, SALES, SALES

    def __init__(self, opened, erp):
        super().__init__(opened)
        self.erp = erp

    def ordering(self, pieces=40, **more):
        items = [{"sku": self.erp.oat, "quantity": pieces}]
        return {"supplier": self.erp.dairy, "items": items, **more}

    def bill(self, **changed):
        line = {"description": "Oat milk", "quantity": "24", "amount": "60.00", "sku": self.erp.oat}
        head = {"supplier": self.erp.dairy, "number": secrets.token_hex(4), "issued_on": day(-1)}
        return head | {"lines": [line], "tax": "12.00", "total": "72.00"} | changed

    async def sample(self, operation):
        erp, before = self.erp, await self.snapshot()
        match operation:
            case "purchase_order":
                unknown = self.ordering(supplier="Nobody")
                return Sample(self.ordering(), unknown, lambda: erp.order(submit=False))
            case "submit_order":
                order = await erp.order(submit=False)
                return Sample({"order": order}, {"order": "X"}, self._edit(ORDER, order), before)
            case "close_order":
                order = await erp.order()
                return Sample({"order": order}, {"order": "X"}, lambda: erp.receive(order, 1))
            case "goods_receipt":
                order, many = await erp.order(), [{"sku": erp.oat, "quantity": 132}]
                return Sample({"order": order}, {"order": order, "items": many})
            case "post_receipt":
                order = await erp.order()
                ordered = await self.snapshot()
                receipt = await erp.receive(order, 4, submit=False)
                edit = self._edit(RECEIPT, receipt)
                return Sample({"receipt": receipt}, {"receipt": order}, edit, ordered)
            case "supplier_invoice":
                return Sample(self.bill(), self.bill(total="73.00"))
            case "message_supplier":
                message = {"supplier": erp.dairy, "text": "When will it come?"}
                return Sample(message, message | {"supplier": "Nobody"})
        return None

    def _edit(self, doctype, name):
        return lambda: self.erp.change(doctype, name, terms="Changed")

    @asynccontextmanager
    async def revoked(self):
        await self.erp.give_roles(MANAGER, ["Sales User", APPROVER])
        try:
            yield
        finally:
            await self.erp.give_roles(MANAGER, PEOPLE["manager"])

    async def snapshot(self):
        bins = await self.erp.find("Bin", "actual_qty", item_code=self.erp.oat)
        return await self.erp.documents(), sum(row["actual_qty"] for row in bins)
