"""Slack's ids inside okayed's: slack:TEAM:ID."""


def qualified(*, team: str, slack_id: str) -> str:
    return f"slack:{team}:{slack_id}"


def team_of(chat_id: str) -> str:
    return chat_id.split(":")[1]


def bare(chat_id: str) -> str:
    return chat_id.rpartition(":")[2]


def is_direct(channel: str) -> bool:
    """Whether Slack's own id for a conversation names a one-to-one chat."""
    return channel.startswith("D")
