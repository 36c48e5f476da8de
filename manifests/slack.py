"""The Slack app's manifest."""

from typing import Any

EVENTS_PATH = "/slack/events"

SCOPES = (
    "app_mentions:read",
    "channels:read",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "groups:read",
    "im:history",
    "im:read",
    "im:write",
    "mpim:read",
    "users:read",
)
"""None of these lets the bot read a channel's messages, apart from those that mention it."""


def manifest(*, name: str, url: str | None) -> dict[str, Any]:
    """`url` is the server's public address. Without one, the app uses Socket Mode."""
    endpoint = url and url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    request_url = {"request_url": endpoint} if endpoint else {}
    command = {
        "command": "/okayed",
        "description": "Ask about the business, or ask for a change",
        "usage_hint": "help | pending | new | whoami",
        "should_escape": True,
    }
    return {
        "display_information": {
            "name": name,
            "description": "Answers questions and proposes changes for people to approve.",
            "background_color": "#14532d",
        },
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": name, "always_online": True},
            "slash_commands": [command | ({"url": endpoint} if endpoint else {})],
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "event_subscriptions": {
                **request_url,
                "bot_events": ["app_home_opened", "app_mention", "message.im"],
            },
            "interactivity": {"is_enabled": True, **request_url},
            "org_deploy_enabled": False,
            "socket_mode_enabled": not endpoint,
            "token_rotation_enabled": False,
        },
    }
