"""Running one of the shop's transactions in a worker process, as files and their undoing need.

The worker has a connection of its own, so a year of sales never passes through the event loop.
"""

import asyncio
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from tempfile import TemporaryDirectory
from typing import TypeVar, cast
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

from okayed.adapters.targets.shop.database import Address, Shop
from okayed.bot.buying.model.operations.importing import OptionsNeeded
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.operations import Preview
from okayed.bot.domain.refusals import Cause, Code, Refusal, TargetUnreachable
from okayed.bot.ports.write import Receipt, Stale
from okayed.bot.processes.pool import WorkerDied

# Someone is waiting in chat for the card. This includes the wait for other previews.
_PREVIEW_SECONDS = 60

Outcome = TypeVar("Outcome", bound=Preview | Receipt | Stale | Refusal)
Unit = Callable[[Shop, Tx], Outcome]
"""It is pickled, so it must be a module's own function, or a `partial` of one."""


@dataclass(frozen=True)
class Job:
    """What the worker needs to open the same shop, and the transaction to run there."""

    name: str
    address: Address
    currency: str
    now: datetime
    timezone: ZoneInfo
    scratch: str
    """A folder for temporary files. The bot removes it, since a killed worker cannot."""
    unit: Unit[Preview | Receipt | Stale | Refusal]
    on_copy: bool
    """Whether to run it on a copy of the shop, which needs no lock."""


class Answer(BaseModel):
    """What the worker sends back: one of these. It has opened a stranger's file, so no pickle."""

    model_config = ConfigDict(defer_build=True)

    outcome: Preview | Receipt | Stale | Refusal | None = None
    question: OptionsNeeded | None = None
    unreachable: str = ""
    fault: str = ""


async def preview_in_worker(shop: Shop, unit: Unit[Preview | Refusal]) -> Preview | Refusal:
    try:
        async with asyncio.timeout(_PREVIEW_SECONDS), shop.previewing:
            return await _in_worker(shop, unit, on_copy=True)
    except (TimeoutError, WorkerDied):
        return Refusal(
            f"That took over {_PREVIEW_SECONDS} seconds to check, or too much memory. Try again "
            "later. An operator can import a larger file with: okayed shop import.",
            Cause.UNAVAILABLE,
            sources=(),
        )


async def commit_in_worker(
    shop: Shop, unit: Unit[Receipt | Stale | Refusal]
) -> Receipt | Stale | Refusal:
    """A worker that stops may have committed first, so that counts as no answer."""
    try:
        outcome = await _in_worker(shop, unit, on_copy=False)
    except (TimeoutError, WorkerDied) as error:
        raise TargetUnreachable("The shop's worker stopped before it answered.") from error
    if isinstance(outcome, OptionsNeeded):  # The shop has changed, so the file raises a question.
        reason = f"{outcome.reason} Press Edit to answer."
        return Refusal(reason, sources=outcome.sources, code=Code.NOT_READY)
    return outcome


async def _in_worker(shop: Shop, unit: Unit[Outcome], *, on_copy: bool) -> Outcome | Refusal:
    if refusal := await shop.read(lambda tx: None):  # This migrates the shop if that is still due.
        return refusal
    with TemporaryDirectory(prefix="okayed-") as scratch:
        async with shop.workers.worker() as worker:
            now = shop.clock()
            job = Job(
                shop.name, shop.address, shop.currency, now, shop.timezone, scratch, unit, on_copy
            )
            await worker.send(pickle.dumps(job))
            answer = Answer.model_validate_json(await worker.receive())
    if answer.unreachable:
        raise TargetUnreachable(answer.unreachable)
    if (outcome := answer.question or answer.outcome) is None:
        raise RuntimeError(f"The shop's worker failed: {answer.fault}")
    return cast(Outcome, outcome)
