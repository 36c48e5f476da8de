"""Calling one of Frappe's methods, and what its failures mean."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from okayed.adapters.targets.erp.complaints import plain_complaint
from okayed.adapters.targets.erp.http import HttpReply, JsonClient
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable

LABEL = "ERPNext"
DUPLICATE = "DuplicateEntryError"
CHANGED = "TimestampMismatchError"


class Complaint(Exception):
    """Frappe's no. It has rolled the request back."""

    def __init__(self, status: int, body: Mapping[str, Any]) -> None:
        self.status = status
        self.kind = str(body.get("exc_type") or body.get("error"))
        self.words = plain_complaint(_message(body)) or f"{self.kind}."
        super().__init__(self.kind)

    @property
    def refusal(self) -> Refusal:
        cause = Cause.FORBIDDEN if self.status in (401, 403) else Cause.INVALID
        if self.status >= 500 or self.kind == CHANGED:
            cause = Cause.UNAVAILABLE
        return Refusal(f"ERPNext says: {self.words}", cause)


async def call(
    http: JsonClient, method: str, authorization: str, arguments: Mapping[str, Any]
) -> dict[str, Any]:
    """The whole answer, of which most methods fill only `message`."""
    body = json.dumps(arguments, default=_plain).encode()
    headers = {"Authorization": authorization} if authorization else {}
    return answer_in(
        await http.request("POST", f"/api/method/{method}", headers=headers, body=body)
    )


def answer_in(reply: HttpReply) -> dict[str, Any]:
    if reply.status == 413:
        # The web server says this, in HTML, before Frappe looks at the request.
        words = "That is larger than the site accepts."
        raise Complaint(reply.status, {"exc_type": "TooLarge", "_error_message": words})
    if isinstance(reply.body, dict):
        if reply.status < 300:
            return reply.body
        if reply.body.keys() & {"exc_type", "error"}:
            raise Complaint(reply.status, reply.body)
    raise TargetUnreachable(f"That address does not answer as ERPNext does (HTTP {reply.status}).")


def _plain(value: object) -> float | str:
    # ERPNext does arithmetic on what it is sent before it converts any text.
    return float(value) if isinstance(value, Decimal) else str(value)


def _message(body: Mapping[str, Any]) -> str:
    """Warnings come before the error itself, and some errors have no words at all."""
    messages = [json.loads(text) for text in json.loads(body.get("_server_messages") or "[]")]
    raised = [message["message"] for message in messages if message.get("raise_exception")]
    said = raised[-1] if raised else body.get("_error_message") or ""
    return " ".join(map(str, said)) if isinstance(said, list) else str(said)
