"""/healthz tells a host whether the bot could store an event."""

import aiohttp

REFUSE_WRITES = {
    "sqlite": (
        "CREATE TRIGGER refuse BEFORE INSERT ON memory BEGIN SELECT RAISE(ABORT, 'read-only'); END"
    ),
    "postgresql": "ALTER TABLE memory ADD CONSTRAINT refuse CHECK (false) NOT VALID",
}
ALLOW_WRITES = {
    "sqlite": "DROP TRIGGER refuse",
    "postgresql": "ALTER TABLE memory DROP CONSTRAINT refuse",
}


async def alter(world, statements):
    store = world.bot.store
    sql = statements[store.dialect]
    await store.write_alone(lambda tx: tx.connection.exec_driver_sql(sql))


async def health(world):
    async with aiohttp.request("GET", f"{world.server.url}/healthz") as response:
        return response.status, await response.text()


async def test_health_fails_while_the_store_can_be_read_and_not_written(world):
    await alter(world, REFUSE_WRITES)
    assert await health(world) == (503, "The store can't be read or written.\n")

    await alter(world, ALLOW_WRITES)
    assert await health(world) == (200, "ok\n")


async def test_one_write_answers_every_probe_for_some_seconds(world):
    assert await health(world) == (200, "ok\n")
    await alter(world, REFUSE_WRITES)

    assert (await health(world))[0] == 200
    world.clock.advance(seconds=11)
    assert (await health(world))[0] == 503
    await alter(world, ALLOW_WRITES)
