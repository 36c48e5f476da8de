"""What an acceptor works with: one account, in one transaction."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NoReturn, TypeVar

from okayed.adapters.targets.shop.database import Shop
from okayed.adapters.targets.shop.roles import Role, role_of
from okayed.adapters.targets.shop.sources import DOCUMENTS, Reads, sources
from okayed.bot.buying.model.documents import Vocabulary
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Refusal

Result = TypeVar("Result")

WORDS = Vocabulary("the shop")


@dataclass(frozen=True, slots=True)
class Desk:
    tx: Tx
    shop: Shop
    account: Account
    role: Role

    def sources(self, reads: Reads) -> tuple[Source, ...]:
        return sources(reads, self.account)

    def decline(self, reason: str, reveals: Reads) -> NoReturn:
        """Refuse, for a reason that only those who may make these reads can be shown."""
        raise Declined(reason, sources=self.sources(reveals))


def at_desk(
    shop: Shop, account: Account, work: Callable[[Desk], Result], tx: Tx
) -> Result | Refusal:
    """Do some work with the role that the account has in this very transaction.

    A refusal that names no sources is taken to reveal the shop's documents, without their prices.
    """
    role = role_of(tx, account.login)
    if isinstance(role, Refusal):
        return role
    try:
        return work(Desk(tx, shop, account, role))
    except Declined as declined:
        refusal = declined.refusal
        return replace(refusal, sources=refusal.sources or sources(DOCUMENTS, account))
