"""Where people and channels were last heard from, so that any process can speak first."""

import json
from dataclasses import asdict, dataclass

from okayed.adapters.chat.teams.activities import Activity, chat_id
from okayed.bot.ports.chat import ChatUnavailable
from okayed.bot.ports.memory import Memory


@dataclass(frozen=True, slots=True)
class Service:
    """Serves the people and channels that have not been heard from themselves."""

    url: str
    bot: str


@dataclass(frozen=True, slots=True)
class Room:
    """A channel or a group chat."""

    service: str
    is_chat: bool = False
    team: str = ""


@dataclass(frozen=True, slots=True)
class Sighting:
    """A conversation that a person is in, and their id there."""

    service: str
    conversation: str
    member: str


class TeamsDirectory:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    async def learn(self, activity: Activity) -> None:
        """Only ever from an authenticated activity: the bot's token goes to these addresses."""
        service, data = activity.service_url, activity.channel_data
        sighting = Sighting(service, activity.room, activity.sender.id)
        if activity.is_personal:
            await self.keep_direct(activity.sender_id, sighting)
        else:
            channel = activity.place.channel
            if data.channel and data.channel.is_shared:
                # Kept apart, since not every activity from a channel repeats its type.
                # News of a channel arrives in its team's first channel, which is not the one meant.
                await self._keep(f"shared:{chat_id(activity.tenant, data.channel.id)}", True)
            if data.team:
                await self._add_team(activity.tenant, data.team.id)
            is_chat = activity.conversation.conversation_type != "channel"
            room = Room(service, is_chat, data.team.id if data.team else "")
            await self._keep(f"room:{channel}", asdict(room))
            await self._keep(f"seen:{activity.sender_id}", asdict(sighting))
        await self._keep(
            f"service:{activity.tenant}", asdict(Service(service, activity.recipient.id))
        )

    async def keep_direct(self, person: str, sighting: Sighting) -> None:
        await self._keep(f"direct:{person}", asdict(sighting))

    async def service(self, tenant: str) -> Service:
        if found := await self._get(f"service:{tenant}"):
            return Service(**json.loads(found))
        raise ChatUnavailable("Teams has not yet sent the bot anything, so it has no address.")

    async def room(self, channel: str) -> Room | None:
        found = await self._get(f"room:{channel}")
        return Room(**json.loads(found)) if found else None

    async def known_to_be_shared(self, channel: str) -> bool:
        return bool(await self._get(f"shared:{channel}"))

    async def teams(self, tenant: str) -> list[str]:
        return list(json.loads(await self._get(f"teams:{tenant}") or "[]"))

    async def direct(self, person: str) -> Sighting | None:
        return await self._sighting(f"direct:{person}")

    async def last_seen(self, person: str) -> Sighting | None:
        """In a channel or a group chat."""
        return await self._sighting(f"seen:{person}")

    async def _sighting(self, key: str) -> Sighting | None:
        found = await self._get(key)
        return Sighting(**json.loads(found)) if found else None

    async def _add_team(self, tenant: str, team: str) -> None:
        while True:
            old = await self._get(f"teams:{tenant}")
            teams = json.loads(old or "[]")
            new = json.dumps([*teams, team])
            if team in teams or await self._memory.swap(f"teams.teams:{tenant}", old=old, new=new):
                return

    async def _get(self, key: str) -> str | None:
        return await self._memory.get(f"teams.{key}")

    async def _keep(self, key: str, value: object) -> None:
        text = json.dumps(value)
        if await self._get(key) != text:
            await self._memory.put(f"teams.{key}", text)
