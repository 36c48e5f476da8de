"""Checking the audit trail against itself, the cases, and the targets' receipts."""

import hashlib
import json
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from functools import partial

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import State
from okayed.bot.domain.refusals import TargetUnreachable
from okayed.bot.gate.gate import Gate
from okayed.store import audit, case_queries, proposals
from okayed.store.proposals import STATUS


@dataclass
class Verification:
    """What `verify` counted, and the problems that it found."""

    events: int = 0
    writes: int = 0
    head: str = ""
    """Kept somewhere else, this later shows that the whole chain was not rewritten."""
    problems: list[str] = field(default_factory=list)
    restores: list[str] = field(default_factory=list)
    """When the store was restored. Each time, what followed its backup was lost."""


@dataclass(slots=True)
class _Story:
    """What the trail last said about one proposal."""

    fingerprint: str
    status: int
    receipt: str = ""
    document: str = ""
    settled: bool = False


async def verify(gate: Gate, *, known_head: str = "") -> Verification:
    """Check the trail, the cases and every target's receipts against each other.

    `known_head` is a head that an earlier check gave, which must still be in the chain.
    """
    found = Verification()
    stories: dict[str, _Story] = {}
    targets = await gate.store.scan(partial(_check_store, found, stories, known_head))
    logins: dict[str, set[str]] = {}
    for target, login in targets.values():
        logins.setdefault(target, set()).add(login)
    for name in gate._writers:
        expected = {key for key, (target, _) in targets.items() if target == name}
        try:
            found.problems += [
                p async for p in _check_receipts(gate, name, stories, expected, logins)
            ]
        except TargetUnreachable:
            found.problems.append(f"{name} gave no answer, so its receipts were not compared.")
    return found


def problems_in_store(tx: Tx) -> list[str]:
    """Check the trail and the cases alone, without asking any target."""
    found = Verification()
    _check_store(found, {}, "", tx)
    return found.problems


def _check_store(
    found: Verification, stories: dict[str, _Story], known_head: str, tx: Tx
) -> dict[str, tuple[str, str]]:
    """Check the chain and each stored case, adding any problems to `found`.

    Return the target and approver of each write that should have a receipt.
    """
    _check_chain(found, stories, known_head, tx)
    receipted, seen, after = {}, set(), 0
    while rows := case_queries.raw_page(tx, after=after):
        for row in rows:
            seen.add(row.id)
            story = stories.get(row.id)
            if story is None:
                found.problems.append(f"Proposal {row.id} is not in the audit trail.")
                continue
            if hashlib.sha256(row.body.encode()).hexdigest()[:24] != story.fingerprint:
                found.problems.append(f"Proposal {row.id} was altered.")
            elif not _says(row, story):
                found.problems.append(f"The status of proposal {row.id} is not what was audited.")
            elif row.state == State.APPLIED:
                found.writes += 1
                if story.receipt:
                    account = STATUS.validate_json(row.status).approvals[-1].approver.account
                    receipted[row.id] = (account.target, account.login)
        after = rows[-1].seq
    found.problems += [f"Proposal {key} was removed." for key in stories.keys() - seen]
    return receipted


def _says(row: case_queries.Raw, story: _Story) -> bool:
    """Return whether a stored case has the status that the trail last recorded for it."""
    try:
        status = json.loads(row.status)
    except ValueError:
        return False
    return hash(json.dumps(status)) == story.status and status["state"] == row.state


def _check_chain(found: Verification, stories: dict[str, _Story], known_head: str, tx: Tx) -> None:
    """Check each event's hash against the one before, and gather each proposal's story."""
    previous, seq, anchored = "", 0, not known_head
    while events := audit.page(tx, after=seq):
        for event in events:
            if event.seq != seq + 1:
                found.problems.append(f"Events {seq + 1} to {event.seq - 1} were removed.")
            elif event.hash != event.hash_after(previous):
                found.problems.append(f"Event {event.seq} was altered or moved.")
            else:
                _follow(stories, event)
            previous, seq, anchored = event.hash, event.seq, anchored or event.hash == known_head
            found.events += 1
            if event.kind == "restored":
                found.restores.append(event.at)
    if audit.head(tx) != (seq, previous):
        found.problems.append(f"The trail should not end at event {seq}: its end was changed.")
    if not anchored:
        found.problems.append("The head that you gave is not in the trail: it was rewritten.")
    found.head = previous


def _follow(stories: dict[str, _Story], event: audit.Event) -> None:
    """Update a proposal's story with one event."""
    data = json.loads(event.data)
    if "fingerprint" not in data:
        return
    status = data["status"]
    story = stories.setdefault(event.proposal, _Story(data["fingerprint"], 0))
    story.status = hash(json.dumps(status))
    story.settled = status["state"] not in (State.PENDING, State.EXECUTING)
    if event.kind == "applied":
        story.receipt, story.document = data["detail"]["receipt"], status["document"]["number"]
    elif event.kind == "finding" and status["document"]:
        story.settled = False


async def _check_receipts(
    gate: Gate,
    name: str,
    stories: dict[str, _Story],
    expected: set[str],
    logins: dict[str, set[str]],
) -> AsyncIterator[str]:
    """Yield each mismatch between a target's receipts and the trail.

    A receipt for a case that was still unsettled when the trail was read is no mismatch.
    """
    writer = gate._writers[name]
    if not writer.keeps_receipts:
        return
    seen: set[str] = set()
    # Some targets show receipts only to people, so approvers are asked while any are missing.
    for login in (None, *sorted(logins.get(name, ()))):
        if login and expected <= seen:
            break
        async for receipt in writer.receipts(login):
            key, number = receipt.proposal_id, receipt.document.number
            if key in seen:
                continue
            seen.add(key)
            story = stories.get(key)
            if story is None:
                # It may have been filed since the trail was read.
                if not await gate.store.read(partial(proposals.load, proposal_id=key)):
                    yield f"{name} has a receipt for {number} that the audit trail lacks."
            elif story.receipt:
                digest = hashlib.sha256(receipt.record.encode()).hexdigest()
                if (digest, number) != (story.receipt, story.document):
                    yield f"The receipt in {name} for {story.document} was altered."
            elif story.settled:
                yield f"{name} has a receipt for {number}, but proposal {key} is not applied."
    for key in sorted(expected - seen):
        yield f"{name} has no receipt for {stories[key].document}."
