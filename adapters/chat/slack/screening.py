"""Refusing a payload that is malformed, or nested or sized past anything that Slack sends."""

import json
from urllib.parse import parse_qsl

from okayed.adapters.chat.slack.shapes import check_shape

_MOST_CHARACTERS = 2**20
_MOST_DEPTH = 64
_MOST_IN_ID = 255
"""Ids become keys in the store, and PostgreSQL cannot index a very long one."""
_IDS = {"channel", "id", "team", "ts", "user"}


def check_payload(body: str) -> None:
    """Raise ValueError if a request's body or a socket's frame is malformed or past a limit."""
    if len(body) > _MOST_CHARACTERS:
        raise ValueError("it is too large")
    form = {"payload": body} if body.startswith(("{", "[")) else dict(parse_qsl(body))
    try:
        payload = json.loads(form["payload"]) if "payload" in form else form
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(payload, dict) or not _is_within_limits(payload, depth=0):
        raise ValueError("it is not an object, is nested too deeply, or has too long an id")
    in_frame = payload.get("payload")
    check_shape(in_frame if isinstance(in_frame, dict) else payload)


def _is_within_limits(value: object, *, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    if depth == _MOST_DEPTH:
        return False
    if isinstance(value, dict) and any(_is_long_id(*entry) for entry in value.items()):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return all(_is_within_limits(part, depth=depth + 1) for part in parts)


def _is_long_id(key: str, value: object) -> bool:
    """The key's last word says that it is an id, as in thread_ts."""
    return isinstance(value, str) and len(value) > _MOST_IN_ID and key.rpartition("_")[2] in _IDS
