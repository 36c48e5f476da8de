"""The shop's features, through chat, on ERPNext."""

import pytest

from tests.support.erp_chat import Firm, InChat, chat_with_erp
from tests.support.erpnext import MANAGER
from tests.support.erpnext_double import INVOICE, ORDER


@pytest.fixture
async def firm(erp, tmp_path):
    await erp.move(10)
    await erp.sell(10, days_ago=3)

    async def totals(kind):
        doctype = {"order": ORDER, "invoice": INVOICE}[kind]
        return [total for its, _, _, total in await erp.documents() if its == doctype]

    async def confirm(order):
        assert (await erp.get(ORDER, order))["docstatus"] == 1

    async def shelve(receipt):
        await opened.carry_out(f"post {receipt}")

    target = erp.toml(key_env={MANAGER: "KEY_manager"})
    async with chat_with_erp(
        tmp_path, target, erp.environ, manager=MANAGER, audience=MANAGER
    ) as world:
        opened = Firm(world, erp.oat, f"Oat milk {erp.tag}", erp.dairy, totals, confirm, shelve)
        yield opened


class TestErpnext(InChat):
    pass
