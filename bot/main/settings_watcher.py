"""Putting a changed settings file into force while serving, and holding approvals until then."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Code, Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.flows.admin import settings_in_force
from okayed.bot.flows.admin.settings_diff import digest_of, lines_of, needing_restart
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.jobs.sweeps import check_queries, check_sweeps
from okayed.bot.flows.tasks import report
from okayed.bot.gate.check_settings import check_approvers, rulebook_for
from okayed.bot.gate.gate import Policy
from okayed.bot.gate.rules_changed import redraw
from okayed.bot.main.site import FileStamp, Site, checked_settings, stamp_of

log = logging.getLogger(__name__)

# Long enough for an editor or a deployment to finish writing. Half a file can be valid.
SETTLE_SECONDS = 2
POLL_SECONDS = 0.25

CHANGING = Refusal(
    "My settings are being changed. Try again in a few seconds.", code=Code.SETTINGS_NOT_IN_FORCE
)
OVERTAKEN = Refusal(
    "Another okayed process has put other settings in force. Try again shortly. If this goes on, "
    "ask an operator to give every process the same settings and restart them.",
    code=Code.SETTINGS_NOT_IN_FORCE,
)


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a settings file was not put into force."""

    summary: str
    """The cause in a few words, which anyone who clicks may be told."""
    detail: str
    """The full cause, which only operators see, since it may quote the file."""

    @property
    def refusal(self) -> Refusal:
        reason = f"Approvals have stopped, because {self.summary}. Ask an operator."
        return Refusal(reason, code=Code.SETTINGS_NOT_IN_FORCE)


class SettingsWatcher:
    """Follows the settings file, and puts each valid change into force.

    From the moment that it is made, the gate approves only while the settings in force match the
    file.
    """

    def __init__(self, site: Site, bot: Bot) -> None:
        gate = bot.gate
        self._config, self._bot, self._gate = site.config, bot, gate
        self._judged: FileStamp = site.stamp
        """The file as it was when it was last accepted, or refused with `_problem`."""
        self._problem: Problem | None = None
        self._seen: FileStamp = site.stamp
        self._judge_at = 0.0
        self._recorded = gate.policy
        self._digest = digest_of(lines_of(gate.settings))
        self._judging = asyncio.Lock()
        gate.live.objection = self._objection

    def _objection(self, tx: Tx) -> Refusal | None:
        """Return why approvals must wait for the settings, or None if they may go ahead."""
        if stamp_of(self._config) != self._judged or self._recorded is not self._gate.policy:
            return CHANGING
        if self._problem:
            return self._problem.refusal
        return None if settings_in_force.recorded_digest(tx) == self._digest else OVERTAKEN

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """Record the settings that this process started with, and then follow the file."""
        await self._put_in_force(self._gate.policy)
        task = asyncio.create_task(self._keep_looking())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self.look(asyncio.get_running_loop().time())
            except Exception as error:
                report(error, doing="reading the settings")

    async def look(self, now: float) -> None:
        """Judge the file if it has changed and then stood still. `now` is monotonic seconds."""
        if (stamp := stamp_of(self._config)) != self._seen:
            self._seen, self._judge_at = stamp, now + SETTLE_SECONDS
        async with self._judging:
            # A refused file is judged again, since the cure may be to add an account to the shop.
            settled = stamp == self._judged and not self._problem
            if now < self._judge_at or (settled and self._recorded is self._gate.policy):
                return
            self._judge_at = now + SETTLE_SECONDS
            verdict = await self._judge(stamp)
            if stamp_of(self._config) != stamp:
                return
            if isinstance(verdict, Policy):
                await self._put_in_force(verdict)
                log.info("settings in force", extra={"digest": self._digest})
            elif verdict != self._problem:
                await self._gate.change(
                    lambda tx: settings_in_force.record_problem(self._gate, tx, verdict.detail)
                )
                log.error("settings refused", extra={"error": verdict.detail})
            self._judged, self._problem = stamp, verdict if isinstance(verdict, Problem) else None

    async def _judge(self, stamp: FileStamp) -> Policy | Problem:
        """Read and check the file, and return either its policy or what is wrong with it."""
        gate, name = self._gate, self._config.name
        if stamp is None:
            return Problem("my settings file is missing", f"{name} is missing. Put it back.")
        try:
            settings = await asyncio.to_thread(checked_settings, self._config)
            old, new = lines_of(gate.settings), lines_of(settings)
            # Before the rules are checked, since they may name a target that is not open yet.
            if keys := needing_restart(old, new):
                return Problem(
                    "my settings have changed in a way that needs a restart",
                    f"The change to {listed(keys)} in {name} needs a restart of okayed serve.",
                )
            check_sweeps(self._bot, settings)
            policy = Policy(settings, rulebook_for(settings, self._bot.targets))
            # Putting the file back must always work, even if an approver has left meanwhile.
            if new != old:
                await check_approvers(gate, settings)
                await check_queries(self._bot, settings)
        except OkayedError as error:
            # Without the folder, so that processes on different hosts say the same thing.
            detail = str(error).removeprefix(f"{self._config}: ")
            return Problem("my settings file has a mistake in it", f"In {name}: {detail}")
        return policy

    async def _put_in_force(self, policy: Policy) -> None:
        gate, earlier = self._gate, self._recorded.rulebook

        def record(tx: Tx) -> None:
            settings_in_force.record(gate, tx)
            # If another process recorded the change first, this one may have drawn its cards
            # under the earlier rules since.
            redraw(gate, tx, earlier)

        # The switch comes first, so that the cards which the record marks are drawn under it.
        gate.live.policy = policy
        await gate.change(record)
        self._recorded, self._digest = policy, digest_of(lines_of(policy.settings))
