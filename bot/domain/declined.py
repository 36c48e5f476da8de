"""The exception that carries a refusal out of nested calls."""

from okayed.bot.domain.plans import Source
from okayed.bot.domain.refusals import Cause, Refusal


class Declined(Exception):
    """An expected no. A target catches it at its edge, and returns `refusal`.

    It is raised where a returned value would have to be passed up through many calls, or where a
    transaction must roll back. The arguments are those of `Refusal`.
    """

    def __init__(
        self, reason: str, cause: Cause = Cause.INVALID, sources: tuple[Source, ...] | None = None
    ) -> None:
        super().__init__(reason)
        self.refusal = Refusal(reason, cause, sources)
