"""Attached files and pasted pictures: finding them in a message, and fetching them."""

import json
import re
from http import HTTPStatus

import aiohttp
from yarl import URL

from okayed.adapters.chat.teams.activities import Activity
from okayed.adapters.chat.teams.connector import raise_if_passing
from okayed.adapters.chat.teams.trust import Trust
from okayed.adapters.chat.wire import DOWNLOAD_TIMEOUT, read_file
from okayed.bot.ports.chat import Attachment, ChatRefused, ChatUnavailable

_FILE = "application/vnd.microsoft.teams.file.download.info"
_FILE_HOSTS = (".sharepoint.com", ".sharepoint.us", ".sharepoint-mil.us", ".sharepoint.cn")
_DECORATION = re.compile(r"https://[\w.-]+\.(?:cdn\.office\.net|giphy\.com)/")
# Without a view, a pasted picture's address gives a description of it.
_NO_VIEW = re.compile(r"(/v3/attachments/[^/?]+)/?$")
_MOST_REDIRECTS = 3
_WITHHELD = "Teams would not give me that file. Please send it again in your own chat with me."


def attachments_of(activity: Activity) -> tuple[Attachment, ...]:
    """Teams also encloses the message's HTML, link previews, emoji and GIFs. None is a file."""
    found = []
    for enclosure in activity.attachments or ():
        if enclosure.content_type == _FILE and isinstance(enclosure.content, dict):
            url, pasted = enclosure.content.get("downloadUrl"), False
        elif enclosure.content_type.startswith("image/"):
            url, pasted = _NO_VIEW.sub(r"\1/views/original", enclosure.content_url or ""), True
            if _DECORATION.match(url):
                continue
        else:
            continue
        locator = json.dumps([activity.service_url, str(url), pasted])
        found.append(Attachment(enclosure.name or "picture", locator))
    return tuple(found)


async def fetch(
    attachment: Attachment, *, most_bytes: int, trust: Trust, session: aiohttp.ClientSession
) -> bytes:
    service, address, pasted = json.loads(attachment.locator)
    try:
        url = URL(address, encoded=True)
        for _ in range(_MOST_REDIRECTS + 1):
            at_connector = url.absolute and url.origin() == URL(service).origin()
            if not at_connector and not is_sharepoint(url):
                raise ChatRefused("That file is not stored in Teams, so I did not fetch it.")
            # A file's address carries its own permission. Only a pasted picture needs the bot's.
            headers = await trust.headers() if pasted and at_connector else {}
            async with session.get(
                url, headers=headers, allow_redirects=False, timeout=DOWNLOAD_TIMEOUT
            ) as response:
                if "Location" not in response.headers:
                    return await _content(response, most_bytes)
                url = url.join(URL(response.headers["Location"], encoded=True))
    except ValueError:
        raise ChatRefused(_WITHHELD) from None
    except (aiohttp.ClientError, TimeoutError) as error:
        raise ChatUnavailable(f"The download failed ({type(error).__name__}).") from None
    raise ChatRefused(_WITHHELD)


def is_sharepoint(url: URL) -> bool:
    return url.scheme == "https" and url.port == 443 and (url.host or "").endswith(_FILE_HOSTS)


async def _content(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    if response.status != HTTPStatus.UNAUTHORIZED:  # Here it means that the address has expired.
        raise_if_passing(response)
    if response.status != HTTPStatus.OK:
        raise ChatRefused(_WITHHELD)
    return await read_file(response, most_bytes=most_bytes)
