"""An outside agent: the official MCP client, holding a token for a running bot."""

from dataclasses import dataclass

import aiohttp
from mcp import Client
from mcp.client.oauth import BearerAuth

from okayed.bot.flows.assistant.mcp_tokens import create_token
from tests.support.shop import order_of


@dataclass
class Agent:
    url: str
    token_id: str
    secret: str
    mode: str = "auto"

    def client(self):
        return Client(f"{self.url}/mcp", auth=BearerAuth(self.secret), mode=self.mode)

    async def tools(self):
        async with self.client() as client:
            return {tool.name: tool for tool in (await client.list_tools()).tools}

    async def result(self, tool, **arguments):
        async with self.client() as client:
            return await client.call_tool(tool, arguments)

    async def call(self, tool, **arguments):
        result = await self.result(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.result(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text

    async def order(self, quantity=48, rationale="It runs out on Friday."):
        return await self.call("propose_purchase_order", **order_of(quantity), rationale=rationale)

    async def status(self, proposal):
        return await self.call("proposal_status", proposal_id=proposal["proposal_id"])

    async def post(self, quantity=48, *, rationale="Low", headers=None, **request):
        """An order as one bare HTTP request, since the client does not show statuses."""
        arguments = {**order_of(quantity), "rationale": rationale}
        call = {"name": "propose_purchase_order", "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        usual = {
            "Authorization": f"Bearer {self.secret}",
            "Accept": "application/json",
            "Content-Type": "application/json",
        }
        sent = {name: value for name, value in (usual | (headers or {})).items() if value}
        async with (
            aiohttp.ClientSession(self.url, headers=sent) as session,
            session.post("/mcp", **(request or {"json": message})) as response,
        ):
            return Answer(response.status, response.headers, await response.text())


@dataclass
class Answer:
    status: int
    headers: object
    text: str


async def agent_for(world, who, *, days=90, mode="auto"):
    token, secret = await create_token(
        world.bot, world.chat.chat_id(who), name="Planner", days=days
    )
    return Agent(world.server.url, token.id, secret, mode)


async def nothing_was_proposed(world):
    return await world.states() == [] and await world.nothing_was_written()
