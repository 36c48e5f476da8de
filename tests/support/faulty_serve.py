"""`okayed serve` with faults that nothing outside a process could time.

python faulty_serve.py die-after N     after SIGUSR1, SIGKILL after the Nth commit from a click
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
    left, click = [], Reception.click

    async def count_from_click(reception, event):
        left.append(commits)
        return await click(reception, event)

    def arm(*_):
        Reception.click = count_from_click
        print("armed", file=sys.stderr, flush=True)

    def counted(write):
        async def write_then_count(database, unit):
            # One that began before the click does not hold it, however late it ends.
            counts = bool(left)
            result = await write(database, unit)
            if counts:
                left[0] -= 1
                if not left[0]:
                    os.kill(os.getpid(), signal.SIGKILL)
            return result

        return write_then_count

    signal.signal(signal.SIGUSR1, arm)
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
    die_after(int(amount)) if fault == "die-after" else lose_replies(float(amount))
    okayed()(["serve"])
