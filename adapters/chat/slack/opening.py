"""Opening Slack from the environment."""

from urllib.parse import urlsplit

from okayed.adapters.chat.context import PlatformContext
from okayed.adapters.chat.platform import Platform
from okayed.adapters.chat.slack.api import Api
from okayed.adapters.chat.slack.platform import SlackPlatform
from okayed.bot.domain.errors import OkayedError

_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def open_platform(context: PlatformContext) -> Platform:
    environ = context.environ
    app_token, signing_secret = environ.get("SLACK_APP_TOKEN"), environ.get("SLACK_SIGNING_SECRET")
    if not (app_token or signing_secret):
        raise OkayedError(
            "SLACK_BOT_TOKEN is set, but Slack has no trusted way to reach okayed. Set "
            "SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP."
        )
    url = environ.get("SLACK_API_URL", "https://slack.com/api/")
    if not _keeps_the_token_safe(url):
        raise OkayedError(
            "SLACK_API_URL must be an https address, or http on this machine, "
            "such as https://slack-gov.com/api/."
        )
    api = Api(token=environ["SLACK_BOT_TOKEN"], url=url)
    return SlackPlatform(api, app_token=app_token, signing_secret=signing_secret)


def _keeps_the_token_safe(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    if parts.scheme == "http":
        return parts.hostname in _LOOPBACK
    return parts.scheme == "https" and bool(parts.hostname)
