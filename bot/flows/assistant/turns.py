"""Running a turn of the agent for some accounts."""

from collections.abc import Sequence

from okayed.bot.agent.turn import run_turn
from okayed.bot.domain.people import Account
from okayed.bot.domain.turns import Request, Turn, TurnFailed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.shelf import Inventory
from okayed.bot.flows.stock_reader import StockReader
from okayed.bot.ports.read import Reader

NO_MODEL = "No model is set up, so I understand only typed commands. Send me “help” to see them."


def readers_for(bot: Bot, accounts: Sequence[Account]) -> dict[str, Reader]:
    readers: dict[str, Reader] = {}
    for account in accounts:
        reader, inventory = (
            bot.targets[account.target].reader(account.login),
            Inventory.of(bot, account),
        )
        readers[account.target] = StockReader(reader, inventory) if inventory else reader
    return readers


async def run_agent(bot: Bot, accounts: Sequence[Account], request: Request) -> Turn:
    if bot.model is None:
        return Turn(TurnFailed(NO_MODEL))
    catalogue = {account.target: bot.targets[account.target].operations for account in accounts}
    return await run_turn(bot.model, readers_for(bot, accounts), catalogue, request)
