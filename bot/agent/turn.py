"""One bounded turn. It holds no store, writer or chat client: even proposing is a return value."""

import asyncio
import logging
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from okayed.bot.agent import endings, prompt
from okayed.bot.agent.data import delimited, excerpt
from okayed.bot.agent.ledger import TurnLog
from okayed.bot.agent.tools import (
    ASK,
    NO_ADDITIONS,
    SHOW,
    AcceptedIntent,
    Additions,
    Description,
    Result,
    Toolbox,
    complaint,
    open_toolbox,
)
from okayed.bot.domain import limits
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.domain.turns import Answer, Question, Request, Turn, TurnFailed, Usage
from okayed.bot.domain.wording import clipped
from okayed.bot.ports.model import Failure, Message, Model, ToolCall, ToolResult
from okayed.bot.ports.read import Reader

log = logging.getLogger(__name__)

_COMPLAINT_CHARACTERS = 2_000

_TOO_LONG = f"That is over {limits.MESSAGE_CHARACTERS:,} characters. Try a shorter message."
_NO_TARGET = "I can't read anything as you just now. Type whoami to check your account."
_TARGET_DOWN = "The system that holds your records didn't answer. Try again in a minute."
_OUT_OF_TIME = "That took too long, so I stopped. Try again, or ask for one thing at a time."
_OUT_OF_CALLS = "That took too many steps, so I stopped. Try asking for one thing at a time."
_OUT_OF_TRIES = (
    "I couldn't turn that into a valid request. Try again with exact names and numbers, or type "
    "help."
)
_FAULT = "Something went wrong on my side. Try again, and tell whoever runs okayed if it lasts."


@dataclass(frozen=True, slots=True)
class Bounds:
    """The limits on one turn's calls, retries, data and time."""

    calls: int = 8
    complaints: int = 3
    """How many of the model's replies may be sent back to be corrected."""
    tools_per_reply: int = 20
    proposals: int = 10
    result_bytes: int = 16_000
    turn_bytes: int = 64_000
    """The most bytes of rows and descriptions that the model is given in the whole turn."""
    slowest_calls: float = 1.5
    """The turn's time, as a multiple of what the model allows one call."""


_BOUNDS = Bounds()


async def run_turn(
    model: Model,
    readers: Mapping[str, Reader],
    catalogue: Mapping[str, Mapping[str, Operation]],
    request: Request,
    *,
    bounds: Bounds = _BOUNDS,
    additions: Additions = NO_ADDITIONS,
) -> Turn:
    """Let the model read, and then answer, ask or propose.

    `readers` and `catalogue` are both keyed by target name. Trouble with the model or a target is
    returned as a TurnFailed outcome, and is not raised.
    """
    ledger = TurnLog()
    if len(request.text) > limits.MESSAGE_CHARACTERS:
        return ledger.close(_trouble(_TOO_LONG))
    ledger.reveal(source for exchange in request.history for source in exchange.sources)
    ledger.reveal(source for background in request.background for source in background.sources)
    try:
        async with asyncio.timeout(bounds.slowest_calls * model.seconds):
            toolbox = await open_toolbox(
                readers, catalogue, replaceable=prompt.replaceable(request), additions=additions
            )
            if not toolbox.targets:
                return ledger.close(_trouble(_NO_TARGET))
            return ledger.close(await _Loop(toolbox, ledger, bounds).run(model, request))
    except TimeoutError:
        return ledger.close(_trouble(_OUT_OF_TIME))
    except TargetUnreachable:
        return ledger.close(_trouble(_TARGET_DOWN))
    except Exception as error:
        # An exception's own message may quote business rows, so only its place is logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("turn failed with %s\n%s", type(error).__name__, place)
        return ledger.close(_trouble(_FAULT))


def _trouble(text: str) -> TurnFailed:
    return TurnFailed(f"{text} Nothing was proposed or changed.")


