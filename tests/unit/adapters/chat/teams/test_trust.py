"""Only Teams, speaking for our own tenant, gets through the messaging endpoint."""

import asyncio
import re
from pathlib import Path

import jwt
import pytest

from okayed.adapters.chat.context import PlatformContext
from okayed.adapters.chat.teams.opening import open_platform
from okayed.bot.domain.cards import Card
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import ChatUnavailable
from tests.support.memory import DictMemory
from tests.support.teams_bot import recording_bot
from tests.support.teams_connector import OTHER_TENANT
from tests.support.teams_login import APP_ID, ISSUER, TENANT
from tests.support.teams_surface import teams_surface

DEVELOPMENT = {"OKAYED_TEAMS_DEVELOPMENT": "1"}
REGISTERED = {
    "MICROSOFT_APP_ID": APP_ID,
    "MICROSOFT_APP_PASSWORD": "secret",
    "MICROSOFT_TENANT_ID": TENANT,
}


def hello(teams):
    return teams.activity("ann", "message", "a:ann") | {"text": "hello"}


async def status_with_nothing_kept(bot, activity, headers=None):
    before = dict(bot.memory.values)
    status, _ = await bot.teams.request(activity, headers=headers)
    assert (bot.heard.messages, bot.memory.values) == ([], before)
    return status


@pytest.mark.parametrize(
    "flaw",
    [
        {"exp": 1_700_000_000},
        {"exp": None},
        {"key": "unpublished"},
        {"kid": "unpublished"},
        {"aud": OTHER_TENANT},
        {"aud": None},
        {"iss": "an-emulator"},
        {"serviceurl": "another-service"},
        {"serviceurl": None},
    ],
    ids=str,
)
async def test_a_flawed_token_is_refused(bot, teams, flaw):
    headers = {"Authorization": f"Bearer {teams.login.sign(teams.service_url, **flaw)}"}
    assert await status_with_nothing_kept(bot, hello(teams), headers) == 401


async def test_a_missing_garbled_or_unsigned_token_is_refused(bot, teams):
    claims = {"iss": ISSUER, "aud": APP_ID, "serviceurl": teams.service_url, "exp": 2**32}
    unsigned = jwt.encode(claims, None, "none", {"kid": "published"})
    for header in ("", "Bearer", "Bearer x.y.z", "Basic abc", f"Bearer {unsigned}"):
        headers = {"Authorization": header} if header else {}
        assert await status_with_nothing_kept(bot, hello(teams), headers) == 401


async def test_a_body_that_is_no_activity_is_refused(bot, teams):
    for body in ([], {}, hello(teams) | {"serviceUrl": ""}, hello(teams) | {"from": 1}):
        assert await status_with_nothing_kept(bot, body) == 401


@pytest.mark.parametrize(
    ("routed", "named"),
    [(OTHER_TENANT, OTHER_TENANT), (TENANT, OTHER_TENANT), (OTHER_TENANT, TENANT), ("", None)],
)
async def test_another_tenant_is_refused_although_teams_signed_for_it(bot, teams, routed, named):
    activity = hello(teams)
    activity["channelData"]["tenant"]["id"] = routed
    activity["conversation"]["tenantId"] = named
    assert await status_with_nothing_kept(bot, activity) == 403


async def test_a_key_that_is_not_endorsed_for_teams_is_refused(teams):
    teams.login.endorsements = ["webchat"]
    async with recording_bot(teams.env) as fresh:
        teams.aim(fresh.url)
        assert await teams.request(hello(teams)) == (401, None)
        assert fresh.heard.messages == []


async def test_a_burst_logs_in_once_and_unknown_keys_are_not_fetched_each_time(bot, teams):
    place = Place(teams.channel_id("buying"))
    await asyncio.gather(*(bot.chat.post(place, Card.saying("Hello")) for _ in range(10)))
    for kid in "abc":
        token = teams.login.sign(teams.service_url, kid=kid)
        await teams.request(hello(teams), headers={"Authorization": f"Bearer {token}"})
    assert (teams.login.logins, teams.login.key_fetches) == (1, 2)


