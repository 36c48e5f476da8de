"""Starting the worker: what is the same for every query is done once, before the first fork."""

from functools import partial

from okayed.bot.answers.worker.database import Database
from okayed.bot.answers.worker.job import answer
from okayed.bot.processes.serving import serve

serve(partial(answer, Database()))
