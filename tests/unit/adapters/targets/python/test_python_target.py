"""A team's Python behind the gate: its mistakes, its faults, and who sees what."""

import asyncio
import itertools
import threading
from decimal import Decimal

import pytest

from okayed.adapters.targets.python.api import Change, Read, Summary, System
from okayed.adapters.targets.python.opening import as_target
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.refusals import Cause
from tests.support.called_targets import Driver, make_helpdesk, opened
from tests.support.waiting import eventually
from tests.support.world import open_world

SETTINGS = '[targets.helpdesk]\nkind = "python"\nsource = "helpdesk.py"'


@pytest.fixture
def sql(tmp_path, monkeypatch):
    return make_helpdesk(tmp_path, monkeypatch)


def rewrite(folder, old, new):
    file = folder / "helpdesk.py"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


async def test_a_python_change_is_proposed_approved_explained_and_undone_in_chat(tmp_path, sql):
    async with open_world(tmp_path, tables=SETTINGS) as world:
        await world.link("bea", "helpdesk:ann")
        world.model.call("open_tickets")
        world.model.call("propose_close_ticket", ticket=1, rationale="It prints again.")
        card = await world.ask("bea", "The printer is mended", channel=None)
        assert "Lost badge" in str(world.model.results())
        assert "Close ticket 1: Printer jam" in card.text
        assert sql("SELECT closed_by FROM tickets") == [(None,), (None,)]

        await world.press("bea", card, "Approve")
        assert sql("SELECT closed_by FROM tickets") == [("ann",), (None,)]
        (number,) = {word for word in world.now(card).text.split() if "HELPDESK-" in word}
        why = await world.ask("bea", f"why {number.lower()}", channel=None)
        assert "The printer is mended" in why.text

        undo = await world.ask("bea", f"undo {number}", channel=None)
        await world.press("bea", undo, "Approve")
        assert sql("SELECT closed_by FROM tickets") == [(None,), (None,)]
        assert "has since been undone" in world.now(card).text


async def test_a_python_commit_that_raises_is_unknown_and_never_resent(tmp_path, sql):
    ending = "        return Done("
    rewrite(
        tmp_path,
        ending,
        f"""        sql("INSERT INTO tickets (subject) VALUES ('x')")
        raise OSError\n{ending}""",
    )
    async with open_world(tmp_path, tables=SETTINGS) as world:
        await world.link("bea", "helpdesk:ann")
        world.model.call("propose_close_ticket", ticket=1, rationale="Mended.")
        await world.press("bea", await world.ask("bea", "Close it", channel=None), "Approve")
        world.clock.advance(minutes=10)
        await world.idle()

        assert await world.states() == ["unknown"]
        assert sql("SELECT count(*) FROM tickets WHERE subject = 'x'") == [(1,)]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("allowed(self, login):\n        return role(login) in", "f(self):\n        return 1 in",
         "open_tickets has no permission check"),
        ("allowed(self, login):\n        return role(login) ==", "f(self):\n        return 1 ==",
         "close_ticket has no permission check"),
        ("def undo(", "def redo(", "close_ticket must define undo. If it can't be undone"),
        ("(Change)", "(Read)", "close_ticket must be a subclass of Change or Mark"),
        ("import Change,", "import Mark as Change,", "close_ticket is a Mark"),
        ('"""List the tickets that are still open."""', "", "open_tickets needs a docstring"),
        ("class OpenTickets", "class CloseTicket", "close_ticket is taken"),
        ('.change("close tickets")', ".change", "Give each change its right"),
        ("system", "helpdesk", "must define system"),
        ("import os\n", "import os\n1 / 0\n", r"ZeroDivisionError.*helpdesk.py, line 2"),
    ],
)  # fmt: skip
async def test_a_mistake_in_python_stops_the_start(tmp_path, sql, old, new, complaint):
    rewrite(tmp_path, old, new)
    with pytest.raises(OkayedError, match=f"targets.notes.source: .*{complaint}"):
        async with opened("python", tmp_path, {"source": "helpdesk.py"}):
            pass


async def test_a_python_source_can_be_an_installed_module(tmp_path, sql, monkeypatch):
    (tmp_path / "acme").mkdir()
    (tmp_path / "helpdesk.py").rename(tmp_path / "acme" / "desk.py")
    monkeypatch.syspath_prepend(tmp_path)
    async with opened("python", tmp_path, {"source": "acme.desk"}) as halves:
        assert list(halves.target.operations) == ["close_ticket", "undo_close_ticket"]
    for source in ("acme.absent", "absent.py"):
        with pytest.raises(OkayedError, match=f"source: {source} can't be loaded"):
            async with opened("python", tmp_path, {"source": source}):
                pass


