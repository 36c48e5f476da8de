"""Opening a team's system from the file or installed module that the settings name."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from types import ModuleType

from pydantic import Field

from okayed.adapters.targets.context import TargetContext
from okayed.adapters.targets.python.api import System
from okayed.adapters.targets.python.target import PythonTarget
from okayed.adapters.targets.python.writer import PythonWriter
from okayed.bot.domain.errors import OkayedError
from okayed.bot.ports.write import OpenTarget
from okayed.bot.settings import Section


class _Options(Section):
    source: str = Field(min_length=1)


@asynccontextmanager
async def open_target(context: TargetContext) -> AsyncIterator[OpenTarget]:
    yield as_target(_load(context), context.name)


def as_target(system: System, name: str = "python") -> OpenTarget:
    """Also what a contract test gives its Harness."""
    target = PythonTarget(name, system)
    return OpenTarget(target, PythonWriter(target))


def _load(context: TargetContext) -> System:
    source, key = context.options(_Options).source, f"targets.{context.name}.source"
    try:
        if source.endswith(".py"):
            module = _run_file(context.folder / source, f"okayed_target_{context.name}")
        else:
            module = importlib.import_module(source)
    except OkayedError as error:
        raise OkayedError(f"{key}: in {source}, {error}") from None
    except Exception as error:
        fault = f"{type(error).__name__}: {error}{_place(error)}"
        raise OkayedError(f"{key}: {source} can't be loaded. {fault}") from None
    if not isinstance(system := getattr(module, "system", None), System):
        raise OkayedError(f"{key}: {source} must define system = System(...).")
    return system


def _run_file(path: Path, name: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    # Pydantic and dataclasses look a class's module up by name.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _place(error: Exception) -> str:
    """The line of the team's file that was running, since no traceback is printed."""
    frames = traceback.extract_tb(error.__traceback__)
    own = next((frame for frame in frames if frame.name == "<module>"), None)
    return f" ({Path(own.filename).name}, line {own.lineno})" if own else ""
