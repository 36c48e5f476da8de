"""Running a sweep: it reads as its own account, and files proposals with one digest."""

from collections.abc import Mapping
from datetime import date
from functools import partial

from pydantic import ValidationError

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError, describe
from okayed.bot.domain.messages import Content
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.checks.running import ROWS
from okayed.bot.flows.feature import SweepKind, SweepResult
from okayed.bot.flows.jobs.scheduled_question import QUESTION
from okayed.bot.flows.jobs.scheduled_report import REPORT
from okayed.bot.flows.reports.checking import check_reports, known_tables
from okayed.bot.flows.schedules import failures
from okayed.bot.flows.schedules.reading import lapse
from okayed.bot.flows.schedules.sweep import OwnedSweep, owned_sweeps
from okayed.bot.gate import intake
from okayed.bot.settings import Settings, Sweep
from okayed.store import case_queries, inbox, key_values, outbox, schedules


class SweepRefused(OkayedError):
    def __init__(self, name: str, sweep: Sweep, refusal: Refusal) -> None:
        super().__init__(f"The {name} sweep could not run as {sweep.run_as}. {refusal.reason}")
        self.refusal = refusal


def _kinds_in(bot: Bot, target: str) -> dict[str, SweepKind]:
    """Return every kind of sweep that the core and this target's features offer."""
    added = {name: kind for f in bot.features_in(target) for name, kind in f.sweeps.items()}
    return {**added, "question": QUESTION, "report": REPORT, "rows": ROWS}


def kind_of(bot: Bot, sweep: Sweep) -> SweepKind:
    """Return the kind of a sweep that `check_sweeps` has passed."""
    return _kinds_in(bot, sweep.run_as.target)[sweep.kind]


def check_sweeps(bot: Bot, settings: Settings) -> None:
    """Raise OkayedError, naming the key, for a sweep of no known kind or with a wrong option."""
    for name, sweep in settings.sweeps.items():
        kinds = _kinds_in(bot, sweep.run_as.target)
        if sweep.kind not in kinds:
            known = listed([*kinds], joiner="or")
            raise OkayedError(
                f"sweeps.{name}.kind: {sweep.run_as.target} has no sweep of the kind "
                f"'{clipped(sweep.kind, 60)}'. Use {known}."
            )
        try:
            sweep.options(kinds[sweep.kind].options)
        except ValidationError as error:
            raise OkayedError(describe(error, under=("sweeps", name))) from None


async def check_queries(bot: Bot, settings: Settings) -> None:
    """Raise OkayedError, naming the key, for a report or a sweep that could never run."""
    await check_reports(bot, settings)
    checks = {n: check for n, s in settings.sweeps.items() if (check := kind_of(bot, s).check)}
    schemas = await known_tables(bot) if checks else {}
    for name, check in checks.items():
        if fault := await check(bot, settings, settings.sweeps[name], schemas):
            raise OkayedError(f"sweeps.{name}.{fault}")


async def sweeps_in_force(bot: Bot) -> Mapping[str, Sweep]:
    """Return every sweep that can be run, by name."""
    return {**await owned_sweeps(bot), **bot.settings.sweeps}


async def run_sweep(
    bot: Bot, name: str, *, as_of: date | None = None, dry_run: bool = False, event: str = ""
) -> SweepResult:
    """Run a sweep and, unless it is a dry run, file its proposals and post its digest.

    `event` is the inbox key of a scheduled run, which is finished in the same transaction.
    """
    sweep = bot.settings.sweeps.get(name) or (await owned_sweeps(bot)).get(name)
    if sweep is None:
        known = listed(list(bot.settings.sweeps)) or "none; add one under [sweeps]"
        raise OkayedError(f"There is no sweep named '{name}'. The settings have {known}.")
    if as_of and not 1900 < as_of.year < 3000:
        raise OkayedError(f"{as_of} is not a day that a sweep could run for.")
    if isinstance(sweep, OwnedSweep):
        schedule = sweep.schedule
        if refusal := await lapse(bot, schedule.definition, schedule.sources):
            raise SweepRefused(name, sweep, refusal)
    # Two runs can race, so one that finds itself overtaken starts again from what is now true.
    for _ in range(5):
        mark = await bot.store.read(case_queries.newest)
        result = await kind_of(bot, sweep).run(bot, name, sweep, as_of or bot.gate.today())
        if isinstance(result, Refusal):
            raise SweepRefused(name, sweep, result)
        if dry_run or await bot.gate.change(partial(_store, bot, name, sweep, result, mark, event)):
            return result
    raise OkayedError(f"Other work kept overtaking the {name} sweep. Run it again.")


def _store(
    bot: Bot, name: str, sweep: Sweep, result: SweepResult, mark: int, event: str, tx: Tx
) -> bool:
    """File a sweep's result. Return False if it was overtaken, as by a proposal since `mark`."""
    if result.overtaken(tx) if result.overtaken else _proposed_since(tx, result, mark):
        return False
    if event and not inbox.finish(tx, event):
        return True
    if isinstance(sweep, OwnedSweep) and not schedules.find(tx, name):
        return True  # It was stopped while it ran.
    failures.ran(tx, name)
    for proposal in result.proposals:
        intake.file(bot.gate, tx, proposal)
    if result.remember:
        result.remember(tx)
    if key_values.get(tx, last_run_key(name)) is None:
        key_values.put(tx, last_run_key(name), bot.gate.clock().isoformat())
    # The settings may have moved it to another channel, or taken it out, while it ran.
    if in_force := sweep if isinstance(sweep, OwnedSweep) else bot.settings.sweeps.get(name):
        post(bot, tx, in_force, result.digest)
    return True


def _proposed_since(tx: Tx, result: SweepResult, mark: int) -> bool:
    """Return whether a proposal newer than `mark` has a line that this result also proposes."""
    for proposal in result.proposals:
        since = case_queries.keys_proposed(tx, proposal.full_name, after=mark)
        if any(line.key in since for line in proposal.preview.lines):
            return True
    return False


def last_run_key(name: str) -> str:
    return f"swept/{name}"


def post(bot: Bot, tx: Tx, sweep: Sweep, contents: list[Content]) -> None:
    """Queue messages for a sweep's place, if it has one."""
    if place := sweep.place(bot.settings):
        for content in contents:
            outbox.put(tx, place, content, bot.gate.clock())