async def test_a_new_key_is_fetched_once_and_a_withdrawn_one_is_then_refused(bot, teams):
    teams.login.published = ["new"]
    token = teams.login.sign(teams.service_url, key="new", kid="new")
    headers = {"Authorization": f"Bearer {token}"}
    burst = await asyncio.gather(*(teams.request(hello(teams), headers=headers) for _ in range(5)))
    assert (burst, teams.login.key_fetches) == ([(200, None)] * 5, 2)

    bot.heard.messages.clear()
    assert await status_with_nothing_kept(bot, hello(teams)) == 401


async def test_the_keys_already_held_outlast_an_outage(bot, teams):
    teams.login.down = True
    headers = {"Authorization": f"Bearer {teams.login.sign(teams.service_url, kid='new')}"}
    assert await status_with_nothing_kept(bot, hello(teams), headers) == 401
    assert await teams.request(hello(teams)) == (200, None)


async def test_an_outage_of_the_key_server_asks_teams_to_send_again():
    async with teams_surface() as teams, recording_bot(teams.env) as bot:
        teams.aim(bot.url)
        teams.login.down = True
        assert await teams.request(hello(teams)) == (503, None)
        assert bot.heard.messages == []
        teams.login.down = False
        assert await teams.request(hello(teams)) == (200, None)


async def test_an_outage_of_the_login_service_is_a_passing_one(bot, teams):
    teams.login.down = True
    with pytest.raises(ChatUnavailable):
        await bot.show(Card.saying("Hello"))
    teams.login.down = False
    assert (await bot.show(Card.saying("Hello"))).text == "Hello"


@pytest.mark.parametrize(
    ("environ", "host", "named"),
    [
        ({"MICROSOFT_APP_ID": APP_ID}, "127.0.0.1", "MICROSOFT_APP_PASSWORD and MICROSOFT_TENANT"),
        ({"OKAYED_TEAMS_DEVELOPMENT": "0"}, "127.0.0.1", "MICROSOFT_APP_ID"),
        (DEVELOPMENT, "0.0.0.0", "HOST=127.0.0.1"),
        (DEVELOPMENT, "", "HOST=127.0.0.1"),
        (DEVELOPMENT | REGISTERED, "127.0.0.1", "Unset one"),
        (REGISTERED | {"MICROSOFT_TENANT_ID": "common"}, "127.0.0.1", "not a GUID"),
        (REGISTERED | {"MICROSOFT_LOGIN_URL": "http://127.0.0.1"}, "127.0.0.1", "https://"),
    ],
)
async def test_it_will_not_open_with_unsafe_variables(environ, host, named):
    with pytest.raises(OkayedError, match=named):
        open_platform(PlatformContext(environ, host, DictMemory()))


async def test_development_mode_hears_an_emulator_but_no_tunnel_or_web_page(teams):
    async with recording_bot(DEVELOPMENT) as bot:
        teams.aim(bot.url)
        for mark in ("X-Forwarded-For", "Forwarded", "Origin", "Host"):
            assert await teams.request(hello(teams), headers={mark: "elsewhere"}) == (401, None)
        assert bot.heard.messages == []
        assert await teams.request(hello(teams), headers={}) == (200, None)
        assert [message.text for message in bot.heard.messages] == ["hello"]
        assert (await bot.chat.diagnose([]))[0].level == "warning"


def test_one_file_imports_botbuilder():
    root = Path(__file__).parents[5]
    importers = [
        path.relative_to(root).as_posix()
        for folder in ("adapters", "bot", "manifests", "store")
        for path in (root / folder).rglob("*.py")
        if re.search(r"^\s*(from|import) bot(builder|framework)", path.read_text(), re.MULTILINE)
    ]
    assert importers == ["adapters/chat/teams/sdk.py"]
