"""Who sees what. Anything that cannot be checked is hidden."""

from collections.abc import Sequence
from dataclasses import dataclass

from okayed.bot.domain.messages import View
from okayed.bot.domain.people import Account, Person
from okayed.bot.domain.places import Place
from okayed.bot.domain.plans import Source
from okayed.bot.domain.proposals import Proposal
from okayed.bot.flows.bot import Bot
from okayed.bot.gate.rights import answered
from okayed.bot.ports.chat import ChatRefused
from okayed.store import identities


@dataclass(frozen=True)
class Audience:
    """The accounts that stand for a message's readers. With none, it may see nothing at all."""

    bot: Bot
    accounts: tuple[Account, ...]
    is_channel: bool = False

    @classmethod
    def of_person(cls, bot: Bot, person: Person) -> "Audience":
        return cls(bot, person.accounts)

    @classmethod
    async def of_place(cls, bot: Bot, place: Place) -> "Audience":
        chat = bot.chats[place.platform]
        if place.person:
            accounts = await bot.store.read(lambda tx: identities.accounts_of(tx, place.person))
            return cls(bot, accounts if accounts and await chat.member_name(place.person) else ())
        channel = next((c for c in bot.settings.channels.values() if c.id == place.channel), None)
        try:
            inside = channel and not await chat.is_shared(place.channel)
        except ChatRefused:
            inside = False
        return cls(bot, channel.audience if channel and inside else (), is_channel=True)

    async def may_see(self, sources: Sequence[Source]) -> bool:
        logins = {account.target: account.login for account in self.accounts}
        by_target: dict[str, list[Source]] = {}
        for source in sources:
            if source.plan or source.query:
                by_target.setdefault(source.account.target, []).append(source)
            elif source.account not in self.accounts:
                return False
        for name, own in by_target.items():
            if name not in logins or name not in self.bot.targets:
                return False
            check = self.bot.targets[name].reader(logins[name]).may_see(own)
            if await answered(self.bot.gate, name, check) is not True:
                return False
        return bool(self.accounts)

    async def view_of(self, proposal: Proposal) -> View:
        if all(account.target != proposal.target for account in self.accounts):
            return View.HIDDEN
        if await self.may_see(proposal.sources):
            return View.FULL
        # What was chosen can betray the grounds for it, so a channel gets both or neither.
        if self.is_channel and not await self.may_see(proposal.grounds_sources):
            return View.HIDDEN
        if not self.is_channel and await self.may_see(proposal.preview.sources):
            return View.BARE
        if proposal.unpriced and await self.may_see(proposal.unpriced.sources):
            return View.UNPRICED
        return View.HIDDEN
