"""The command line, run in this process."""

import asyncio
import json

from click.testing import CliRunner

from okayed.bot.cli import okayed


class CommandLine:
    def __init__(self, config, environ=None):
        self.config, self.environ = config, environ or {}

    async def run(self, *words):
        arguments = [*map(str, words), "--config", str(self.config)]
        invoke = CliRunner(env=self.environ, catch_exceptions=False).invoke
        return await asyncio.to_thread(invoke, okayed(), arguments)

    async def __call__(self, *words):
        result = await self.run(*words)
        assert result.exit_code == 0, result.output
        return result.stdout

    async def json(self, *words):
        return json.loads(await self(*words))

    async def error(self, *words):
        result = await self.run(*words)
        assert result.exit_code != 0, result.output
        return result.stderr
