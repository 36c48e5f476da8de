"""What a team's Python returns works where its meaning is plain, and is otherwise named."""

from decimal import Decimal

import pytest

from okayed.adapters.targets.python.api import Change, Done, Money, Read, Refusal, Summary, System
from okayed.adapters.targets.python.opening import as_target
from okayed.bot.domain.errors import OkayedError
from tests.support.called_targets import Driver, make_helpdesk
from tests.support.world import open_world


def summary(**fields):
    return Summary(**{"title": "Refund", "afterwards": "it is refunded."} | fields)


def returning(preview=summary(), *, rows=(), done=None, role="staff", currency=None):  # noqa: B008
    system = System("the till", role=lambda login: role, currency=currency)

    @system.read()
    class Look(Read):
        """Look."""

        def allowed(self, login):
            return True

        def run(self, login):
            return rows

    @system.change("refund")
    class Refund(Change):
        """Refund."""

        def allowed(self, login):
            return True

        def preview(self, _=None):
            return preview

        def commit(self, approved, _=None):
            return done

        preview_undo, undo = preview, commit

    return Driver(as_target(system))


async def test_a_decimal_amount_is_proposed_and_approved_in_chat(tmp_path, monkeypatch):
    sql, file = make_helpdesk(tmp_path, monkeypatch), tmp_path / "helpdesk.py"
    code = file.read_text().replace("role=role", 'role=role, currency="GBP"')
    code = code.replace("facts=", 'amount=Decimal("9.50"), facts=')
    file.write_text(f"from decimal import Decimal\n{code}")
    settings = '[targets.helpdesk]\nkind = "python"\nsource = "helpdesk.py"'
    async with open_world(tmp_path, tables=settings) as world:
        await world.link("bea", "helpdesk:ann")
        world.model.call("propose_close_ticket", ticket=1, rationale="Mended.")
        card = await world.ask("bea", "Close it", channel=None)
        assert "£9.50" in card.text
        await world.press("bea", card, "Approve")

    assert sql("SELECT closed_by FROM tickets WHERE id = 1") == [("ann",)]


@pytest.mark.parametrize("amount", [Decimal("9.1"), 9.1, "9.10", Money(9.1, "EUR")])
async def test_any_plain_amount_becomes_exact_money(amount):
    preview = await returning(summary(amount=amount), currency="EUR").preview("refund", {})

    assert preview.amount == Money(Decimal("9.1"), "EUR")


async def test_what_a_card_shows_need_not_be_text():
    one = await returning(summary(lines="One line", facts={7: 1})).preview("refund", {})
    two = await returning(summary(lines=[1, 2], facts=None)).preview("refund", {})
    caught = await returning(Refusal(ValueError("Too late."))).preview("refund", {})

    assert [line.text for line in (*one.lines, *two.lines)] == ["One line", "1", "2"]
    assert (one.facts[0].label, caught.reason) == ("7", "Too late.")


@pytest.mark.parametrize(
    ("given", "told"),
    [
        (None, "The result of a preview is None, and must be a Summary or a Refusal."),
        (summary(title=None), "Summary.title is None, and must be text."),
        (summary(lines=3), "Summary.lines is of type int, and must be a list of texts."),
        (summary(facts=["paid"]), "Summary.facts is of type list, and must be a mapping"),
        (summary(amount=Decimal(5)), 'of type Decimal, and must be Money(amount, "GBP")'),
        (summary(amount=Money("GBP", 5)), "Summary.amount is of type str, and must be a finite"),
        (summary(amount=float("nan")), "must be a finite number"),
    ],
)  # fmt: skip
async def test_a_wrong_preview_is_refused_by_name(given, told):
    reason = (await returning(given).preview("refund", {})).reason

    assert reason.startswith("The code for python.refund has a mistake that an operator must mend.")
    assert told in reason


async def test_wrong_rows_and_roles_are_refused_by_name():
    assert "run() is None" in (await returning(rows=None).ask("ann", "look")).reason
    assert "run() is of type tuple" in (await returning(rows=[(1, 2)]).ask("ann", "look")).reason
    assert "role() is of type bool" in (await returning(role=True).preview("refund", {})).reason


async def test_a_single_mapping_is_one_row():
    assert (await returning(rows={"open": 3}).ask("ann", "look")).rows == ((3,),)


async def test_a_commit_whose_note_is_a_number_can_be_undone():
    till = returning(done=Done(note=4711, url=None, memo=None))

    document = (await till.writer.commit(await till.approved_change("refund", {}))).document

    assert (await till.preview("undo_refund", document.handle["arguments"])).undoes


@pytest.mark.parametrize(
    ("done", "told"),
    [(False, "must be a Done, a Refusal or None"), (Done(memo={"a": object()}), "Done.memo must")],
)
async def test_a_commit_with_an_unclear_result_is_neither_done_nor_refused(done, told):
    till = returning(done=done)

    with pytest.raises(OkayedError, match=told):
        await till.writer.commit(await till.approved_change("refund", {}))