class Desk(Driver):
    """A system whose check, rows and commit each test supplies."""

    def __init__(self, *, shared=False):
        desk, system = self, System("the desk", role=lambda login: "staff")
        self.check, self.rows, self.written = lambda login: True, [], []
        self.write = self.written.append

        @system.read(shared=shared)
        class Look(Read):
            """Look."""

            def allowed(self, login):
                return desk.check(login)

            def run(self, login):
                return desk.rows

        @system.change("jot")
        class Jot(Change):
            """Jot."""

            def allowed(self, login):
                return desk.check(login)

            def preview(self, done=None):
                return Summary("Jot", "it is jotted.")

            def commit(self, approved, done=None):
                desk.write(approved.login)

            preview_undo, undo = preview, commit

        super().__init__(as_target(system))


@pytest.mark.parametrize("check", [lambda _: 1 / 0, lambda _: "no", lambda _: None])
async def test_a_python_check_that_does_not_say_true_refuses(check):
    desk = Desk(shared=True)
    approved_change, evidence = await desk.approved_change("jot", {}), await desk.ask("ann", "look")
    desk.check = check

    operation = desk.target.operations["jot"]
    answers = [
        await desk.ask("ann", "look"),
        await desk.preview("jot", {}),
        await desk.writer.check("ann", operation, approved_change.proposal.preview),
        await desk.writer.commit(approved_change),
    ]

    assert {answer.cause for answer in answers} <= {Cause.FORBIDDEN, Cause.UNAVAILABLE}
    assert not await desk.target.reader("bob").may_see(evidence.sources)
    assert desk.written == []


@pytest.mark.parametrize("shared", [False, True])
async def test_python_rows_are_private_unless_the_read_is_shared(shared):
    desk = Desk(shared=shared)
    desk.check = lambda login: login != "gus"
    sources = (await desk.ask("ann", "look")).sources

    sees = [await desk.target.reader(login).may_see(sources) for login in ("ann", "bob", "gus")]

    assert sees == [True, shared, False]


async def test_words_stay_private_where_a_shared_read_depends_on_its_arguments():
    system = System("the desk", role=lambda login: "staff")

    @system.read(shared=True)
    class Tickets(Read):
        """A team's tickets."""

        team: str = "public"

        def allowed(self, login):
            return self.team == "public" or login == "ann"

        def run(self, login):
            return []

    async def bob_hears_ann(target):
        ann = target.reader("ann")
        return await target.reader("bob").may_see((await ann.schema()).everything(ann.account))

    assert not await bob_hears_ann(as_target(system).target)
    assert await bob_hears_ann(Desk(shared=True).target)


async def test_python_rows_are_bounded_and_plain():
    desk = Desk()
    desk.rows = ({"n": n, "cost": Decimal("1.10"), "tags": ["a"]} for n in itertools.count())
    endless = await desk.ask("ann", "look")
    assert (len(endless.rows), endless.truncated) == (200, True)
    assert endless.rows[0] == (0, "1.10", '["a"]')

    desk.rows = [{"text": "x" * 1_000_000}] * 200
    long = await desk.ask("ann", "look")
    assert long.truncated and 0 < len(str(long.rows)) < 51_000


async def test_a_blocked_python_commit_holds_up_nothing_and_runs_to_its_end():
    desk, entered, release = Desk(), threading.Event(), threading.Event()
    desk.write = lambda login: (entered.set(), release.wait(30), desk.written.append(login))
    commit = asyncio.create_task(desk.writer.commit(await desk.approved_change("jot", {})))
    await eventually(entered.is_set)

    assert (await desk.ask("ann", "look")).rows == ()
    commit.cancel()
    await asyncio.wait([commit])
    assert desk.written == []

    release.set()
    assert await eventually(lambda: desk.written) == ["ann"]


async def test_each_python_write_has_a_number_of_its_own_that_chat_accepts():
    desk = Desk()
    numbers = {(await desk.carry_out("jot", {})).document.number for _ in range(50)}
    assert len(numbers) == 50
    assert all(number[7].isdigit() and number.split() == [number.upper()] for number in numbers)
