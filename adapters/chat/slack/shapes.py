"""The types of the fields that okayed and Bolt read from a Slack payload. Others pass unchecked."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from okayed.adapters.chat.slack.text import Json


class _Shape(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True, hide_input_in_errors=True)


class _Identified(_Shape):
    id: str


class _Typed(_Shape):
    type: str


class _File(_Shape):
    name: str | None = None
    size: int | None = None


class _Message(_Shape):
    channel: str
    ts: str
    user: str | None = None
    text: str | None = None
    thread_ts: str | None = None
    files: list[_File] | None = None


class _HomeOpened(_Shape):
    user: str


class _Event(_Shape):
    event: _Typed


class _Command(_Shape):
    user_id: str
    channel_id: str
    trigger_id: str


class _Button(_Shape):
    action_id: str
    block_id: str = ""
    value: str = ""


class _Container(_Shape):
    channel_id: str | None = None
    message_ts: str | None = None
    thread_ts: str | None = None


class _Click(_Shape):
    user: _Identified
    team: _Identified | None = None


class _Press(_Click):
    actions: list[_Button] = Field(min_length=1)
    container: _Container | None = None


class _Block(_Typed):
    block_id: str = ""


class _State(_Shape):
    values: dict[str, dict[str, dict[str, Any]]] = {}


class _Form(_Identified, _Typed):
    callback_id: str
    private_metadata: str
    blocks: list[_Block]
    state: _State


class _Submission(_Click):
    view: _Form


_PAYLOADS: dict[str, type[_Shape]] = {
    "event_callback": _Event,
    "block_actions": _Press,
    "view_submission": _Submission,
}
_EVENTS: dict[str, type[_Shape]] = {
    "message": _Message,
    "app_mention": _Message,
    "app_home_opened": _HomeOpened,
}


def check_shape(payload: Json) -> None:
    """Raise ValueError if a field that would be read is missing or has the wrong type."""
    shape = _Command if "command" in payload else _PAYLOADS.get(str(payload.get("type")), _Shape)
    shape.model_validate(payload)
    if shape is _Event:
        _EVENTS.get(payload["event"]["type"], _Shape).model_validate(payload["event"])
