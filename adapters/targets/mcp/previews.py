"""What a card says about one call. A tool has no dry run, so the card shows the call itself."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from okayed.adapters.targets.calls import undo_name
from okayed.adapters.targets.mcp.access import Access
from okayed.adapters.targets.mcp.arguments import ToolArguments, fixed_for, misfit
from okayed.adapters.targets.mcp.catalogue import Listing, UndoArguments
from okayed.adapters.targets.mcp.declaration import McpSettings, Write
from okayed.adapters.targets.mcp.tools import Json, RemoteTool, digest_of, pieces
from okayed.bot.cards.proposal import LINES_ON_A_CARD
from okayed.bot.domain.misfits import explain
from okayed.bot.domain.operations import Fact, Line, Operation, Preview
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Cause, Refusal

_LINE_CHARACTERS = 200
"""A card clips a longer one."""


@dataclass(frozen=True)
class Call:
    tool: RemoteTool
    arguments: Json
    """All that is sent, the fixed ones included."""
    preview: Preview


def write_behind(declaration: McpSettings, operation: Operation) -> tuple[Write, str]:
    """The declaration of an operation or of what it reverses, and the tool that it calls."""
    if not operation.reverses:
        return declaration.writes[operation.name], operation.name
    write = next(w for name, w in declaration.writes.items() if undo_name(name) == operation.name)
    assert write.undo
    return write, write.undo.tool


def plan_call(
    access: Access, account: Account, operation: Operation, given: BaseModel, listing: Listing
) -> Call | Refusal:
    """The acceptor, for both the preview and the commit."""
    declaration = access.declaration
    write, name = write_behind(declaration, operation)
    tool = access.catalogue.trusted(name, listing)
    if isinstance(tool, Refusal):
        return tool
    if write.undo and access.catalogue.has_changed(write.undo.tool, listing):
        reason = f"The tool that would undo this has changed in {access.label}."
        return Refusal(reason, Cause.UNAVAILABLE, ())
    assert isinstance(given, UndoArguments | ToolArguments)
    own = given.arguments if isinstance(given, UndoArguments) else given.root
    arguments = own | fixed_for(tool, declaration.fixed)
    # Again, since they may have been parsed while the server's schema was not known.
    if problem := misfit(tool, arguments):
        return Refusal(explain([problem], operation.arguments, arguments, labels={}), sources=())
    undoes = (given.number,) if isinstance(given, UndoArguments) else ()
    title = f"Undo {undoes[0]}" if undoes else operation.title[:1].upper() + operation.title[1:]
    settings = [declaration.command, declaration.url, arguments, write.undo and dict(write.undo)]
    preview = Preview(
        f"{title} in {access.label}",
        _afterwards(access, write, tool, undoing=bool(undoes)),
        given.model_dump(mode="json"),
        (Source(account, query=operation.name),),
        lines=tuple(Line(str(place), text) for place, text in enumerate(_lines(arguments))),
        facts=(
            Fact(f"The pin of {name}'s description and schema", tool.pin),
            Fact("The pin of the call and its settings", digest_of(settings)),
        ),
        notes=tuple(_notes(access, write, undoing=bool(undoes))),
        text_to_copy=str(arguments.get(write.to_copy, "")) if write.to_copy else "",
        undoes=undoes,
    )
    return Call(tool, arguments, preview)


def _afterwards(access: Access, write: Write, tool: RemoteTool, *, undoing: bool) -> str:
    if write.mark_only:
        return f"the decision is recorded. {tool.name} is not called, and nothing is sent."
    called = f"{access.label} has had one call to {tool.name}, with exactly the arguments below."
    if undoing or not write.afterwards:
        return called
    return f"{write.afterwards} That is one call to {tool.name}, with the arguments below."


def _notes(access: Access, write: Write, *, undoing: bool) -> Iterator[str]:
    if access.declaration.login is None:
        yield (
            "This server knows no persons. Every call uses okayed's own access, and a list in "
            "okayed's settings decides who may approve."
        )
    if write.undo and not undoing:
        yield f"Undoing it calls {write.undo.tool}."


def _lines(arguments: Json) -> list[str]:
    """Every character of every argument, run together only if that makes them fit the card."""
    spelt = [f"{_spelt(name)[1:-1]}: {_spelt(value)}" for name, value in arguments.items()]
    apart = [line for text in spelt for line in _wrapped(text)]
    together = _wrapped("; ".join(spelt))
    return together if len(together) <= LINES_ON_A_CARD < len(apart) else apart or ["No arguments"]


def _wrapped(text: str) -> list[str]:
    first, *rest = pieces(text, _LINE_CHARACTERS - 1) or [""]
    return [first, *(f"…{line}" for line in rest)]


def _spelt(value: object) -> str:
    """As JSON, with whatever would be invisible or would reorder the text written as an escape."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(sign if sign.isprintable() else json.dumps(sign)[1:-1] for sign in text)
