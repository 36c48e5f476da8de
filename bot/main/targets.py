"""Opening the targets that the settings name."""

import importlib
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from okayed.adapters.targets.context import TargetContext
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import listed
from okayed.bot.main.site import Site
from okayed.bot.ports.memory import Memory
from okayed.bot.ports.pins import Pins
from okayed.bot.ports.write import OpenTarget

KINDS = ("shop", "sql", "tryton", "erpnext", "python", "mcp")
"""Each is a package in adapters/targets whose module `opening` has `open_target`."""


def _no_vault() -> Memory:
    raise OkayedError("This command keeps no credentials.")


def target_context(
    site: Site, name: str, vault: Callable[[], Memory] = _no_vault, pins: Pins | None = None
) -> TargetContext:
    return TargetContext(
        name=name,
        table=site.settings.targets[name].model_extra or {},
        folder=site.folder,
        environ=site.environ,
        clock=site.clock,
        timezone=site.settings.timezone,
        vault=vault,
        pins=pins,
    )


def chosen_target(site: Site, *, kind: str, name: str | None) -> TargetContext:
    """Return the context of the target that a command names, or of the only one of its kind."""
    names = [known for known, target in site.settings.targets.items() if target.kind == kind]
    if name in names or (name is None and len(names) == 1):
        return target_context(site, name or names[0])
    if not names:
        raise OkayedError(f'The settings have no target with kind = "{kind}".')
    raise OkayedError(f"Say which target with --target: {listed(names, joiner='or')}.")


def open_target(kind: str, context: TargetContext) -> AbstractAsyncContextManager[OpenTarget]:
    if kind not in KINDS:
        kinds = listed(KINDS, joiner="or")
        raise OkayedError(f"targets.{context.name}.kind: '{kind}' is not known; use {kinds}.")
    # Imported by name, so that a site loads only the libraries that it uses.
    module = importlib.import_module(f"okayed.adapters.targets.{kind}.opening")
    opened: AbstractAsyncContextManager[OpenTarget] = module.open_target(context)
    return opened
