"""The Teams app package: a manifest and two icons."""

import io
import json
import zipfile
from importlib.metadata import version
from typing import Any

from PIL import Image, ImageDraw

# From 1.25, an app for teams must also declare itself ready for shared channels.
_SCHEMA_VERSION = "1.23"
_GREEN = "#15803D"
_COMMANDS = {
    "help": "What you can ask",
    "pending": "What is waiting for your decision",
    "new": "Propose a change, with a form",
    "whoami": "Which accounts you are linked to",
    "link": "Link your own account",
}


def manifest(*, app_id: str, name: str, url: str) -> dict[str, Any]:
    """`url` is the page that Teams shows as the app's website, privacy notice and terms."""
    scopes = ["personal", "team", "groupChat"]
    commands = [{"title": title, "description": text} for title, text in _COMMANDS.items()]
    return {
        "$schema": "https://developer.microsoft.com/json-schemas/teams/"
        f"v{_SCHEMA_VERSION}/MicrosoftTeams.schema.json",
        "manifestVersion": _SCHEMA_VERSION,
        # Teams takes no version that starts with 0, and wants a higher one for each upload.
        "version": _app_version(),
        "id": app_id,
        "name": {"short": name, "full": f"{name}: ask, review, approve"},
        "developer": {"name": name, "websiteUrl": url, "privacyUrl": url, "termsOfUseUrl": url},
        "description": {
            "short": "Ask about your business and approve what it proposes.",
            "full": "Answers questions about your business and proposes changes as cards. "
            "An approved change is made with the approver's own rights, once, and is audited.",
        },
        "icons": {"color": "color.png", "outline": "outline.png"},
        "accentColor": _GREEN,
        "bots": [
            {
                "botId": app_id,
                "scopes": scopes,
                "supportsFiles": True,
                "isNotificationOnly": False,
                "commandLists": [{"scopes": scopes, "commands": commands}],
            }
        ],
        "permissions": ["identity", "messageTeamMembers"],
        "validDomains": [],
    }


def package(*, app_id: str, name: str, url: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        described = manifest(app_id=app_id, name=name, url=url)
        archive.writestr("manifest.json", json.dumps(described, indent=2))
        archive.writestr("color.png", _tick(192, background=_GREEN, span=0.5))
        archive.writestr("outline.png", _tick(32, background="#FFFFFF00", span=0.85))
    return content.getvalue()


def _app_version() -> str:
    major, minor, patch = version("okayed").split(".")[:3]
    return f"{int(major) + 1}.{minor}.{patch}"


def _tick(side: int, *, background: str, span: float) -> bytes:
    """A white tick, drawn large and then reduced so that its edges are smooth."""
    large = side * 8
    image = Image.new("RGBA", (large, large), background)
    corners = ((-0.45, 0.03), (-0.14, 0.33), (0.45, -0.33))
    points = [(large * (0.5 + x * span), large * (0.5 + y * span)) for x, y in corners]
    ImageDraw.Draw(image).line(points, fill="white", width=int(large * span / 6), joint="curve")
    content = io.BytesIO()
    image.reduce(8).save(content, "PNG")
    return content.getvalue()
