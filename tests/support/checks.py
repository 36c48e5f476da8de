"""The settings of a check that orders whatever has sold out, for the tests of checks."""

from tests.support.shop import DAIRY

ORDER = f"'{DAIRY}' AS supplier, to_json([{{'sku': sku, 'quantity': 12}}]) AS items"
SOLD_OUT = f"""
SELECT sku, {ORDER}, name || ' has sold out.' AS why
FROM items WHERE on_hand = 0 AND sku IN ('OAT', 'BUTTER') ORDER BY sku DESC"""


def check(query=SOLD_OUT, *, name="restock", propose="shop.purchase_order", key="sku", more=""):
    return f'''
[sweeps.{name}]
kind = "rows"
run_as = "shop:viewer"
post_to = "purchasing"
query = """{query}"""
propose = "{propose}"
key = "{key}"
{more}
'''
