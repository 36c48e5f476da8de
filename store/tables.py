"""The store's tables. Times are milliseconds since 1970, in UTC; bodies are JSON."""

from datetime import UTC, datetime

import sqlalchemy as sa

from okayed.bot.database.statements import Serial

METADATA = sa.MetaData()
DECIDED_BY_A_PERSON = "verdict IN ('approved', 'edited', 'rejected')"


def millis(moment: datetime) -> int:
    """Convert a time to its stored form, which is milliseconds since 1970."""
    return int(moment.timestamp() * 1000)


def moment(millis: int) -> datetime:
    """Convert stored milliseconds back to a time in UTC."""
    return datetime.fromtimestamp(millis / 1000, UTC)


def text_column(name: str, *, null: bool = False, key: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=null, primary_key=key)


def number_column(name: str, *, null: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=null)


def _seq() -> sa.Column[int]:
    return sa.Column("seq", Serial, primary_key=True)


def _partial(name: str, *columns: str, where: str) -> sa.Index:
    """Return an index of only the rows that meet `where`, on both kinds of database."""
    return sa.Index(name, *columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


# Append-only. What changes is in `cases`, under the same seq. The quantities, by line
# key, let a sweep count supply without parsing bodies.
proposals = sa.Table("proposals", METADATA, _seq(), text_column("quantities"), text_column("body"))

cases = sa.Table(
    "cases",
    METADATA,
    sa.Column("seq", Serial, sa.ForeignKey("proposals.seq"), primary_key=True, autoincrement=False),
    text_column("id"),
    text_column("operation"),
    text_column("source"),
    text_column("model"),
    text_column("party"),
    text_column("amount", null=True),
    text_column("currency", null=True),
    text_column("conversation"),
    number_column("created_at"),
    number_column("asked_at"),
    number_column("expires_at"),
    text_column("state"),
    number_column("step"),
    text_column("status"),
    # When it next needs attention: a reminder, expiry, or a lease's end. Null once settled.
    number_column("due_at", null=True),
    text_column("document", null=True),
    text_column("verdict", null=True),
    text_column("reason", null=True),
    number_column("decided_at", null=True),
    number_column("undone"),
    sa.Index("cases_by_id", "id", unique=True),
    sa.Index("cases_by_party", "operation", "party", "seq"),
    # Stays as small as the work in hand, however long the history grows.
    _partial("cases_unsettled", "seq", "due_at", where="due_at IS NOT NULL"),
    _partial("cases_rejected", "decided_at", where="verdict = 'rejected'"),
    _partial("cases_decided", "operation", "seq", where=DECIDED_BY_A_PERSON),
    _partial("cases_by_document", "document", where="document IS NOT NULL"),
)

# Append-only, and each hash covers the one before.
audit_events = sa.Table(
    "audit_events",
    METADATA,
    sa.Column("seq", Serial, primary_key=True, autoincrement=False),
    text_column("at"),
    text_column("kind"),
    text_column("proposal"),
    text_column("actor"),
    text_column("data"),
    text_column("hash"),
)

# One row. It shows when events were cut from the end of the chain.
audit_head = sa.Table("audit_head", METADATA, number_column("seq"), text_column("hash"))

links = sa.Table(
    "links",
    METADATA,
    text_column("chat_id", key=True),
    text_column("target", key=True),
    text_column("login"),
)

tokens = sa.Table(
    "tokens",
    METADATA,
    text_column("id", key=True),
    text_column("digest"),
    text_column("chat_id"),
    text_column("name"),
    number_column("created_at"),
    number_column("expires_at"),
    number_column("revoked_at", null=True),
    # The rate limit's count, kept here so that it holds across processes.
    number_column("counted_since", null=True),
    number_column("requests"),
    sa.Index("tokens_by_digest", "digest", unique=True),
)

absences = sa.Table(
    "absences",
    METADATA,
    text_column("account", key=True),
    text_column("stand_in"),
    text_column("until"),
)

inbox = sa.Table(
    "inbox",
    METADATA,
    text_column("key", key=True),
    # Both are cleared once it is handled. The key stays a while, to recognise repeats.
    text_column("body", null=True),
    number_column("lease_until", null=True),
    number_column("attempts"),
    number_column("received_at"),
    text_column("counted_for", null=True),
    _partial("inbox_unhandled", "lease_until", where="lease_until IS NOT NULL"),
    _partial("inbox_by_sender", "counted_for", "received_at", where="counted_for IS NOT NULL"),
)

# One row for each message, for as long as that message must be kept true.
outbox = sa.Table(
    "outbox",
    METADATA,
    _seq(),
    text_column("key"),
    text_column("lane"),
    text_column("thread"),
    text_column("place"),
    text_column("kind"),
    text_column("content"),
    text_column("reader"),
    text_column("views"),
    text_column("handle"),
    number_column("revision"),
    # Null while the platform has the newest revision.
    number_column("due_at", null=True),
    number_column("lease_until"),
    number_column("attempts"),
    number_column("created_at"),
    sa.Index("outbox_by_key", "key", unique=True),
    sa.Index("outbox_by_lane", "lane", "seq"),
    sa.Index("outbox_by_thread", "lane", "thread", "seq"),
    _partial("outbox_unsent", "lane", "seq", "attempts", "due_at", where="due_at IS NOT NULL"),
    _partial("outbox_fleeting", "created_at", where="kind = 'note'"),
)

# Which proposals each message shows, so that it can be updated when they change.
shown = sa.Table(
    "shown",
    METADATA,
    text_column("proposal", key=True),
    text_column("message", key=True),
    sqlite_with_rowid=False,
)

turns = sa.Table(
    "turns",
    METADATA,
    _seq(),
    text_column("conversation"),
    number_column("at"),
    text_column("body"),
    sa.Index("turns_by_conversation", "conversation", "seq"),
)

originals = sa.Table(
    "originals",
    METADATA,
    text_column("digest", key=True),
    text_column("name"),
    text_column("media_type"),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

# The schedules that were made in chat. A stopped one keeps its row.
schedules = sa.Table(
    "schedules",
    METADATA,
    text_column("name", key=True),
    text_column("owner"),
    text_column("body"),
    number_column("stopped_at", null=True),
)

schedule_receipts = sa.Table(
    "schedule_receipts",
    METADATA,
    text_column("proposal", key=True),
    text_column("name"),
    text_column("state"),
    text_column("record"),
)

# The latest proposal that a check made for each row's key, and whether that row has since gone.
check_keys = sa.Table(
    "check_keys",
    METADATA,
    text_column("sweep", key=True),
    text_column("key", key=True),
    text_column("proposal"),
    number_column("gone"),
)

memory = sa.Table("memory", METADATA, text_column("key", key=True), text_column("value"))
