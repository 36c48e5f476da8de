"""`okayed manifest`, which needs no settings."""

import json
import zipfile

import pytest
from click.testing import CliRunner
from PIL import Image

from okayed.bot.cli import okayed
from tests.support.teams_login import APP_ID


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, **env: CliRunner().invoke(okayed(), ["manifest", *words], env=env)


def test_the_teams_package_holds_the_bot_and_both_icons(manifest):
    assert manifest("teams", "--name", "Buyer", MICROSOFT_APP_ID=APP_ID).exit_code == 0
    with zipfile.ZipFile("okayed-teams.zip") as package:
        described = json.loads(package.read("manifest.json"))
        colour, outline = (
            Image.open(package.open(described["icons"][kind])).copy()
            for kind in ("color", "outline")
        )
    [bot] = described["bots"]
    assert (bot["botId"], bot["supportsFiles"], described["name"]["short"]) == (
        APP_ID,
        True,
        "Buyer",
    )
    assert (colour.size, outline.size) == ((192, 192), (32, 32))
    assert outline.getchannel("A").getextrema() == (0, 255)
    assert {pixel[:3] for _, pixel in outline.getcolors() if pixel[3]} == {(255, 255, 255)}


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ([], "MICROSOFT_APP_ID"),
        (["--app-id", "mine"], "UUID"),
        (["--app-id", APP_ID, "--name", "x" * 31], "30 characters"),
        (["--app-id", APP_ID, "--url", "shop.example"], "https://"),
        (["--app-id", APP_ID, "-o", "missing/app.zip"], "--output"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(manifest, tmp_path, words, named):
    result = manifest("teams", *words)
    assert (result.exit_code != 0, named in result.stderr) == (True, True)
    assert list(tmp_path.iterdir()) == []


def test_the_slack_manifest_is_printed_as_json(manifest):
    printed = manifest("slack", "--url", "https://bot.example").stdout
    assert json.loads(printed)["display_information"]["name"] == "okayed"
    assert "https://bot.example/slack/events" in printed
