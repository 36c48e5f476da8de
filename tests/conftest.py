"""What every test gets: no hosted service, and the optional servers and data."""

import ipaddress
import os
import shutil
import sys
from pathlib import Path

import pytest

for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "SLACK_", "MICROSOFT_")) or name in ("DATABASE_URL", "DYNO"):
        del os.environ[name]


def _refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    try:
        local = host in (None, "", "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        local = False
    if not local:
        raise OSError(f"tests may reach only this machine, not {host}")


sys.addaudithook(_refuse_other_hosts)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    strict = os.environ.get("OKAYED_TEST_NO_SKIPS") and not item.get_closest_marker("live")
    if strict and report.skipped:
        report.outcome = "failed"
        report.longrepr = f"CI lets only live checks skip: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def outside_data():
    """The folder that holds other people's files: data/, samples/ and tools/."""
    if not (folder := os.environ.get("OKAYED_TEST_DATA")):
        pytest.skip("OKAYED_TEST_DATA does not name the folder of outside data")
    return Path(folder)


@pytest.fixture(scope="session")
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    return path


@pytest.fixture
async def postgres_url():
    """A new, empty database."""
    if not (server := os.environ.get("OKAYED_TEST_POSTGRES_URL")):
        pytest.skip("OKAYED_TEST_POSTGRES_URL does not name a PostgreSQL server")
    from tests.support.sql import new_database

    async with new_database(server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path / 'test.db'}"


SURFACES = ["slack-http", "slack-socket", "teams", "demo", "slack-http+postgres"]
STORES = ["slack-http", "slack-http+postgres"]


@pytest.fixture
def postgres_if_asked(request, setting):
    return request.getfixturevalue("postgres_url") if "postgres" in setting else None


@pytest.fixture
async def world(request, tmp_path, setting, postgres_if_asked):
    """A running bot. `@pytest.mark.settings(...)` passes its arguments on to `open_world`."""
    from tests.support.world import open_world

    mark = request.node.get_closest_marker("settings") or pytest.mark.settings()
    surface = setting.partition("+")[0]
    async with open_world(
        tmp_path, surface, *mark.args, url=postgres_if_asked, **mark.kwargs
    ) as opened:
        yield opened


def pytest_generate_tests(metafunc):
    """Scenarios run on every surface and both stores; other tests of a world, on both stores."""
    chosen = (mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))
    if "setting" in metafunc.fixturenames and "setting" not in chosen:
        in_scenarios = metafunc.definition.path.parent.name == "scenarios"
        metafunc.parametrize("setting", SURFACES if in_scenarios else STORES)


SERVERS = {"chromium", "outside_data", "postgres_url", "tryton"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as quick the first test in each file of unit and contract tests that needs no server."""
    folders = [Path(__file__).with_name(name) for name in ("unit", "contract")]
    first = {}
    for item in items:
        if any(map(item.path.is_relative_to, folders)) and SERVERS.isdisjoint(item.fixturenames):
            first.setdefault(item.path, item)
    for item in first.values():
        item.add_marker("quick")
