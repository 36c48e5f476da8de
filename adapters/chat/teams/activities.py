"""What Teams sends, as far as okayed reads it."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
from yarl import URL

from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import Membership, Posted

THREAD_MARK = ";messageid="
"""Joins a channel and its thread's first message into one conversation id."""


def chat_id(tenant: str, name: str) -> str:
    return f"teams:{tenant}:{name}"


def split_chat_id(text: str) -> tuple[str, str]:
    """The tenant, and the person's object id or the conversation's id."""
    _, tenant, name = text.split(":", 2)
    return tenant, name


def handle_of(service: str, conversation: str, message: str) -> str:
    return json.dumps([service, conversation, message])


def _web_address(text: str) -> str:
    if URL(text).scheme not in ("http", "https"):
        raise ValueError("not a web address")
    return text


_Id = Annotated[str, Field(max_length=500)]
"""Ids become keys in the store, and PostgreSQL cannot index a very long one."""


class Payload(BaseModel):
    """Teams adds fields without notice, so unknown ones are passed over."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class TeamsMember(Payload):
    id: _Id
    name: str | None = None
    given_name: str | None = None
    surname: str | None = None
    object_id: _Id | None = Field(None, validation_alias=AliasChoices("aadObjectId", "objectId"))
    tenant_id: str | None = None
    user_role: str | None = None
    user_principal_name: str | None = None

    @property
    def full_name(self) -> str:
        return self.name or " ".join(filter(None, (self.given_name, self.surname)))

    @property
    def is_bot(self) -> bool:
        return self.id.startswith("28:")

    def membership(self, tenant: str) -> Membership:
        """A guest has the host's tenant id, and is known by role or by principal name."""
        if self.is_bot:
            return Membership.BOT
        if self.tenant_id != tenant:
            return Membership.ELSEWHERE
        if self.user_role == "guest" or "#EXT#" in (self.user_principal_name or "").upper():
            return Membership.GUEST
        return Membership.FULL if self.user_role == "user" else Membership.UNKNOWN


class TeamsChannel(Payload):
    id: _Id
    type: str | None = Field(
        None, validation_alias=AliasChoices("membershipType", "channelType", "type")
    )

    @property
    def is_shared(self) -> bool:
        return (self.type or "standard").lower() not in ("standard", "private")


class Named(Payload):
    id: _Id


class ChannelData(Payload):
    tenant: Named | None = None
    team: Named | None = None
    channel: TeamsChannel | None = None


class Conversation(Payload):
    id: _Id = Field(min_length=1)
    conversation_type: str | None = None
    tenant_id: _Id | None = None


class Entity(Payload):
    type: str
    text: str | None = None
    mentioned: TeamsMember | None = None


class Enclosure(Payload):
    content_type: str
    content_url: str | None = None
    content: Any = None
    name: str | None = None


class Activity(Payload):
    type: str
    id: _Id = ""
    name: str | None = None
    service_url: Annotated[str, AfterValidator(_web_address)]
    sender: TeamsMember = Field(alias="from")
    recipient: TeamsMember
    conversation: Conversation
    channel_data: ChannelData = ChannelData()
    reply_to_id: _Id | None = None
    text: str | None = None
    entities: list[Entity] | None = None
    attachments: list[Enclosure] | None = None
    value: Any = None

    @property
    def tenant(self) -> str:
        """Empty unless the activity names exactly one."""
        routed = self.channel_data.tenant.id if self.channel_data.tenant else None
        named = {tenant for tenant in (routed, self.conversation.tenant_id) if tenant}
        return named.pop() if len(named) == 1 else ""

    @property
    def key(self) -> str:
        return f"teams:{self.conversation.id}:{self.id}"

    @property
    def sender_id(self) -> str:
        """Someone anonymous has no object id, and is later found to be no member."""
        return chat_id(self.tenant, self.sender.object_id or self.sender.id)

    @property
    def is_personal(self) -> bool:
        return self.conversation.conversation_type == "personal"

    @property
    def room(self) -> str:
        """The channel or chat, without any thread."""
        return self.conversation.id.partition(THREAD_MARK)[0]

    @property
    def place(self) -> Place:
        return Place(
            channel=chat_id(self.tenant, self.room),
            thread=self.conversation.id.partition(THREAD_MARK)[2],
            person=self.sender_id if self.is_personal else "",
        )

    @property
    def pressed(self) -> Posted | None:
        """For an invoke, the message whose button it came from."""
        if not self.reply_to_id:
            return None
        handle = handle_of(self.service_url, self.conversation.id, self.reply_to_id)
        return Posted(handle, self.place)
