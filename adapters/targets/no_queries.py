"""The `ask` of a reader whose target has no named queries."""

from pydantic import BaseModel

from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.refusals import Refusal


class NoQueries:
    async def ask(self, query: str, arguments: BaseModel) -> Evidence | Refusal:
        return Refusal(f"There is no query called '{query}'.", sources=())
