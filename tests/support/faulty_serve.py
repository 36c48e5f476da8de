"""`okayed serve` with faults that nothing outside a process could time.

python faulty_serve.py die-after N     after SIGUSR1, SIGKILL after the Nth commit from a click
python faulty_serve.py die-in-run N    SIGKILL after the Nth commit from a scheduled run's start
python faulty_serve.py lose-replies P  the shop commits, and its reply is lost with chance P
"""

import os
import random
import signal
import sys

from okayed.adapters.targets.shop.writer import ShopWriter
from okayed.bot.cli import okayed
from okayed.bot.database.postgres import Postgres
from okayed.bot.database.sqlite import SQLite
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.flows.reception import Reception


def die_after(commits):
    def arm(*_):
        _die_counting_from("click", commits)
        print("armed", file=sys.stderr, flush=True)

    signal.signal(signal.SIGUSR1, arm)


def die_in_run(commits):
    _die_counting_from("scheduled", commits)


def _die_counting_from(method, commits):
    left, receive = [], getattr(Reception, method)

    async def count_from_here(reception, event):
        left.append(commits)
        return await receive(reception, event)

    def counted(write):
        async def write_then_count(database, unit):
            # One that began before the event does not hold it, however late it ends.
            counts = bool(left)
            result = await write(database, unit)
            if counts:
                left[0] -= 1
                if not left[0]:
                    os.kill(os.getpid(), signal.SIGKILL)
            return result

        return write_then_count

    setattr(Reception, method, count_from_here)
    for kind in (SQLite, Postgres):
        kind.write_group = counted(kind.write_group)


def lose_replies(chance):
    commit = ShopWriter.commit

    async def commit_then_lose(writer, approved_change):
        answer = await commit(writer, approved_change)
        if random.random() < chance:
            raise TargetUnreachable("the reply was lost")
        return answer

    ShopWriter.commit = commit_then_lose


if __name__ == "__main__":
    fault, amount = sys.argv[1:]
    faults = {"die-after": die_after, "die-in-run": die_in_run, "lose-replies": lose_replies}
    faults[fault](float(amount))
    okayed()(["serve"])
