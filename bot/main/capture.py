"""Composing the document reader."""

import os
from contextlib import AsyncExitStack

from okayed.adapters.models.anthropic import open_model
from okayed.adapters.models.documents.reader import Documents
from okayed.bot.buying.invoices.port import DocumentReader
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.model import Model


def open_document_reader(model: Model | None) -> DocumentReader:
    """Return the document reader. It holds nothing between files, so there is nothing to close."""
    return Documents(model)


async def capture(original: Original, *, use_model: bool) -> Reading | Refusal:
    """Read one file as the bot would, with the model if the environment has its key."""
    async with AsyncExitStack() as stack:
        keyed = use_model and os.environ.get("ANTHROPIC_API_KEY")
        model = await stack.enter_async_context(open_model(os.environ)) if keyed else None
        return await open_document_reader(model).read(original, use_model=use_model)
