"""The exports of other systems, and how each differs from a plain table.

To add one, add a row to `LAYOUTS`, and say in docs/importing.md what it was checked against.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layout:
    """Several headers are separated by commas, and match in any case and spacing."""

    name: str
    """Stored with imported sales, so it never changes."""
    kinds: tuple[str, ...]
    signs: str
    """Headers that, all together, only this export has."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Headers in place of a field's usual ones. A row's code is the first that it fills."""
    variants: str = ""
    """The columns that follow a name, as in "Shirt - Blue / M"."""
    product: str = ""
    """The column that ties a product's rows together, when only the first has its name."""
    locations: str = ""
    """A pattern for headers that each hold one location's stock. Its group is the location."""
    date_order: str | None = None


_CATALOGUE = ("items", "prices")
_SHOPIFY_VARIANTS = "option1 value, option2 value, option3 value"
_SHOPIFY_PRODUCT = {
    "sku": "variant sku, sku",
    "name": "title",
    "on_hand": "variant inventory qty, inventory quantity",
    "unit_cost": "cost per item",
}

LAYOUTS = (
    Layout(
        "Shopify orders",
        ("sales",),
        signs="name, lineitem quantity",
        columns={
            "name": "lineitem name",
            "date": "created at",
            "order": "name",
            "customer": "billing name, shipping name",
        },
    ),
    *(
        Layout(
            "Shopify products",
            _CATALOGUE,
            signs=signs,
            columns=_SHOPIFY_PRODUCT,
            variants=_SHOPIFY_VARIANTS,
            product="handle, url handle",
        )
        for signs in ("title, variant sku, variant inventory qty", "title, url handle")
    ),
    Layout(
        "Shopify products without stock",
        ("prices",),
        signs="handle, title, variant sku, variant price",
        columns=_SHOPIFY_PRODUCT,
        variants=_SHOPIFY_VARIANTS,
        product="handle",
    ),
    Layout(
        "Shopify inventory",
        ("items",),
        signs="handle, title, sku, option1 value",
        columns={"on_hand": "on hand (current), on hand (new), on hand"},
        variants=_SHOPIFY_VARIANTS,
        product="handle",
        locations=r"(?!(?:handle|title|option\d|sku|hs code|coo|bin name|incoming|(?:un)?available"
        r"|committed|quantity|qty|price|cost|barcode)\b)(.+)",
    ),
    Layout(
        "WooCommerce products",
        ("items",),
        signs="type, sku, name, in stock?, stock",
        columns={"on_hand": "stock"},
    ),
    Layout(
        "WooCommerce orders",
        ("sales",),
        signs="order number, order status, item cost",
        columns={
            "name": "item name, name",
            "quantity": "quantity (- refund), quantity",
            "refunded_quantity": "",
            "unit_price": "item cost",
            "customer": "full name (billing), email (billing)",
            "country": "country code (shipping), country code (billing)",
        },
    ),
    Layout(
        "Square item library",
        _CATALOGUE,
        signs="item name, variation name, sku",
        columns={
            "name": "item name",
            "supplier": "default vendor name",
            "unit_cost": "default unit cost",
        },
        variants="variation name",
        locations=r"current quantity ?(.*)",
    ),
    Layout(
        "Square item sales",
        ("sales",),
        signs="date, item, qty, price point name",
        columns={"sku": "sku", "name": "item", "line_total": "net sales, gross sales"},
        variants="price point name",
    ),
    Layout(
        "Lightspeed R-Series items",
        _CATALOGUE,
        signs="custom sku, default cost",
        columns={
            "sku": "custom sku, system id",
            "name": "item, description",
            "unit_cost": "default cost",
        },
        locations=r"(.+) - quantity on hand",
    ),
    Layout(
        "Lightspeed X-Series products",
        _CATALOGUE,
        signs="handle, sku, supply_price, retail_price",
        columns={"unit_cost": "supply_price"},
        variants="variant_option_one_value, variant_option_two_value, variant_option_three_value",
        locations=r"inventory_(.+)",
    ),
    Layout(
        "Etsy order items",
        ("sales",),
        signs="sale date, item name, listing id",
        columns={"sku": "sku"},
        date_order="mdy",
    ),
    Layout(
        "Amazon orders",
        ("sales",),
        signs="amazon-order-id, purchase-date, item-price",
        columns={
            "quantity": "quantity, quantity-purchased",
            "order": "amazon-order-id",
            "line_total": "item-price",
        },
    ),
)
"""The first whose signs a header has is the file's."""
