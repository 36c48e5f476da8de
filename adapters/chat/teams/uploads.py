"""Sending a file: the card that asks for consent, the person's answer, and the upload."""

from typing import Any

import aiohttp
from pydantic import Field, ValidationError
from yarl import URL

from okayed.adapters.chat.teams.activities import Activity, Payload
from okayed.adapters.chat.teams.connector import Json, raise_if_passing
from okayed.adapters.chat.teams.files import is_sharepoint
from okayed.adapters.chat.teams.text import inert
from okayed.adapters.chat.wire import DOWNLOAD_TIMEOUT
from okayed.bot.domain.cards import Action
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable, Click, OutgoingFile

CONSENT_INVOKE = "fileConsent/invoke"


class _Context(Payload):
    """The button that asked for the file."""

    verb: Action
    ref: str = Field(max_length=200)


class _UploadInfo(Payload):
    """Where in the person's OneDrive the file is to go."""

    name: str
    upload_url: str
    content_url: str
    unique_id: str
    file_type: str


class _Answer(Payload):
    action: str
    context: _Context
    upload_info: _UploadInfo


class _Consent(Payload):
    service: str
    upload: _UploadInfo


def consent_message(click: Click, file: OutgoingFile) -> Json:
    """Return the card that asks a person to accept a file."""
    content = {
        "description": "Press Allow to save this in your OneDrive.",
        "sizeInBytes": len(file.content),
        "acceptContext": {"verb": click.action.value, "ref": click.ref},
        "declineContext": {},
    }
    return _message("consent", file.name, content=content)


def accepted(activity: Activity) -> Click | None:
    """Return the click that a consent card's Allow repeats, or None for any other answer."""
    try:
        answer = _Answer.model_validate(activity.value)
    except ValidationError:
        return None
    if answer.action != "accept" or not activity.is_personal:
        return None
    consent = _Consent(service=activity.service_url, upload=answer.upload_info)
    return Click(
        key=activity.key,
        sender=activity.sender_id,
        place=activity.place,
        action=answer.context.verb,
        ref=answer.context.ref,
        consent=consent.model_dump_json(by_alias=True),
    )


async def upload(consent: str, file: OutgoingFile, *, session: aiohttp.ClientSession) -> Json:
    """Upload a file that was accepted, to Microsoft's hosts only. Return the card that opens it."""
    given = _Consent.model_validate_json(consent)
    slot, size = given.upload, len(file.content)
    try:
        url = URL(slot.upload_url, encoded=True)
        if not is_sharepoint(url) and url.origin() != URL(given.service).origin():
            raise ChatRefused("The upload address is not in OneDrive.")
        # The address carries its own permission, so the bot's token is not sent.
        async with session.put(
            url,
            data=file.content,
            headers={"Content-Range": f"bytes 0-{size - 1}/{size}"},
            allow_redirects=False,
            timeout=DOWNLOAD_TIMEOUT,
        ) as response:
            raise_if_passing(response)
    except ValueError:
        raise ChatRefused("The upload address could not be read.") from None
    except (aiohttp.ClientError, TimeoutError) as error:
        raise ChatUnavailable(f"The upload failed ({type(error).__name__}).") from None
    if response.status >= 300:
        raise ChatRefused(f"OneDrive answered {response.status}.")
    content = {"uniqueId": slot.unique_id, "fileType": slot.file_type}
    return _message("info", slot.name, contentUrl=slot.content_url, content=content)


def _message(kind: str, name: str, **fields: Any) -> Json:
    card = {"contentType": f"application/vnd.microsoft.teams.card.file.{kind}", "name": name}
    return {"type": "message", "summary": inert(name), "attachments": [card | fields]}
