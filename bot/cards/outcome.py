"""Where a case stands, in words: who decided, when, and with what result."""

from datetime import datetime
from zoneinfo import ZoneInfo

from okayed.bot.domain.cards import Text
from okayed.bot.domain.proposals import MAY_BE_DONE, Approval, Case, State
from okayed.bot.domain.refusals import UNPROVEN
from okayed.bot.domain.wording import listed

_UNDONE = "This change has since been undone."


def when(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {local:%b %Y at %H:%M %Z}"


def signer(approval: Approval) -> str:
    """Name who gave an approval, and for whom if they were a stand-in."""
    if approval.standing:
        return f"a standing approval, as {approval.approver}"
    away = approval.stands_in_for
    return f"{approval.approver} for {away.login}" if away else str(approval.approver)


def signers(approvals: tuple[Approval, ...]) -> str:
    return listed([signer(approval) for approval in approvals])


def outcome_line(case: Case, zone: ZoneInfo, *, target: str, priced: bool = True) -> Text:
    """Say what became of a case that is no longer open.

    Unless `priced`, only the last signer is named, because the number of signers hints at the
    amount.
    """
    status, decision = case.status, case.status.decision
    decided = f"{decision.by} on {when(decision.at, zone)}" if decision else ""
    unchanged = MAY_BE_DONE if status.restored else "Nothing changed."
    approved = ""
    if status.approvals:
        names = signers(status.approvals if priced else status.approvals[-1:])
        approved = f"{names} on {when(status.approvals[-1].at, zone)}."
    match status.state:
        case State.APPLIED:
            return _applied(case, approved, decided)
        case State.EXECUTING if status.unanswered:
            text = f"No answer from {target} yet, so I am asking again. It cannot be made twice."
            return Text(f"Approved by {approved} {text}", "Being checked", "warning")
        case State.EXECUTING:
            return Text(f"Approved by {approved} Writing it to {target}…", "Working")
        case State.MARKED if status.shadow:
            return Text(
                f"{approved} Shadow mode is on, so nothing was written.", "Approved by", "good"
            )
        case State.MARKED:
            return Text(
                f"{approved} The decision is recorded. Nothing was sent.", "Approved by", "good"
            )
        case State.UNKNOWN:
            text = (
                f"Approved by {approved} I could not learn whether {target} did it. "
                "Look there before asking again, and record what you find."
            )
            return Text(text, "Outcome unknown", "bad")
        case State.FAILED if decision:
            return Text(
                f"Found not to have happened, by {decided}. Nothing changed.", "Failed", "bad"
            )
        case State.FAILED:
            text = f"Approved by {approved} It was turned down by {target}."
            text += f" {UNPROVEN}" if status.unproven else " Nothing changed."
            return Text(text, "Failed", "bad")
        case State.REJECTED:
            own = case.was_withdrawn
            return Text(f"{decided}. {unchanged}", "Withdrawn by" if own else "Rejected by", "bad")
        case State.SUPERSEDED if status.replaced_because == "stale":
            text = "The facts changed, so nothing was written. A fresh card shows what."
            return Text(text, "Out of date", "quiet")
        case State.SUPERSEDED:
            return Text(f"{decided}. A new card takes its place.", "Edited by", "quiet")
        case State.EXPIRED if decision:
            text = f"{when(decision.at, zone)}, as the check no longer finds its row. {unchanged}"
            return Text(text, "Withdrawn", "quiet")
        case State.EXPIRED | State.PENDING:
            text = f"{when(case.proposal.expires_at, zone)}, undecided. {unchanged}"
            return Text(text, "Expired", "quiet")


def _applied(case: Case, approved: str, found: str) -> Text:
    document = case.status.document
    assert document is not None
    made = f"{document.kind[:1].upper()}{document.kind[1:]} {document.number}"
    if case.status.undone_by:
        # The document may well remain: undoing the closing of a ticket leaves the ticket.
        return Text(f"{approved} {made}. {_UNDONE}", "Approved by", "quiet")
    made += f" ({document.state})" if document.state else ""
    made += f", as found by {found}" if found else ""
    return Text(f"{approved} {made}.", "Approved by", "good")


def too_late(case: Case) -> str:
    """Return the reply for someone who presses a button on a case that is no longer open."""
    status = case.status
    if status.state is State.EXPIRED and status.decision:
        return "This proposal was withdrawn, as the check no longer finds its row."
    if status.state in (State.PENDING, State.EXPIRED):
        return "This proposal has expired. Ask again for a fresh one."
    if status.state is State.SUPERSEDED:
        return "This card was replaced by a newer one. Use that."
    if status.state is State.REJECTED and status.decision:
        return f"This was already rejected by {status.decision.by}."
    result = f": {status.document.number}" if status.document else ""
    if status.state is State.FAILED:
        result = ", and it failed"
    approved = f"This was already approved by {signer(status.approvals[-1])}{result}."
    return f"{approved} {_UNDONE}" if status.undone_by else approved
