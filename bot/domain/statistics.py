"""How proposals have fared, by operation, source and model."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from okayed.bot.domain.proposals import Verdict


@dataclass(frozen=True, slots=True)
class Tally:
    """Totals for the proposals that share an operation, source, model, verdict and reason."""

    operation: str
    source: str
    model: str
    verdict: Verdict
    reason: str | None
    count: int
    undone: int
    seconds_waited: float


@dataclass(frozen=True, slots=True)
class Record:
    """How the proposals of one operation, source and model have fared.

    The shares are of people's decisions, so they leave out what expired or was promoted.
    """

    operation: str
    source: str
    model: str
    decided: int
    approved: float
    edited: float
    rejected: float
    undone: float
    expired: int
    promoted: int
    mean_seconds_to_decide: float | None
    reasons: dict[str, int]


def records(tallies: Iterable[Tally]) -> list[Record]:
    """Combine tallies into one record for each operation, source and model."""
    groups: defaultdict[tuple[str, str, str], list[Tally]] = defaultdict(list)
    for tally in tallies:
        groups[tally.operation, tally.source, tally.model].append(tally)
    return [_record(group) for _, group in sorted(groups.items())]


def _record(group: list[Tally]) -> Record:
    verdicts: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for tally in group:
        verdicts[tally.verdict] += tally.count
        if tally.reason:
            reasons[tally.reason] += tally.count
    human = [tally for tally in group if tally.verdict not in ("expired", "promoted")]
    decided = sum(tally.count for tally in human)

    def share(count: int) -> float:
        return round(count / decided, 4) if decided else 0

    waited = sum(tally.seconds_waited for tally in human)
    return Record(
        operation=group[0].operation,
        source=group[0].source,
        model=group[0].model,
        decided=decided,
        approved=share(verdicts["approved"]),
        edited=share(verdicts["edited"]),
        rejected=share(verdicts["rejected"]),
        undone=share(sum(tally.undone for tally in human)),
        expired=verdicts["expired"],
        promoted=verdicts["promoted"],
        mean_seconds_to_decide=round(waited / decided, 1) if decided else None,
        reasons=dict(reasons.most_common(3)),
    )
