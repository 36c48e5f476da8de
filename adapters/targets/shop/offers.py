"""Rows of the price list as offers, each with its price breaks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from operator import attrgetter

from okayed.adapters.targets.shop.amounts import from_stored
from okayed.bot.buying.model.records import Offer
from okayed.bot.database.transactions import Row
from okayed.bot.domain.plans import as_number


def offers_from(rows: Iterable[Row], *, priced: bool) -> Iterator[Offer]:
    """Yield an offer for each item and supplier, from rows of `prices` in the order of its key.

    A row may go on with the offer's purchase history.
    """
    amount = cache(from_stored)  # A catalogue has far fewer prices than offers.
    terms = (
        Offer(
            sku,
            supplier,
            amount(cost) if priced and cost is not None else None,
            pack_size and as_number(pack_size),
            as_number(min_order),
            *rest,
        )
        for sku, supplier, cost, pack_size, min_order, *rest in rows
    )
    for _, (least, *larger) in groupby(terms, key=attrgetter("sku", "supplier")):
        yield replace(least, breaks=tuple(larger)) if larger else least