class _Loop:
    """The exchange of replies and tool results that makes up one turn."""

    def __init__(self, toolbox: Toolbox, ledger: TurnLog, bounds: Bounds) -> None:
        self._toolbox = toolbox
        self._ledger = ledger
        self._bounds = bounds
        self._room = bounds.turn_bytes

    async def run(self, model: Model, request: Request) -> Answer | Question | TurnFailed | None:
        """Call the model until the turn ends.

        Return None if it ended with proposals that passed.
        """
        system = prompt.system_prompt(self._toolbox)
        tools = [*self._toolbox.tools, *endings.ending_tools()]
        messages: list[Message] = [prompt.opening_message(request, self._toolbox)]
        complaints = 0
        for _ in range(self._bounds.calls):
            try:
                reply = await model.reply(system, tools, messages)
            except asyncio.CancelledError:
                self._ledger.spend(Usage(calls=1))  # An abandoned call is still paid for.
                raise
            self._ledger.spend(reply.usage)
            if isinstance(reply, Failure):
                return _trouble(reply.text)
            messages.append(reply)
            if reply.paused:
                continue
            if not reply.calls:
                return endings.plain_answer(reply.text)
            done = [await self._run(call, place) for place, call in enumerate(reply.calls)]
            refused = [c for c, r in zip(reply.calls, done, strict=True) if isinstance(r, Refusal)]
            if any(self._toolbox.proposes(call.name) for call in refused):
                self._ledger.refused_a_proposal = True
            else:
                ending = next((r for r in done if isinstance(r, Answer | Question)), None)
                if ending or any(isinstance(result, AcceptedIntent) for result in done):
                    return ending
            complaints += bool(refused)
            if complaints > self._bounds.complaints:
                return _trouble(_OUT_OF_TRIES)
            messages.append(self._results(reply.calls, done))
        return _trouble(_OUT_OF_CALLS)

    async def _run(self, call: ToolCall, place: int) -> Result | Answer | Question:
        if place >= self._bounds.tools_per_reply:
            return complaint(f"Not run: a reply may make {self._bounds.tools_per_reply} calls.")
        if call.name == ASK:
            return endings.question(call.arguments)
        if call.name == SHOW:
            return endings.answer_with_result(call.arguments, self._ledger.evidence)
        if self._room <= 0 and not self._toolbox.proposes(call.name):
            return complaint("Not run: this turn has read all that it may. Use what you have.")
        result = await self._toolbox.run(call.name, self._meant(call))
        if isinstance(result, Evidence):
            self._ledger.evidence.append(result)
            self._ledger.reveal(result.sources)
            shown = excerpt(result, room=min(self._room, self._bounds.result_bytes))
            result = Description({"evidence": len(self._ledger.evidence), **shown})
        if isinstance(result, Description):
            self._room -= len(delimited(result.value).encode())
        if isinstance(result, AcceptedIntent) and not self._ledger.holds(result):
            if len(self._ledger.accepted) >= self._bounds.proposals:
                return complaint(f"A turn may make {self._bounds.proposals} proposals. Say so.")
            self._ledger.accept(result)
        return result

    def _meant(self, call: ToolCall) -> object:
        """Return a call's arguments, less `replaces` if there is no card to replace.

        It can mean nothing then, and refusing it would cost another call to the model.
        """
        idle = self._toolbox.proposes(call.name) and not self._toolbox.replaceable
        if idle and isinstance(call.arguments, dict):
            return {name: value for name, value in call.arguments.items() if name != "replaces"}
        return call.arguments

    def _results(
        self, calls: Sequence[ToolCall], done: Sequence[Result | Answer | Question]
    ) -> tuple[ToolResult, ...]:
        return tuple(
            ToolResult(call.id, self._told(result), is_error=isinstance(result, Refusal))
            for call, result in zip(calls, done, strict=True)
        )

    def _told(self, result: Result | Answer | Question) -> str:
        """Return a result as the model is told it, and record the sources that this reveals."""
        if isinstance(result, Description):
            return delimited(result.value)
        if isinstance(result, Refusal):
            self._ledger.reveal(result.sources or ())
            # Under the key "complaint", a small model took these for the person's own words.
            return delimited({"tool_error": clipped(result.reason, _COMPLAINT_CHARACTERS)})
        if isinstance(result, AcceptedIntent):
            # That it passed says something about what the preview read.
            self._ledger.reveal(result.preview.sources)
            return "This passed and will become a card. Don't send it again."
        return "Not sent, because a proposal in the same reply was refused."
