"""Deciding what a message's readers may see. Anything that cannot be checked is hidden."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from okayed.bot.cards.case_view import CaseView
from okayed.bot.domain.messages import Visibility
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import WORDS, Source
from okayed.bot.domain.proposals import Case, Proposal
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.flows.bot import Bot
from okayed.bot.gate.rights import call_target
from okayed.bot.ports.chat import ChatRefused
from okayed.store import identities

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Audience:
    """The accounts that stand for a message's readers. With no accounts, it may see nothing."""

    bot: Bot
    accounts: tuple[Account, ...]
    channel: str = ""
    person: str = ""
    """Exactly one of `channel` and `person` is set."""
    unanswered: list[Refusal] = field(default_factory=list)
    """The checks that could not be made. If there are any, what was hidden may yet be shown."""

    @classmethod
    def of_person(cls, bot: Bot, person: Person) -> "Audience":
        return cls(bot, person.accounts, person=person.chat_id)

    @classmethod
    async def of_place(cls, bot: Bot, place: Place) -> "Audience":
        """Return the audience of a direct chat or a channel.

        It has no accounts if the person has left, or if the channel is not in the settings or has
        outsiders in it.
        """
        chat = bot.chats[place.platform]
        if place.person:
            accounts = await bot.store.read(lambda tx: identities.accounts_of(tx, place.person))
            member = accounts and await chat.member_name(place.person)
            return cls(bot, accounts if member else (), person=place.person)
        channel = next((c for c in bot.settings.channels.values() if c.id == place.channel), None)
        try:
            inside = channel and not await chat.has_outsiders(
                place.channel, allow_guests=channel.allow_guests
            )
        except ChatRefused:
            inside = False
        return cls(bot, channel.audience if channel and inside else (), channel=place.channel)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        """Return whether these readers may see all these sources, asking each target now."""
        logins = {account.target: account.login for account in self.accounts}
        by_target: dict[str, list[Source]] = {}
        for source in sources:
            if source.query == WORDS:
                if not await self._may_hear(source):
                    return False
            elif not source.is_private:
                by_target.setdefault(source.account.target, []).append(source)
            elif source.account not in self.accounts or (self.channel and source.is_direct_only):
                return False
        for name, own in by_target.items():
            if name not in logins or name not in self.bot.targets:
                return False
            check = self.bot.targets[name].reader(logins[name]).may_see(own)
            if await self._ask(name, check) is not True:
                return False
        return bool(self.accounts)

    async def view_of(self, proposal: Proposal) -> Visibility:
        """Return how much of a proposal these readers may see."""
        accounts = (*self.accounts, *self.bot.accounts_without_link(self.person))
        if all(account.target != proposal.target for account in accounts):
            return Visibility.HIDDEN
        if await self.may_see(proposal.sources):
            return Visibility.FULL
        # What was chosen can betray the grounds for it, so a channel gets both or neither.
        if self.channel and not await self.may_see(proposal.choice_sources):
            return Visibility.HIDDEN
        if not self.channel and await self.may_see(proposal.preview.sources):
            return Visibility.WITHOUT_GROUNDS
        if proposal.unpriced and await self.may_see(proposal.unpriced.sources):
            return Visibility.UNPRICED
        return Visibility.HIDDEN

    async def case_view(self, case: Case) -> CaseView | None:
        """Return the case as these readers may see it, or None if it is hidden from them."""
        view = await self.view_of(case.proposal)
        if view is Visibility.HIDDEN:
            return None
        shown, decision = case_view(self.bot, case, view, to=self.person), case.status.decision
        if (
            decision
            and decision.note
            and await self._may_hear(Source.words_of(decision.by.account))
        ):
            return replace(shown, hears_note=True)
        return shown

    async def _may_hear(self, words: Source) -> bool:
        """Return whether these readers may see what a person wrote.

        They may if it was said by them, to them or here, or if they can read all that its writer
        can.
        """
        speaker = words.account
        addressed = words.arguments.get("to") in [*map(str, self.accounts)]
        said_here = self.channel and words.arguments["channel"] == self.channel
        if speaker in self.accounts or addressed or said_here:
            return True
        inside = any(account.target == speaker.target for account in self.accounts)
        if not inside or speaker.target not in self.bot.targets:
            return False
        reader = self.bot.targets[speaker.target].reader(speaker.login)
        theirs = await self._ask(speaker.target, reader.schema())
        return not isinstance(theirs, Refusal) and await self.may_see(theirs.everything(speaker))

    async def _ask(self, target: str, call: Awaitable[Answer]) -> Answer | Refusal:
        """Call a target, and note in `unanswered` if it gave no answer."""
        answer = await call_target(self.bot.gate, target, call)
        if isinstance(answer, Refusal) and answer.cause is Cause.UNAVAILABLE:
            self.unanswered.append(answer)
        return answer


def case_view(bot: Bot, case: Case, view: Visibility, *, to: str = "") -> CaseView:
    """Return a case with all that its card needs, at a visibility that is already decided.

    `to` is the chat id of the one person who will read it, if there is only one.
    """
    gate, proposal = bot.gate, case.proposal
    target = gate.targets.get(proposal.target)
    features = bot.features_in(proposal.target)
    steps = (f.next_step(target, case) for f in features if target and f.next_step)
    return CaseView(
        case=case,
        view=view,
        operation=gate.operation(proposal.target, proposal.operation),
        requirement=gate.rulebook.requirement(proposal),
        target=target.label if target else proposal.target,
        zone=bot.settings.timezone,
        now=gate.clock(),
        to_requester=bool(to) and to == proposal.origin.requester.chat_id,
        next_step=next(filter(None, steps), ""),
        shadow=bot.settings.shadow,
    )
