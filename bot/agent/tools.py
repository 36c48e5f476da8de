"""The tools that read and propose as one person, for our own model or an outside agent."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from okayed.bot.agent import menu
from okayed.bot.agent.column_kinds import with_kinds
from okayed.bot.agent.menu import Offered
from okayed.bot.agent.schemas import Json, with_fields
from okayed.bot.domain import limits
from okayed.bot.domain.errors import describe
from okayed.bot.domain.operations import Arguments, Operation, Preview
from okayed.bot.domain.plans import Evidence, Plan, Source, Table
from okayed.bot.domain.proposals import Grounds, Intent
from okayed.bot.domain.refusals import Refusal, TargetUnreachable
from okayed.bot.domain.results import SelectResult
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.ports.model import Tool
from okayed.bot.ports.read import Query, Reader, Schema

ASK = "ask"
SHOW = "answer_with_result"
"""These two end a turn, so the loop runs them. No target's query may take their names."""

_TARGET_SECONDS = limits.READ_SECONDS + 5
"""This is a little longer than a target's own limit, whose refusal says more than a timeout."""

_QUERY = (
    "Answer a question from one table. A joined table's column is written table.column. To total "
    "or rank, use group_by and aggregates, then order_by the aggregate's name. Dates are "
    f"YYYY-MM-DD. At most {limits.ROWS_PER_READ} rows."
)
_SQL = (
    "Run one SELECT, in DuckDB's dialect, for what query can't do: arithmetic, any join, rankings "
    "and subqueries. A table is TABLE or TARGET.TABLE. Text is compared in its exact letter case, "
    f"so use ILIKE for names. Name each column with AS. At most {limits.ROWS_PER_READ} rows."
)
_REPORT = "Run one of the reports listed. If one answers the question, prefer it to query and sql."
_PROPOSE = "Propose one of more_operations. Use describe first to learn its arguments."
_DESCRIBE = "Give a table's columns or an operation's arguments."

Parsed = TypeVar("Parsed", bound=BaseModel)
Found = TypeVar("Found")


@dataclass(frozen=True, slots=True)
class AcceptedIntent:
    """An intent that passed its target's preview. Nothing has been stored or written."""

    intent: Intent
    preview: Preview


@dataclass(frozen=True, slots=True)
class Description:
    """JSON for the model to read, such as a table's columns or an excerpt of a read."""

    value: Json


Result = Evidence | AcceptedIntent | Description | Refusal
"""What a tool returns. A Refusal from a tool always has its sources."""


@dataclass(frozen=True, slots=True)
class NamedQuery:
    """A query, and the function that answers it for one account."""

    query: Query
    answer: Callable[[Any], Awaitable[Evidence | Refusal]]

    @property
    def name(self) -> str:
        return self.query.name


@dataclass(frozen=True, slots=True)
class SavedReport:
    name: str
    title: str
    run: Callable[[], Awaitable[Evidence | Refusal]]


@dataclass(frozen=True, slots=True)
class Additions:
    """What is added to one person's prompt and tools. Each pair begins with a target's name."""

    guidance: str = ""
    queries: Sequence[tuple[str, NamedQuery]] = ()
    main_operations: Collection[tuple[str, str]] = ()
    """These have a tool of their own, even when the budget for tools is used up."""
    select: Callable[[str], Awaitable[SelectResult | Refusal]] | None = None
    """Runs a SELECT as this person."""
    select_tables: Mapping[str, Sequence[Table]] = field(default_factory=dict)
    """The tables that only a SELECT can read, by the name that leads theirs."""
    reports: Callable[[Mapping[str, Schema]], Awaitable[Sequence[SavedReport]]] | None = None
    """Returns the reports that someone with these schemas may run."""
    definitions: Mapping[str, str] = field(default_factory=dict)
    """What the business means by some words."""


NO_ADDITIONS = Additions()


class _Select(Arguments):
    query: str


class _Named(Arguments):
    name: str


class _Reasons(Arguments):
    rationale: str | None = None
    replaces: str | None = None


class _Propose(_Reasons):
    operation: str
    arguments: dict[str, Any]


def complaint(reason: str) -> Refusal:
    """Return a refusal that reveals nothing read from a target."""
    return Refusal(reason, sources=())


def parse(model: type[Parsed], arguments: Any) -> Parsed | Refusal:
    """Check a call's arguments. A refusal names them by their keys, which an agent needs."""
    try:
        return model.model_validate_json(to_json(arguments))
    except ValidationError as error:
        return complaint(f"That doesn't fit: {describe(error)}.")


