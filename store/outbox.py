"""Messages, and which proposals each one shows. A change marks a message for sending again."""

import secrets
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.bot.database.statements import insert_into
from okayed.bot.database.transactions import Row, Tx
from okayed.bot.domain.messages import Content, Visibility, Whisper, proposals_in
from okayed.bot.domain.places import Place
from okayed.store import proposals
from okayed.store.tables import millis, outbox, shown

PLACE = TypeAdapter(Place)
VIEWS = TypeAdapter(dict[str, Visibility])
_CONTENT: TypeAdapter[Content] = TypeAdapter(Content)

_FIELDS = "key lane place content reader views handle revision attempts"
MESSAGES = sa.select(*(outbox.c[name] for name in _FIELDS.split()))
WITH_KEY = outbox.c.key == sa.bindparam("message")

_INSERT = insert_into(outbox, omit=["seq"])
_CHANGED = {"revision": outbox.c.revision + 1, "due_at": sa.func.coalesce(outbox.c.due_at, 0)}
_PUT = _INSERT.on_conflict_do_update(
    index_elements=["key"],
    set_={"content": _INSERT.excluded.content, "kind": _INSERT.excluded.kind, **_CHANGED},
)
_SHOW = insert_into(shown).on_conflict_do_nothing()
_SHOWS_PROPOSAL = outbox.c.key.in_(
    sa.select(shown.c.message).where(shown.c.proposal == sa.bindparam("proposal_id"))
)
_REFRESH = outbox.update().where(_SHOWS_PROPOSAL).values(_CHANGED)
_COPIES = MESSAGES.where(_SHOWS_PROPOSAL).order_by(outbox.c.seq)
_BY_KEY = MESSAGES.where(WITH_KEY)
_LATEST = MESSAGES.where(outbox.c.lane == sa.bindparam("lane")).order_by(outbox.c.seq.desc())
_IN_LANE = _LATEST.limit(3)
_IN_THREAD = _LATEST.where(outbox.c.thread == sa.bindparam("thread")).limit(20)
_FORGET = outbox.delete().where(
    outbox.c.kind == sa.literal_column("'note'"), outbox.c.created_at < sa.bindparam("before")
)


@dataclass(frozen=True, slots=True)
class Outgoing:
    """A message in the outbox, whether or not it has been sent."""

    key: str
    lane: str
    """The queue that it is in. Messages in one lane are sent in order."""
    place: Place
    content: Content
    reader: str
    """Who gets it privately if its place may not show it."""
    views: dict[str, Visibility]
    """What was found fit to show here, by proposal id, with "" for the rest of the content."""
    handle: str
    """The adapter's reference to the message, which is empty until it has been posted."""
    revision: int
    attempts: int


def outgoing_from(row: Row) -> Outgoing:
    key, lane, place, content, reader, views, handle, revision, attempts = row[:9]
    place, content = PLACE.validate_json(place), _CONTENT.validate_json(content)
    views = VIEWS.validate_json(views)
    return Outgoing(key, lane, place, content, reader, views, handle, revision, attempts)


def new_key() -> str:
    """Return a key for a message. It is unguessable, because a stub's Review button carries it."""
    return secrets.token_hex(12)


def put(
    tx: Tx, place: Place, content: Content, now: datetime, *, reader: str = "", key: str = ""
) -> None:
    """Queue a message. With the key of an earlier one, replace what that shows."""
    key = key or new_key()
    tx.run(
        _PUT,
        key=key,
        # A private word does not queue behind a busy channel.
        lane=content.to if isinstance(content, Whisper) else place.conversation,
        thread=place.thread,
        place=PLACE.dump_json(place).decode(),
        kind="note" if isinstance(content, Whisper) else content.kind,
        content=_CONTENT.dump_json(content).decode(),
        reader=reader,
        views="{}",
        handle="",
        revision=0,
        due_at=0,
        lease_until=0,
        attempts=0,
        created_at=millis(now),
    )
    for proposal_id in proposals_in(content):
        show(tx, key=key, proposal_id=proposal_id)
        # A reviewed request is drawn as its successor, so the message must change when that does.
        case = proposals.load(tx, proposal_id)
        if case and case.status.replaced_because == "review":
            show(tx, key=key, proposal_id=case.status.successor)


def show(tx: Tx, *, key: str, proposal_id: str) -> None:
    """Record that a message shows a proposal, so that `refresh` reaches it."""
    tx.run(_SHOW, proposal=proposal_id, message=key)


def refresh(tx: Tx, proposal_id: str) -> None:
    """Mark every message that shows a proposal to be drawn and sent again."""
    tx.run(_REFRESH, proposal_id=proposal_id)


def copies(tx: Tx, proposal_id: str) -> list[Outgoing]:
    """Return every message that shows a proposal, oldest first."""
    return [outgoing_from(row) for row in tx.rows(_COPIES, proposal_id=proposal_id)]


def load(tx: Tx, key: str) -> Outgoing | None:
    row = tx.row(_BY_KEY, message=key)
    return outgoing_from(row) if row else None


def latest(tx: Tx, place: Place) -> list[Outgoing]:
    """Return the latest messages in a place, newest first.

    In a thread, these are the ones in it or beginning it. With no thread, they are the
    conversation's last few.
    """
    if place.thread:
        rows = tx.rows(_IN_THREAD, lane=place.conversation, thread=place.thread)
    else:
        rows = tx.rows(_IN_LANE, lane=place.conversation)
    return [outgoing_from(row) for row in rows]


def forget(tx: Tx, *, before: datetime) -> None:
    """Delete old notes and whispers. Cards are kept, so that a late undo still updates them."""
    tx.run(_FORGET, before=millis(before))
