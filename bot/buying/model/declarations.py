"""What a file in `operations/` uses to declare a reversal or a typed command."""

from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules

from pydantic import BaseModel

from okayed.bot.buying.model import operations
from okayed.bot.domain.operations import Effect, Operation


def reversal(name: str, title: str, arguments: type[BaseModel]) -> Operation:
    """Declare an operation that is reached only through `undo`."""
    return Operation(
        name=name,
        version=1,
        title=title,
        description="",
        arguments=arguments,
        effect=Effect.POSTED,
        reversal=None,
        approve_label="Approve undo",
        reverses=True,
    )


@dataclass(frozen=True, slots=True)
class OperationCommand:
    """A typed command that proposes one operation, wherever a target offers that."""

    operation: Operation
    pattern: str
    """A regular expression, whose groups are the operation's arguments in their declared order.

    `{document}` stands for a group that matches a document's number.
    """
    usage: str
    summary: str
    verbatim: bool = False
    """Keep punctuation at the end of the message."""


def declared_commands() -> list[OperationCommand]:
    """Return what the files in `operations/` list as `COMMANDS`."""
    return [
        command
        for module in iter_modules(operations.__path__, prefix=f"{operations.__name__}.")
        for command in getattr(import_module(module.name), "COMMANDS", ())
    ]
