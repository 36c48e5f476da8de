"""Turning the buying feature on where a target buys."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from okayed.bot.buying.invoices.port import DocumentReader
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.buying.model.port import buys
from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.feature import Feature
from okayed.bot.ports.model import Model
from okayed.bot.ports.read import Target
from okayed.bot.settings import Settings

_KINDS_WITH_REPORTS = ("shop", "erpnext", "tryton")
"""Each has a module `reports`, since a report is written for one kind's tables."""


def buying_for(
    settings: Settings, targets: Mapping[str, Target], model: Model | None
) -> list[Feature]:
    """Return the buying feature in a list, which is empty if none of the targets buys."""
    if not (buyers := {name for name, target in targets.items() if buys(target)}):
        return []
    from okayed.bot.buying.flows.feature import buying_feature

    reports = {
        name: importlib.import_module(f"okayed.adapters.targets.{kind}.reports").REPORTS
        for name in buyers
        if (kind := settings.targets[name].kind) in _KINDS_WITH_REPORTS
    }
    return [replace(buying_feature(buyers, _LazyDocuments(model)), reports=reports)]


@dataclass
class _LazyDocuments:
    """The document reader, imported when the first file comes."""

    model: Model | None

    @cached_property
    def _reader(self) -> DocumentReader:
        from okayed.bot.main.capture import open_document_reader

        return open_document_reader(self.model)

    async def read(self, original: Original, *, use_model: bool) -> Reading | Refusal:
        return await self._reader.read(original, use_model=use_model)

    async def pictures(self, original: Original) -> tuple[bytes, ...]:
        return await self._reader.pictures(original)
