"""A Python target for an office that buys nothing. Each site takes its own copy of this file."""

from pathlib import Path

from okayed.adapters.targets.python.api import Arguments, Change, Mark, Read, Summary, System

CLOSED = Path(__file__).with_name("closed.txt")

system = System("the office", role=lambda login: "staff")


class Staff:
    def allowed(self, login):
        return login != "viewer"

    def visible_to(self, login):
        return True


@system.read(shared=True)
class OpenTickets(Staff, Read):
    """List the tickets that are still open."""

    def run(self, login):
        return [{"ticket": "T-1042", "subject": "Printer jam"}]


@system.change("close tickets")
class CloseTicket(Staff, Change):
    """Close a ticket that has been dealt with."""

    ticket: str

    def preview(self):
        return Summary(f"Close ticket {self.ticket}", "the ticket is closed.")

    def commit(self, approved):
        CLOSED.write_text(f"{self.ticket} by {approved.login}", "utf-8")

    def preview_undo(self, done):
        return Summary(f"Reopen ticket {self.ticket}", "the ticket is open again.")

    def undo(self, approved, done):
        CLOSED.unlink()


class Line(Arguments):
    thing: str
    quantity: int


@system.change("record counts")
class CountEquipment(Staff, Mark):
    """Record how many of each thing the office has."""

    items: list[Line]

    def preview(self):
        lines = [f"{line.thing}: {line.quantity}" for line in self.items]
        return Summary("Record a count", "the count is on record.", lines)
