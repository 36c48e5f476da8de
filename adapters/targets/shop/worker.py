"""The worker process's side of `worker_calls`: it opens the shop, and runs one transaction."""

import asyncio
import os
import pickle
import tempfile
import traceback
from functools import partial
from importlib import import_module

from okayed.adapters.targets.shop.opening import connected
from okayed.adapters.targets.shop.worker_calls import Answer, Job
from okayed.bot.buying.model.operations.importing import OptionsNeeded
from okayed.bot.database.errors import DatabaseUnavailable
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.processes import serving


def run(message: bytes) -> None:
    job: Job = pickle.loads(message)
    tempfile.tempdir = job.scratch
    os.environ.update(job.address.environ)
    try:
        answer = asyncio.run(_answer(job))
    except (TargetUnreachable, DatabaseUnavailable) as error:
        answer = Answer(unreachable=str(error))
    except MemoryError:
        raise  # The worker ends, which the bot takes to mean that the file is too large.
    except Exception as error:
        # Its message may quote the file, so that stays out of the log.
        answer = Answer(
            fault="".join([*traceback.format_tb(error.__traceback__), repr(type(error))])
        )
    serving.send(answer.model_dump_json().encode())


async def _answer(job: Job) -> Answer:
    async with connected(
        job.name, job.address, job.currency, lambda: job.now, job.timezone
    ) as shop:
        shop.migrated = True
        unit = partial(job.unit, shop)
        outcome = await (shop.write_copy(unit) if job.on_copy else shop.write(unit, bulky=True))
    return (
        Answer(question=outcome) if isinstance(outcome, OptionsNeeded) else Answer(outcome=outcome)
    )


if __name__ == "__main__":
    import_module(f"{__package__}.sent_files.accepting")  # Once, and not in each job.
    serving.serve(run)
