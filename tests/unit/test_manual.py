"""The manual cannot drift from the settings, the commands or its own pages."""

import re
import shlex
import tomllib
from pathlib import Path

import click
import pytest
from pydantic import BaseModel

from okayed.bot import settings
from okayed.bot.buying.flows.commands import COMMANDS
from okayed.bot.cli import okayed
from okayed.bot.flows.commands.dispatch import CORE_COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(text, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)


@each_page
def test_its_settings_are_valid(page):
    for block in blocks(PAGES[page], "toml"):
        table = tomllib.loads(block)
        for target in {"shop", *table.get("targets", ()), *re.findall(r'"(\w+):[^":/]+"', block)}:
            table.setdefault("targets", {}).setdefault(target, {}).setdefault("kind", "shop")
        for sweep in table.get("sweeps", {}).values():
            channel = {"id": "slack:T:C", "audience": "shop:clerk"}
            table.setdefault("channels", {}).setdefault(sweep.get("post_to", "any"), channel)

        assert settings.Settings.model_validate(table).targets


@each_page
def test_its_commands_and_options_exist(page):
    lines = [line for block in blocks(PAGES[page], "sh") for line in block.splitlines()]
    lines += re.findall(r"`(okayed [^`]+)`", PAGES[page])
    for line in lines:
        if match := re.search(r"(?:^|run |\S=\S+ )okayed ([^|>\\]*)", line.strip()):
            command, words = okayed(), shlex.split(match[1], comments=True)
            while isinstance(command, click.Group) and words and words[0][0] not in "-[":
                assert words[0] in command.commands, line
                command = command.commands[words.pop(0)]
            known = {
                "--help",
                *(name for p in command.params for name in p.opts + p.secondary_opts),
            }
            assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= known, line


@each_page
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        linked = (page.parent / file).resolve() if file else page
        assert linked.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[linked], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_page_command_and_setting_is_in_the_manual():
    models = [
        m for m in vars(settings).values() if isinstance(m, type) and issubclass(m, BaseModel)
    ]
    keys = [field.alias or name for model in models for name, field in model.model_fields.items()]
    wanted = [
        *(f"okayed {name}" for name in okayed().commands),
        *(
            f"`{command.usage.split()[0].rstrip(',')}"
            for command in (*CORE_COMMANDS, *COMMANDS)
            if command.usage
        ),
        *keys,
    ]

    assert [words for words in wanted if words not in MANUAL] == []
    assert [p.name for p in ROOT.glob("docs/*.md") if p.name not in PAGES[ROOT / "README.md"]] == []
