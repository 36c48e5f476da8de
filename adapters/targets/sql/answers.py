"""What a database's failures mean to the caller of a target."""

from collections.abc import Awaitable
from typing import TypeVar

from okayed.bot.database.errors import DatabaseRefused, DatabaseUnavailable, ReadTooSlow
from okayed.bot.domain.refusals import Cause, Refusal, TargetUnreachable

Result = TypeVar("Result")


async def answer(transaction: Awaitable[Result]) -> Result | Refusal:
    try:
        return await transaction
    except DatabaseUnavailable as error:
        raise TargetUnreachable(str(error)) from error
    except ReadTooSlow:
        return Refusal("That read took too long. Narrow it with a filter.", sources=())
    except DatabaseRefused as error:
        # It was rolled back, and says nothing against the content, so it may be tried again.
        return Refusal(f"The database refused that: {error}.", Cause.UNAVAILABLE)
