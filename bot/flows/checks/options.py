"""A check's settings, and what can be wrong with them."""

from collections.abc import Collection, Mapping
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError, model_validator
from pydantic_core import to_json

from okayed.bot.domain.errors import describe
from okayed.bot.domain.fields import fields_of
from okayed.bot.domain.operations import Operation
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.reports.checking import columns_of_query
from okayed.bot.flows.selecting import schemas_of
from okayed.bot.ports.read import Schema
from okayed.bot.settings import Section, Settings, Sweep


class CheckOptions(Section):
    query: str = ""
    read: str = ""
    """A named read of the target of `run_as`, such as a Python target has, in place of a query."""
    arguments: dict[str, Any] = Field(default={})
    """The read's own arguments."""
    propose: str
    key: str = Field(min_length=1)
    title: str = Field(default="", max_length=140)

    @model_validator(mode="after")
    def _says_what_to_read(self) -> Self:
        if bool(self.query) == bool(self.read):
            raise ValueError("give either query or read")
        if self.arguments and not self.read:
            raise ValueError("arguments means nothing without read")
        return self


def operation_of(bot: Bot, sweep: Sweep, options: CheckOptions) -> Operation | Refusal:
    """Return the operation that a check proposes, which must be in its requester's target."""
    target = sweep.requester.account.target
    operations = bot.targets[target].operations if target in bot.targets else {}
    offered = {f"{target}.{name}": one for name, one in operations.items() if one.on_request}
    if options.propose in offered:
        return offered[options.propose]
    known = f" Use {listed([*offered], joiner='or', most=40)}." if offered else ""
    fault = f"propose: {sweep.run_as} cannot propose '{clipped(options.propose, 60)}'.{known}"
    return Refusal(fault, sources=())


def column_fault(options: CheckOptions, operation: Operation, columns: Collection[str]) -> str:
    """Return "KEY: what is wrong" if these columns cannot make proposals, and otherwise nothing."""
    source = "read" if options.read else "query"
    if options.key not in columns:
        return f"key: the {source} gives no column named {clipped(options.key, 60)}."
    needed = [field.name for field in fields_of(operation.arguments) if field.required]
    if missing := [name for name in needed if name not in columns]:
        names = listed(missing, joiner="or")
        return f"{source}: it gives no column named {names}, which {options.propose} needs."
    return ""


def read_arguments(options: CheckOptions, schema: Schema) -> BaseModel | Refusal:
    """Return the arguments for a check's named read, if the account with this schema has it."""
    reads = {query.name: query for query in schema.queries}
    if options.read not in reads:
        known = f"Use {listed([*reads], joiner='or', most=40)}." if reads else "Give a query."
        return Refusal(f"read: there is no '{clipped(options.read, 60)}'. {known}", sources=())
    try:
        return reads[options.read].arguments.model_validate_json(to_json(options.arguments))
    except ValidationError as error:
        return Refusal(describe(error, under=("arguments",)), sources=())


async def settings_fault(
    bot: Bot, settings: Settings, sweep: Sweep, schemas: Mapping[str, Schema]
) -> str:
    """Return "KEY: what is wrong" for a check that could never run, and otherwise nothing."""
    options = sweep.options(CheckOptions)
    if isinstance(operation := operation_of(bot, sweep, options), Refusal):
        return operation.reason
    if options.read:
        schema = (await schemas_of(bot, [sweep.run_as])).get(sweep.run_as.target)
        arguments = schema and read_arguments(options, schema)
        return arguments.reason if isinstance(arguments, Refusal) else ""
    columns = await columns_of_query(bot, options.query, schemas)
    if isinstance(columns, Refusal):
        return f"query: {columns.reason}"
    return column_fault(options, operation, [column.name for column in columns]) if columns else ""
