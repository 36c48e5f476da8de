"""What `okayed doctor` checks in Slack."""

from okayed.adapters.chat.slack.api import call
from okayed.adapters.chat.slack.chat import SlackChat, reaches_outside
from okayed.adapters.chat.slack.ids import bare, qualified, team_of
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable
from okayed.bot.ports.health import Finding
from okayed.manifests.slack import SCOPES

_INVITE = "Check the id, then type /invite @okayed in that channel."


async def diagnose(chat: SlackChat, channels: list[str], *, app_token: str | None) -> list[Finding]:
    try:
        reply = await call(chat.api.client.auth_test())
        team = (await chat.api.installation()).team
    except (ChatRefused, ChatUnavailable) as error:
        cure = "Check the network, and copy the Bot User OAuth Token from OAuth & Permissions."
        return [Finding("error", "Slack", f"SLACK_BOT_TOKEN could not be used: {error}.", cure)]
    found = [
        Finding("ok", "Slack", f"Signed in to {reply.get('team', 'the workspace')} ({team})."),
        _scopes(reply.headers.get("x-oauth-scopes")),
    ]
    if app_token:
        found.append(await _socket_mode(chat, app_token))
    return found + [await _channel(chat, channel, team=team) for channel in channels]


def _scopes(header: str | None) -> Finding:
    subject = "Slack scopes"
    cure = "Paste the output of `okayed manifest slack` into App Manifest, then reinstall the app."
    if header is None:
        return Finding("warning", subject, "Slack did not list the token's scopes.", cure)
    if missing := sorted(set(SCOPES) - {scope.strip() for scope in header.split(",")}):
        return Finding("error", subject, f"The token lacks {', '.join(missing)}.", cure)
    return Finding("ok", subject, "The token has every scope that okayed uses.")


async def _socket_mode(chat: SlackChat, app_token: str) -> Finding:
    subject = "Slack Socket Mode"
    try:
        await call(chat.api.client.apps_connections_open(app_token=app_token))
    except (ChatRefused, ChatUnavailable) as error:
        cure = "Under Basic Information, make an app-level token with connections:write."
        return Finding("error", subject, f"SLACK_APP_TOKEN could not be used: {error}.", cure)
    return Finding("ok", subject, "SLACK_APP_TOKEN can open a connection.")


async def _channel(chat: SlackChat, channel: str, *, team: str) -> Finding:
    if team_of(channel) != team:
        cure = f"Did you mean {qualified(team=team, slack_id=bare(channel))}?"
        return Finding("error", channel, "The bot is installed in another workspace.", cure)
    try:
        conversation = await chat.conversation(channel)
    except (ChatRefused, ChatUnavailable) as error:
        return Finding("error", channel, f"The channel could not be read: {error}.", _INVITE)
    name = f"#{conversation.get('name', bare(channel))}"
    if conversation.get("is_archived"):
        return Finding("error", channel, f"{name} is archived.", "Unarchive it, or name another.")
    if not conversation.get("is_member", True):
        return Finding("error", channel, f"The bot is not in {name}.", _INVITE)
    if reaches_outside(conversation):
        text = f"{name} is shared outside the workspace, so it gets no business data."
        return Finding("warning", channel, text, "Name a channel that is not shared.")
    return Finding("ok", channel, f"The bot is in {name}.")
