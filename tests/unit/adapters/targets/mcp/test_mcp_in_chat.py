"""The manual's two MCP servers, from a message to the audit trail."""

import re
import subprocess
import sysconfig

from okayed.bot.domain.refusals import Code
from tests.support.called_targets import GIT_SETTINGS, NOTEBOOK_SETTINGS
from tests.support.world import open_world


def scratch_repository(folder):
    def git(*arguments):
        who = ("-c", "user.name=Ann", "-c", "user.email=ann@example.com")
        return subprocess.check_output(["git", *who, *arguments], cwd=folder, text=True)

    folder.mkdir()
    git("init", "--quiet")
    git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message", "Begin")
    (folder / "index.html").write_text("Hello")
    return git


async def test_mcp_server_git_is_read_written_and_undone_in_chat(tmp_path):
    git = scratch_repository(tmp_path / "site")
    environ = {"PATH": sysconfig.get_path("scripts")}
    async with open_world(tmp_path, tables=GIT_SETTINGS, environ=environ) as world:
        await world.link("bea", "git:ann")
        await world.link("cal", "git:vic")
        world.model.call("git_status")
        world.model.call("propose_git_add", files=["index.html"], rationale="It is new.")
        card = await world.ask("bea", "Stage what is new", channel=None)
        assert "index.html" in str(world.model.results())
        assert "git_reset" not in str(world.model.requests[0]["tools"])
        for words in ('files: ["index.html"]', 'repo_path: "site"', "knows no persons"):
            assert words in card.text
        await world.refused("cal", card, "Approve", Code.NO_RIGHT, saying="You can't stage files")
        assert git("status", "--short") == "?? index.html\n"

        await world.press("bea", card, "Approve")
        assert git("status", "--short") == "A  index.html\n"

        world.model.call("propose_git_commit", message="Say hello", rationale="It is ready.")
        marked = await world.ask("bea", "Commit it", channel=None)
        await world.press("bea", marked, "Approve")
        assert "Say hello" in world.now(marked).text
        assert git("log", "--format=%s") == "Begin\n"

        number = re.search(r"GIT-\w+", world.now(card).text)[0]
        assert "Stage what is new" in (await world.ask("bea", f"why {number}", channel=None)).text
        undo = await world.ask("bea", f"undo {number}", channel=None)
        await world.press("bea", undo, "Approve")
        assert git("status", "--short") == "?? index.html\n"
        assert "has since been undone" in world.now(card).text


async def test_a_tools_error_is_never_taken_to_prove_that_nothing_changed(tmp_path):
    scratch_repository(tmp_path / "site")
    environ = {"PATH": sysconfig.get_path("scripts")}
    async with open_world(tmp_path, tables=GIT_SETTINGS, environ=environ) as world:
        await world.link("bea", "git:ann")
        world.model.call("propose_git_add", files=["missing.html"], rationale="It is new.")
        card = await world.ask("bea", "Stage it", channel=None)

        told = await world.told("bea", card, "Approve", "missing.html' did not match")

        assert await world.states() == ["failed"]
        for text in (told.text, world.now(card).text):
            assert "may have done part of the work" in text
            assert "Nothing changed" not in text


async def test_a_lost_mcp_reply_is_unknown_in_chat_and_never_resent(tmp_path, personal, notebook):
    settings = re.sub('url = ".*"', f'url = "{personal["url"]}"', NOTEBOOK_SETTINGS)
    environ = {"OKAYED_SECRET_KEY": "k" * 32}
    async with open_world(tmp_path, tables=settings, environ=environ) as world:
        offer = await world.ask("bea", "link", channel=None)
        await world.fill("bea", offer, "Link the notebook", {"Token": "secret-ann"})
        assert "notes:ann (editor)" in (await world.ask("bea", "whoami", channel=None)).text
        world.model.call("propose_add_note", text="Buy milk", rationale="You asked.")
        card = await world.ask("bea", "Note that we need milk", channel=None)
        await world.fill("bea", card, "Edit", {"Text": "Buy oat milk"})
        edited = world.chat.direct("bea")[-1]
        notebook.set(after_writing="lose the reply")

        await world.press("bea", edited, "Approve")
        world.clock.advance(minutes=10)
        await world.idle()

        assert "Outcome unknown" in world.now(edited).text
        assert list(notebook["notes"].values()) == [{"id": 1, "text": "Buy oat milk", "by": "ann"}]
    assert not any(b"secret-ann" in file.read_bytes() for file in tmp_path.glob("okayed.db*"))
