"""A second feature is one value, and needs no change to the core."""

import pytest

from okayed.bot.domain.cards import Action, Button, Buttons, Card, Notice
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.messages import listings
from okayed.bot.domain.people import Actor
from okayed.bot.domain.proposals import Intent, Origin, State
from okayed.bot.flows.feature import DOCUMENT, Command, Feature, SweepKind, SweepResult
from okayed.bot.flows.interaction import notes
from okayed.bot.flows.propose import propose_or_say_why
from okayed.bot.gate import intake
from okayed.bot.settings import Section
from tests.support.office import open_office


def closing(ticket):
    return Intent("office", "close_ticket", {"ticket": ticket})


async def resolve(interaction, ticket):
    await propose_or_say_why(interaction, closing(ticket))


class StaleOptions(Section):
    tickets: list[str]


async def close_stale(bot, name, sweep, day):
    origin = Origin("sweep", name, Actor(sweep.run_as))
    tickets = sweep.options(StaleOptions).tickets
    proposals = [await intake.prepare(bot.gate, closing(ticket), origin) for ticket in tickets]
    digest = listings(Card("Stale tickets"), [p.id for p in proposals], sources=())
    return SweepResult([*digest], proposals=proposals)


def next_step(target, case):
    return "Now tell the customer." if case.status.state is State.APPLIED else ""


HELPDESK = Feature(
    targets={"office"},
    commands=[Command(f"resolve {DOCUMENT}", resolve, "resolve TICKET", "Propose closing it")],
    sweeps={"stale": SweepKind(close_stale, StaleOptions)},
    next_step=next_step,
)
SWEEP = """
[targets.annex]
kind = "python"
source = "office.py"

[sweeps.tidy]
kind = "stale"
run_as = "office:viewer"
post_to = "general"
tickets = ["T-7"]
"""


@pytest.fixture
async def office(tmp_path):
    async with open_office(tmp_path, tables=SWEEP, model=False, features=[HELPDESK]) as opened:
        yield opened


async def test_its_command_is_in_help_and_its_next_step_is_on_the_decided_card(office):
    assert "resolve TICKET" in (await office.ask("bea", "help")).text

    card = await office.carry_out("bea", "resolve T-1042")

    assert office.closed() == "T-1042 by bea"
    assert "Now tell the customer." in card.text


async def test_its_sweep_reads_its_own_option_and_only_proposes(office):
    await office.say("bea", "sweep")

    digest = office.latest("general")
    assert "Stale tickets" in digest.text
    assert "Close ticket T-7" in digest.text
    assert (await office.states(), office.closed()) == (["pending"], "")


async def test_it_is_not_offered_to_someone_with_no_account_in_its_target(office):
    await office.link("cal", "annex:cal")

    assert "resolve" not in (await office.ask("cal", "help", channel=None)).text
    assert "only typed commands" in (await office.ask("cal", "resolve T-1042")).text
    assert await office.states() == []


async def test_its_form_opens_only_for_someone_with_an_account_in_its_target(tmp_path):
    async def offer(interaction):
        button = Button(Action.COMPOSE, "Rate us", "survey:1")
        await interaction.reply(notes("Survey", [Buttons((button,))], ()))

    async def answer(interaction, click):
        return Notice("Thank you.")

    survey = Feature({"office"}, [Command("survey", offer)], forms={"survey": answer})
    async with open_office(tmp_path, tables=SWEEP, features=[HELPDESK, survey]) as office:
        await office.link("cal", "annex:cal")
        shown = await office.ask("bea", "survey")

        assert await office.told("bea", shown, "Rate us", "Thank you.")
        assert await office.told("cal", shown, "Rate us", "not offered to you")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('["T-7"]', "7", r"sweeps\.tidy\.tickets"),
        ("tickets =", "fill_rate = 0.9\ntickets =", r"sweeps\.tidy\.fill_rate"),
        ('"stale"', '"low-stock"', r"sweeps\.tidy\.kind: .* Use stale, question, report or rows\."),
        (
            "office:viewer",
            "annex:viewer",
            r"sweeps\.tidy\.kind: annex .* Use question, report or rows\.",
        ),
    ],
)
async def test_a_sweep_that_could_not_run_stops_the_start(tmp_path, old, new, complaint):
    with pytest.raises(OkayedError, match=complaint):
        async with open_office(tmp_path, tables=SWEEP.replace(old, new), features=[HELPDESK]):
            pass
