"""The listed tools, each as it was pinned, and the operations made from them."""

from collections.abc import Iterator, Mapping

from okayed.adapters.targets.calls import reversal_of, undo_name
from okayed.adapters.targets.mcp.arguments import ToolArguments, model_for
from okayed.adapters.targets.mcp.declaration import McpSettings, Undo, Write
from okayed.adapters.targets.mcp.outlines import outline
from okayed.adapters.targets.mcp.tools import Json, RemoteTool
from okayed.bot.domain.operations import Arguments, Effect, Operation
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.ports.pins import Definition
from okayed.bot.ports.read import Query

Listing = Mapping[str, RemoteTool]


class UndoArguments(Arguments):
    """The arguments of a reversal."""

    number: str
    arguments: Json


class ToolCatalogue:
    def __init__(self, declaration: McpSettings, label: str) -> None:
        self._declaration, self._label = declaration, label
        self._named = declaration.tools()
        self.pinned: dict[str, RemoteTool] = {}
        self.mistakes: list[tuple[str, str]] = []
        """Keys that the tools pinned so far contradict, with what is wrong."""
        self.queries: dict[str, Query] = {}
        self.operations: dict[str, Operation] = {}
        """Every name is here from the start, so that rules hold while the server is down."""
        for name, write in declaration.writes.items():
            self._offer(name, write, None)

    def adopt(self, accepted: Mapping[str, Definition]) -> None:
        """Trust these definitions, except where the settings name another pin."""
        declaration = self._declaration
        new = {
            name: RemoteTool(name, kept.description, kept.schema, kept.output_schema)
            for name in self._named
            if (kept := accepted.get(name))
            and declaration.pins.get(name, kept.pin) == kept.pin
            and (name not in self.pinned or self.pinned[name].pin != kept.pin)
        }
        self.pinned |= new
        for name, tool in new.items():
            if name in declaration.writes:
                self._offer(name, declaration.writes[name], tool)
            if name in declaration.reads:
                arguments = model_for(tool, declaration.fixed)
                self.queries[name] = Query(name, tool.description, arguments)
        if new:
            self.mistakes = list(self._find_mistakes())

    def _offer(self, name: str, write: Write, tool: RemoteTool | None) -> None:
        operation = self.operations[name] = Operation(
            name,
            version=1,
            title=write.title or f"call {name}",
            description=tool.description if tool else "",
            arguments=model_for(tool, self._declaration.fixed) if tool else ToolArguments,
            effect=Effect.MARK_ONLY if write.mark_only else Effect.POSTED,
            reversal=undo_name(name) if write.undo else None,
        )
        if operation.reversal:
            self.operations[operation.reversal] = reversal_of(operation, UndoArguments)

    def has_changed(self, name: str, listing: Listing) -> bool:
        pinned = self.pinned.get(name)
        return name in listing and (pinned is None or listing[name].pin != pinned.pin)

    def trusted(self, name: str, listing: Listing) -> RemoteTool | Refusal:
        """The pinned tool, unless the server now describes it otherwise."""
        if self.has_changed(name, listing):
            problem = f"The tool {name} has changed in {self._label}, so I won't call it."
        elif name not in self.pinned:
            problem = f"There is no tool {name} in {self._label} just now."
        elif self.mistakes:
            problem = f"The settings for {self._label} don't fit its tools."
        else:
            return self.pinned[name]
        return Refusal(f"{problem} An operator can run `okayed doctor`.", Cause.UNAVAILABLE, ())

    def absent(self, listing: Listing) -> Iterator[tuple[str, str]]:
        for name, key in self._named.items():
            if name not in listing:
                known = listed(sorted(listing), most=30) or "none"
                yield key, f"the server has no tool {name}. It has {known}"

    def _find_mistakes(self) -> Iterator[tuple[str, str]]:
        takes = {name: outline(tool.schema)["properties"] for name, tool in self.pinned.items()}
        if takes.keys() == self._named.keys():
            for name in self._declaration.fixed:
                if not any(name in names for names in takes.values()):
                    yield f"fixed.{name}", "no listed tool takes that argument"
        for name, write in self._declaration.writes.items():
            if name in takes and write.to_copy and write.to_copy not in takes[name]:
                yield f"writes.{name}.to_copy", f"{name} takes no {write.to_copy}"
            if name in takes and write.undo and write.undo.tool in takes:
                yield from self._undo_mistakes(self.pinned[name], write.undo)

    def _undo_mistakes(self, forward: RemoteTool, undo: Undo) -> Iterator[tuple[str, str]]:
        key, backward = f"writes.{forward.name}.undo", outline(self.pinned[undo.tool].schema)
        for table, names in (("arguments", undo.arguments), ("fixed", undo.fixed)):
            for name in names:
                if name not in backward["properties"]:
                    yield f"{key}.{table}.{name}", f"{undo.tool} takes no {name}"
                elif name in self._declaration.fixed:
                    yield f"{key}.{table}.{name}", "is already fixed for every tool"
        for name in backward["required"]:
            if name not in (*undo.arguments, *undo.fixed, *self._declaration.fixed):
                yield f"{key}.arguments.{name}", f"is required by {undo.tool}"
        known = {
            "arguments": outline(forward.schema)["properties"],
            "result": outline(forward.output_schema or {})["properties"],
        }
        for name, reference in undo.arguments.items():
            root, *path = reference.split(".")
            # A tool need not say what it returns.
            if path and path[0] not in known[root] and (known[root] or root == "arguments"):
                yield f"{key}.arguments.{name}", f"{forward.name} has no {reference}"
