"""When a target cannot say who may see something, it is held back, said so, and not lost."""

from contextlib import contextmanager

import pytest

from okayed.bot.domain.refusals import TargetUnreachable

HELD_BACK = "I couldn't check who may see this"


class Relay:
    def __init__(self, real, **replaced):
        self.real = real
        vars(self).update(replaced)

    def __getattr__(self, name):
        return getattr(self.real, name)


@contextmanager
def sight_unanswered(world):
    async def may_see(sources):
        raise TargetUnreachable("down")

    targets = world.bot.gate.targets
    real = targets["shop"]
    targets["shop"] = Relay(real, reader=lambda login: Relay(real.reader(login), may_see=may_see))
    yield
    targets["shop"] = real


async def test_a_card_held_back_can_be_reviewed_and_is_shown_at_its_next_change(world):
    with sight_unanswered(world):
        await world.order()
    stub = world.latest()
    assert HELD_BACK in stub.text
    assert "oat" not in stub.text

    await world.press("bob", stub, "Review")
    await world.press("bob", world.chat.direct("bob")[-1], "Approve")

    assert "PO-0001" in world.now(stub).text


async def test_a_card_judged_again_stays_hidden_from_those_who_may_not_see_it(world):
    with sight_unanswered(world):
        await world.order(channel="floor")

    await world.press("bob", world.latest("floor"), "Review")
    await world.press("bob", world.chat.direct("bob")[-1], "Approve")

    [stub] = world.chat.channel("floor")
    assert "This isn't for everyone here" in stub.text
    assert stub.buttons == ("Review",)


@pytest.mark.settings('[reminders]\nescalate_to = ["shop:manager"]')
async def test_an_escalation_sent_in_an_outage_leads_to_its_proposals(world):
    await world.order()
    with sight_unanswered(world):
        await world.later(hours=49)
    [escalation] = world.chat.direct("mia")
    assert "Escalated to you" in escalation.text
    assert HELD_BACK in escalation.text

    await world.press("mia", escalation, "Review")

    assert "Order 48 oat milk" in world.chat.direct("mia")[-1].text


async def test_pending_does_not_say_that_nothing_waits_when_it_could_not_check(world):
    await world.order()

    with sight_unanswered(world):
        answer = await world.ask("bob", "pending", channel=None)

    assert "there may be some that I can't show" in answer.text
