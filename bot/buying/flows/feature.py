"""Buying as one feature: everything that it adds to the core is named here."""

from collections.abc import Collection
from functools import partial

from okayed.bot.buying import reorder
from okayed.bot.buying.flows import (
    attachments,
    capture,
    new_supplier,
    rejected_orders,
    spreadsheets,
)
from okayed.bot.buying.flows.agent_queries import GUIDANCE, queries_for
from okayed.bot.buying.flows.commands import COMMANDS, offering
from okayed.bot.buying.flows.hooks import BuyingHooks
from okayed.bot.buying.flows.order_cards import next_step
from okayed.bot.buying.flows.order_explanation import explain_order
from okayed.bot.buying.flows.sweeps import SWEEPS
from okayed.bot.buying.invoices.port import DocumentReader
from okayed.bot.buying.model.records import GOODS_RECEIPT, PURCHASE_ORDER, SUPPLIER_INVOICE
from okayed.bot.flows.feature import Feature, FileHandler
from okayed.store.buying import waiting_files


def buying_feature(targets: Collection[str], documents: DocumentReader) -> Feature:
    """Build the feature for the named targets, each of which buys."""
    return Feature(
        targets=targets,
        commands=COMMANDS,
        sweeps=SWEEPS,
        files=FileHandler(
            invitation=attachments.invitation,
            offered=offering(SUPPLIER_INVOICE, GOODS_RECEIPT),
            take=partial(attachments.take_all, documents),
            pictures=partial(capture.pictures, documents),
        ),
        forms={
            capture.QUESTION: capture.answer,
            new_supplier.FORM: new_supplier.offer,
            spreadsheets.QUESTION: spreadsheets.answer,
        },
        next_step=next_step,
        hooks=BuyingHooks(),
        guidance=GUIDANCE,
        queries=queries_for,
        main_operations=(PURCHASE_ORDER,),
        priced_operations=(SUPPLIER_INVOICE,),
        explain=explain_order,
        check_swept=rejected_orders.flag_repeats,
        warm_up=reorder.load,
        forget=waiting_files.forget,
    )
