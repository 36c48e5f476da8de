"""The daily cap on model spend. Each call is counted, whatever becomes of its answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from okayed.bot.domain.turns import Usage
from okayed.bot.gate.gate import Gate
from okayed.bot.ports.model import Extraction, Failure, Message, Model, Reply, Shape, Tool
from okayed.store import key_values

SPEND = "model spend"
_SPENT = Failure(
    "Today's spending limit for the model is used up. Typed commands still work; see “help”.",
    Usage(),
)


async def may_spend(gate: Gate) -> bool:
    spent = await gate.store.read(lambda tx: key_values.total_on(tx, SPEND, gate.today()))
    return spent < gate.settings.model.daily_spend


@dataclass(frozen=True)
class MeteredModel:
    """A model that adds each call's cost to the day's total, and refuses at the cap."""

    model: Model
    gate: Gate

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def seconds(self) -> float:
        return self.model.seconds

    async def reply(
        self, system: str, tools: Sequence[Tool], messages: Sequence[Message]
    ) -> Reply | Failure:
        if not await may_spend(self.gate):
            return _SPENT
        reply = await self.model.reply(system, tools, messages)
        await self._count(reply.usage)
        return reply

    async def extract(
        self, instructions: str, pictures: Sequence[bytes], schema: type[Shape]
    ) -> Extraction[Shape] | Failure:
        if not await may_spend(self.gate):
            return _SPENT
        extraction = await self.model.extract(instructions, pictures, schema)
        await self._count(extraction.usage)
        return extraction

    async def _count(self, usage: Usage) -> None:
        gate, prices = self.gate, self.gate.settings.model
        cost = usage.input_tokens * prices.input_price + usage.output_tokens * prices.output_price
        if dollars := cost / 1_000_000:
            await gate.store.write(
                lambda tx: key_values.add_to_total(tx, SPEND, gate.today(), dollars)
            )