async def open_toolbox(
    readers: Mapping[str, Reader],
    catalogue: Mapping[str, Mapping[str, Operation]],
    *,
    replaceable: Collection[str] = (),
    additions: Additions = NO_ADDITIONS,
) -> "Toolbox":
    """Build one person's tools from what each target lets them read.

    A target that is down or refuses the account is left out, so that the others still work.
    """
    names = sorted(readers)
    found = await asyncio.gather(*(_schema(readers[name]) for name in names))
    schemas = {name: schema for name, schema in zip(names, found, strict=True) if schema}
    reports = await additions.reports(schemas) if additions.reports else ()
    return Toolbox(readers, schemas, catalogue, replaceable, additions, reports)


async def _schema(reader: Reader) -> Schema | None:
    try:
        schema = await _answer(reader, reader.schema())
    except TargetUnreachable:
        return None
    return None if isinstance(schema, Refusal) else schema


async def _answer(reader: Reader, call: Awaitable[Found | Refusal]) -> Found | Refusal:
    """Await a target's answer within a time limit.

    A refusal with unknown sources is made private to the account.
    """
    try:
        async with asyncio.timeout(_TARGET_SECONDS):
            found = await call
    except TimeoutError:
        raise TargetUnreachable(reader.account.target) from None
    if isinstance(found, Refusal) and found.sources is None:
        return replace(found, sources=(Source(reader.account),))
    return found


