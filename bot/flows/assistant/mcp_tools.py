"""An outside agent's tools, to read and propose as one person and to follow its own proposals."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from okayed.bot.agent.data import excerpt
from okayed.bot.agent.menu import read_tool
from okayed.bot.agent.schemas import Json
from okayed.bot.agent.tools import AcceptedIntent, Description, Toolbox, parse
from okayed.bot.cards.case_view import CaseView
from okayed.bot.database.transactions import Tx
from okayed.bot.domain import limits
from okayed.bot.domain.messages import ProposalCard
from okayed.bot.domain.operations import Arguments
from okayed.bot.domain.people import Person
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Evidence, Source
from okayed.bot.domain.proposals import Case, Origin, Proposal, State
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.domain.wording import clipped, counted
from okayed.bot.flows.assistant.turns import explain, toolbox_for
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.tasks import report
from okayed.bot.gate import intake, rights
from okayed.bot.ports.model import Tool
from okayed.bot.ports.outside import McpTool
from okayed.store import outbox, proposals, tokens
from okayed.store.tokens import Token

_RESULT_BYTES = 100_000
_NOT_ITS_OWN = Refusal("This token made no proposal with that id.")


class _Nothing(Arguments):
    pass


class _Which(Arguments):
    proposal_id: str = Field(pattern="^[0-9a-f]{1,40}$")


_OWN_TOOLS = (
    read_tool(
        "overview",
        "Call this first. It lists the tables that query reads, and any further operations.",
        _Nothing,
    ),
    read_tool(
        "proposal_status",
        "What became of a proposal that you made, with the approver's note if it was rejected.",
        _Which,
    ),
    read_tool("open_proposals", "The proposals that you made and that are still open.", _Nothing),
)


@dataclass(frozen=True)
class TokenRequest:
    """One MCP request whose token has been checked. It acts as that token's person."""

    bot: Bot
    token: Token
    person: Person

    async def offers(self) -> list[McpTool]:
        toolbox = await self._toolbox()
        offers = {
            tool.name: McpTool(_without_replaces(tool), proposes=True)
            if toolbox.proposes(tool.name)
            else McpTool(tool)
            for tool in toolbox.tools
        }
        return [*(offers | {tool.name: McpTool(tool) for tool in _OWN_TOOLS}).values()]

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Json | Refusal:
        try:
            return await self._call(name, dict(arguments))
        except TargetUnreachable:
            return Refusal("A connected system gave no answer. Try again shortly.")
        except Exception as error:
            report(error, doing=f"a call with {self.token.conversation}")
            return Refusal("Something went wrong on my side. It is safe to call again.")

    async def _call(self, name: str, arguments: Json) -> Json | Refusal:
        if name == "proposal_status":
            which = parse(_Which, arguments)
            return which if isinstance(which, Refusal) else await self._status(which.proposal_id)
        if name in ("overview", "open_proposals"):
            if isinstance(refusal := parse(_Nothing, arguments), Refusal):
                return refusal
            return await (self._overview() if name == "overview" else self._open_proposals())
        match result := await (await self._toolbox()).run(name, arguments):
            case Evidence():
                return excerpt(result, room=_RESULT_BYTES)
            case Description():
                return result.value
            case AcceptedIntent():
                return await self._propose(name, result)
            case Refusal():
                return result

    async def _toolbox(self) -> Toolbox:
        return await toolbox_for(self.bot, self.person.accounts)

    async def _overview(self) -> Json:
        toolbox = await self._toolbox()
        return {
            "acting_as": [*map(str, self.person.accounts)],
            "today": self.bot.gate.today().isoformat(),
            **toolbox.contents,
            "unavailable": [*toolbox.unavailable],
        }

    async def _propose(self, tool: str, accepted: AcceptedIntent) -> Json | Refusal:
        bot, accounts, intent = self.bot, self.person.accounts, accepted.intent
        requester = rights.actor_for(self.person, intent.target)
        if isinstance(requester, Refusal):
            return requester
        # Nothing shows what the agent had read, so its words may rest on all that this person can.
        grounds = replace(intent.grounds, sources=tuple(Source(account) for account in accounts))
        intent = await explain(bot, accounts, replace(intent, grounds=grounds))
        conversation = self.token.conversation
        asked = f"{self.token.name} ({conversation}) called {tool} with {_text(intent.arguments)}"
        question = clipped(asked, limits.MESSAGE_CHARACTERS)
        origin = Origin("outside-agent", question, requester, conversation, _call_key(accepted))
        proposal = await intake.prepare(bot.gate, intent, origin)
        if isinstance(proposal, Refusal):
            return proposal
        case = await bot.gate.change(lambda tx: self._file(tx, proposal))
        if isinstance(case, Refusal):
            return case
        return await self._told(case) | {"already_proposed": case.proposal.id != proposal.id}

    def _file(self, tx: Tx, proposal: Proposal) -> Case | Refusal:
        """File a proposal and queue its card, or return the same one if it is already open.

        Store writers take turns, so simultaneous calls cannot file twice or pass the cap.
        """
        gate = self.bot.gate
        if tokens.get(tx, self.token.id).state(gate.clock()) != "active":
            return Refusal("This token no longer works. Nothing was proposed.")
        in_hand = self._in_hand(tx)
        if same := [case for case in in_hand if case.proposal.origin.turn == proposal.origin.turn]:
            return same[0]
        most = gate.settings.outside_agents.open_proposals
        if len(in_hand) >= most:
            return Refusal(
                f"This token has {counted(most, 'open proposal')}, which is its limit. "
                "Nothing was proposed. Try again once one is decided."
            )
        case = intake.file(gate, tx, proposal)
        outbox.put(tx, Place(person=self.person.chat_id), ProposalCard(proposal.id), gate.clock())
        return case

    def _in_hand(self, tx: Tx) -> list[Case]:
        """Return this token's cases that are neither settled nor expired."""
        cases = tokens.in_hand(tx, self.token)
        return [case for case in cases if self._state(case) is not State.EXPIRED]

    def _state(self, case: Case) -> State:
        """Return a case's state, which is expired once its time is up, even if not yet recorded."""
        lapsed = case.status.state is State.PENDING and not case.is_open(self.bot.gate.clock())
        return State.EXPIRED if lapsed else case.status.state

    async def _status(self, proposal_id: str) -> Json | Refusal:
        """Describe the newest revision of a proposal, if this token made it."""

        def newest(tx: Tx) -> Case | None:
            case = proposals.load(tx, proposal_id)
            while case and case.status.successor:
                case = proposals.get(tx, case.status.successor)
            return case

        case = await self.bot.store.read(newest)
        return await self._told(case) if case and self.token.made(case) else _NOT_ITS_OWN

    async def _open_proposals(self) -> Json:
        cases = await self.bot.store.read(self._in_hand)
        return {"proposals": [await self._told(case) for case in cases]}

    async def _told(self, case: Case) -> Json:
        """Describe a case, with no more than the person's own card would show now."""
        shown = await Audience.of_person(self.bot, self.person).case_view(case)
        told: Json = {"proposal_id": case.proposal.id, "state": self._state(case).value}
        return told | _particulars(shown) if shown else told


def _particulars(shown: CaseView) -> Json:
    document = shown.case.status.document
    outcome = None if shown.is_open else shown.outcome
    particulars = {
        "title": shown.preview.title,
        "lines": [line.text for line in shown.preview.lines],
        "remarks": [*shown.preview.notes],
        "changes": [change for revision in shown.revisions for change in revision.changes],
        "outcome": outcome and f"{outcome.label}: {outcome.text}",
        "note": shown.note,
        "document": document and document.number,
    }
    return {key: value for key, value in particulars.items() if value}


def _without_replaces(tool: Tool) -> Tool:
    """Remove a tool's `replaces` argument. Replacing is editing, which only a person may do."""
    fields = {key: value for key, value in tool.schema["properties"].items() if key != "replaces"}
    return replace(tool, schema={**tool.schema, "properties": fields})


def _call_key(accepted: AcceptedIntent) -> str:
    """Return a key that calls share if they ask for the same change, whatever their rationale."""
    intent = accepted.intent
    change = _text([intent.target, intent.operation, accepted.preview.arguments])
    return hashlib.sha256(change.encode()).hexdigest()[:24]


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
