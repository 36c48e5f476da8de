"""The first format."""

from typing import Any

import sqlalchemy as sa
from alembic.operations import Operations

from okayed.bot.database.statements import Serial, make_append_only


def _columns(kind: Any, names: str, **options: Any) -> list[sa.Column[Any]]:
    """A name that ends in ? may be null."""
    return [
        sa.Column(name.rstrip("?"), kind, nullable=name.endswith("?"), **options)
        for name in names.split()
    ]


def _texts(names: str) -> list[sa.Column[Any]]:
    return _columns(sa.Text, names)


def _numbers(names: str) -> list[sa.Column[Any]]:
    return _columns(sa.BigInteger, names)


def _keys(names: str) -> list[sa.Column[Any]]:
    return _columns(sa.Text, names, primary_key=True)


def _seq(*arguments: Any, **options: Any) -> sa.Column[int]:
    return sa.Column("seq", Serial, *arguments, primary_key=True, **options)


def upgrade(op: Operations) -> None:
    _create_record(op)
    _create_mail(op)
    op.create_table("links", *_keys("chat_id target"), *_texts("login"))
    op.create_table(
        "tokens",
        *_keys("id"),
        *_texts("digest chat_id name"),
        *_numbers("created_at expires_at revoked_at? counted_since? requests"),
    )
    op.create_index("tokens_by_digest", "tokens", ["digest"], unique=True)
    op.create_table("absences", *_keys("account"), *_texts("stand_in until"))
    op.create_table("holds", *_keys("target sku"), *_texts("reason until?"))
    op.create_table("shelf_days", *_keys("target day"), *_texts("sold_out"))
    op.create_table(
        "originals",
        *_keys("digest"),
        *_texts("name media_type"),
        *_columns(sa.LargeBinary, "content"),
    )
    op.create_table(
        "unfiled",
        *_keys("key"),
        *_numbers("expires_at"),
        *_texts("body"),
        *_columns(sa.LargeBinary, "content"),
    )
    op.create_table("matches", *_keys("target supplier printed"), *_texts("meaning"))
    op.create_table("memory", *_keys("key"), *_texts("value"))


def _partial(op: Operations, name: str, table: str, columns: str, where: str) -> None:
    condition = sa.text(where)
    op.create_index(
        name, table, columns.split(), sqlite_where=condition, postgresql_where=condition
    )


def _create_record(op: Operations) -> None:
    op.create_table("proposals", _seq(), *_texts("quantities body"))
    op.create_table(
        "cases",
        _seq(sa.ForeignKey("proposals.seq"), autoincrement=False),
        *_texts("id operation source model party amount? currency? state document? verdict?"),
        *_numbers("created_at asked_at expires_at step due_at? decided_at? undone"),
        *_texts("reason? conversation status"),
    )
    op.create_index("cases_by_id", "cases", ["id"], unique=True)
    op.create_index("cases_by_party", "cases", ["operation", "party", "seq"])
    _partial(op, "cases_unsettled", "cases", "seq due_at", "due_at IS NOT NULL")
    _partial(op, "cases_rejected", "cases", "decided_at", "verdict = 'rejected'")
    _partial(op, "cases_by_document", "cases", "document", "document IS NOT NULL")
    op.create_table(
        "audit_events", _seq(autoincrement=False), *_texts("at kind proposal actor data hash")
    )
    head = op.create_table("audit_head", *_numbers("seq"), *_texts("hash"))
    op.bulk_insert(head, [{"seq": 0, "hash": ""}])
    make_append_only(op, "proposals")
    make_append_only(op, "audit_events")


def _create_mail(op: Operations) -> None:
    op.create_table(
        "inbox",
        *_keys("key"),
        *_numbers("lease_until? attempts received_at"),
        *_texts("counted_for? body?"),
    )
    _partial(op, "inbox_unhandled", "inbox", "lease_until", "lease_until IS NOT NULL")
    _partial(op, "inbox_by_sender", "inbox", "counted_for received_at", "counted_for IS NOT NULL")
    op.create_table(
        "outbox",
        _seq(),
        *_numbers("revision due_at? lease_until attempts created_at"),
        *_texts("key lane thread place kind reader views handle content"),
    )
    op.create_index("outbox_by_key", "outbox", ["key"], unique=True)
    op.create_index("outbox_by_lane", "outbox", ["lane", "seq"])
    op.create_index("outbox_by_thread", "outbox", ["lane", "thread", "seq"])
    _partial(op, "outbox_unsent", "outbox", "lane seq attempts due_at", "due_at IS NOT NULL")
    _partial(op, "outbox_fleeting", "outbox", "created_at", "kind = 'note'")
    op.create_table("shown", *_keys("proposal message"), sqlite_with_rowid=False)
    op.create_table("turns", _seq(), *_numbers("at"), *_texts("conversation body"))
    op.create_index("turns_by_conversation", "turns", ["conversation", "seq"])