class Toolbox:
    """One person's tools, and the code that runs them.

    `tools` and `contents` depend on rights and settings alone, so they can be cached.
    """

    def __init__(
        self,
        readers: Mapping[str, Reader],
        schemas: Mapping[str, Schema],
        catalogue: Mapping[str, Mapping[str, Operation]],
        replaceable: Collection[str],
        additions: Additions,
        reports: Sequence[SavedReport],
    ) -> None:
        self.targets = tuple(schemas)
        self.unavailable = tuple(sorted(readers.keys() - schemas.keys()))
        self.tools: list[Tool] = []
        self.contents: Json = {}
        """The tables, and the operations with no tool of their own. It is retrieved text."""
        self.guidance = additions.guidance
        self._readers = readers
        self._schemas = schemas
        self.replaceable = replaceable
        self._tables = {name: schema.tables for name, schema in schemas.items() if schema.tables}
        self._runners: dict[str, Callable[[Json], Awaitable[Result]]] = {}
        self._operations = menu.by_tool_name(
            [
                Offered(target, operation)
                for target in schemas
                for operation in catalogue.get(target, {}).values()
                if operation.on_request
            ]
        )
        if additions.definitions:
            self.contents["what_this_business_means_by"] = dict(additions.definitions)
        self._offer_reports(reports)
        abridged = self._offer_tables() | self._offer_operations(additions.main_operations)
        if additions.select and (self._tables or additions.select_tables):
            self.contents["tables_for_sql_only"] = menu.table_menu(additions.select_tables)[0]
            self._runners["sql"] = partial(_select, additions.select)
            self.tools.append(menu.read_tool("sql", _SQL, _Select))
        self._runners["describe"] = self._describe
        if abridged:
            self.tools.append(menu.read_tool("describe", _DESCRIBE, _Named))
        queries = [
            Offered(name, NamedQuery(query, partial(readers[name].ask, query.name)))
            for name in schemas
            for query in schemas[name].queries
        ]
        queries += [Offered(name, query) for name, query in additions.queries if name in schemas]
        self._queries = menu.by_tool_name(queries, taken=[*self._runners, ASK, SHOW])
        for name, offer in self._queries.items():
            self._runners[name] = partial(self._ask, offer)
            query = offer.thing.query
            self.tools.append(menu.read_tool(name, query.description, query.arguments))
        # Reads come first: a small model that met the proposals first answered questions with them.
        self.tools.sort(key=lambda tool: (self.proposes(tool.name), tool.name not in self._queries))

    async def run(self, name: str, arguments: Any) -> Result:
        """Run one call. Raises TargetUnreachable when a target gives no answer."""
        if name not in self._runners:
            return complaint(
                f"There is no tool called {clipped(name, 64)}. "
                "Nothing here can write or approve; a change can only be proposed."
            )
        if not isinstance(arguments, dict):
            return complaint("A tool's arguments must be a JSON object.")
        return await self._runners[name](arguments)

    def proposes(self, name: str) -> bool:
        """Whether a call by this name is meant as a proposal, even of an unknown operation."""
        return name.partition("_")[0] == "propose" and name not in self._queries

    def _offer_reports(self, reports: Sequence[SavedReport]) -> None:
        if reports:
            self.contents["reports"] = menu.report_menu({r.name: r.title for r in reports})
            self._runners["report"] = partial(_report, {r.name: r for r in reports})
            self.tools.append(menu.read_tool("report", _REPORT, _Named))

    def _offer_tables(self) -> bool:
        """Add the query tool and the list of tables, and return whether that list is abridged."""
        self._runners["query"] = self._query
        if not self._tables:
            return False
        self.contents["tables"], abridged = menu.table_menu(self._tables)
        schema = menu.arguments_schema(Plan)
        names = [table.name for tables in self._tables.values() for table in tables]
        if len(set(names)) < len(names):
            schema = with_fields(schema, {"target": {"type": "string", "enum": [*self._tables]}})
        self.tools.append(Tool("query", _QUERY, schema))
        return abridged

    def _offer_operations(self, main: Collection[tuple[str, str]]) -> bool:
        """Add the tools that propose, and return whether any operation lacks a tool of its own."""
        self._runners["propose"] = self._propose_named
        for name, offer in self._operations.items():
            if menu.has_flat_arguments(offer.thing):
                self._runners[f"propose_{name}"] = partial(self._propose_flat, offer)
        tools, lines = menu.operation_menu(self._operations, main)
        self.tools += tools
        if lines:
            self.contents["more_operations"] = lines
            self.tools.append(menu.read_tool("propose", _PROPOSE, _Propose))
        return bool(lines)

    async def _query(self, arguments: Json) -> Result:
        plan = parse(Plan, {key: value for key, value in arguments.items() if key != "target"})
        if isinstance(plan, Refusal):
            return plan
        targets = [name for name in self._tables if arguments.get("target") in (None, "", name)]
        if len(targets) > 1:
            targets = [t for t in targets if plan.table in (tb.name for tb in self._tables[t])]
        if not targets:
            return complaint("There is no such table among those listed.")
        if len(targets) > 1:
            return complaint(f"Say which target: {listed(targets, joiner='or')}.")
        reader = self._readers[targets[0]]
        read = _capped(await _answer(reader, reader.read(plan)))
        schema = self._schemas[targets[0]]
        return read if isinstance(read, Refusal) else with_kinds(read, plan, schema)

    async def _ask(self, offer: Offered[NamedQuery], arguments: Json) -> Result:
        parsed = parse(offer.thing.query.arguments, arguments)
        if isinstance(parsed, Refusal):
            return parsed
        reader = self._readers[offer.target]
        return _capped(await _answer(reader, offer.thing.answer(parsed)))

    async def _describe(self, arguments: Json) -> Result:
        wanted = parse(_Named, arguments)
        if isinstance(wanted, Refusal):
            return wanted
        found: Json = {
            f"table in {target}": menu.table_in_full(table)
            for target, tables in self._tables.items()
            for table in tables
            if table.name == wanted.name
        }
        if offer := self._operations.get(wanted.name):
            found["operation"] = offer.thing.description
            found["arguments"] = menu.arguments_schema(offer.thing.arguments)
        return Description(found) if found else complaint("Nothing listed has that name.")

    async def _propose_flat(self, offer: Offered[Operation], arguments: Json) -> Result:
        own = dict(arguments)
        reasons = parse(_Reasons, {key: own.pop(key, None) for key in menu.PROPOSAL_FIELDS})
        return reasons if isinstance(reasons, Refusal) else await self._propose(offer, own, reasons)

    async def _propose_named(self, arguments: Json) -> Result:
        call = parse(_Propose, arguments)
        if isinstance(call, Refusal):
            return call
        if call.operation not in self._operations:
            return complaint("There is no such operation among those listed.")
        return await self._propose(self._operations[call.operation], call.arguments, call)

    async def _propose(self, offer: Offered[Operation], own: Json, reasons: _Reasons) -> Result:
        operation, reader = offer.thing, self._readers[offer.target]
        if reasons.replaces and reasons.replaces not in self.replaceable:
            return complaint("replaces takes only a proposal_id that you were given. Leave it out.")
        parsed = parse(operation.arguments, own)
        if isinstance(parsed, Refusal):
            return parsed
        preview = await _answer(reader, reader.preview(operation, parsed))
        if isinstance(preview, Refusal):
            return preview
        grounds = Grounds(rationale=clipped(reasons.rationale or "", limits.RATIONALE_CHARACTERS))
        intent = Intent(offer.target, operation.name, own, grounds, reasons.replaces or "")
        return AcceptedIntent(intent, preview)


async def _select(run: Callable[[str], Awaitable[SelectResult | Refusal]], given: Json) -> Result:
    call = parse(_Select, given)
    found = call if isinstance(call, Refusal) else await run(call.query)
    return found if isinstance(found, Refusal) else found.as_evidence()


async def _report(reports: Mapping[str, SavedReport], given: Json) -> Result:
    if isinstance(call := parse(_Named, given), Refusal):
        return call
    if call.name not in reports:
        return complaint(f"There is no such report. Use {listed(list(reports), joiner='or')}.")
    return _capped(await reports[call.name].run())


def _capped(found: Evidence | Refusal) -> Evidence | Refusal:
    return found if isinstance(found, Refusal) else found.first(limits.ROWS_PER_READ)
