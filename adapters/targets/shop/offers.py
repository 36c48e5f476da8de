"""Rows of the price list as offers, each with its price breaks."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from okayed.adapters.targets.shop.amounts import from_stored
from okayed.bot.buying.model.records import Offer
from okayed.bot.database.transactions import Row
from okayed.bot.domain.plans import as_number


def offers_from(rows: Iterable[Row], *, priced: bool) -> list[Offer]:
    """Return an offer for each item and supplier, from rows of `prices` in the order of its key.

    A row may go on with the offer's purchase history.
    """
    amount = cache(from_stored)  # A catalogue has far fewer prices than offers.
    offers: list[Offer] = []
    for sku, supplier, stored, pack_size, min_order, *rest in rows:
        cost = amount(stored) if priced and stored is not None else None
        pack = pack_size and as_number(pack_size)
        terms = Offer(sku, supplier, cost, pack, as_number(min_order), *rest)
        if offers and (least := offers[-1]).supplier == supplier and least.sku == sku:
            offers[-1] = replace(least, breaks=(*least.breaks, terms))
        else:
            offers.append(terms)
    return offers
