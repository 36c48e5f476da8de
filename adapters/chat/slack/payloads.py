"""Slack's payloads as messages and clicks. None means that there is nothing to act on."""

from okayed.adapters.chat.slack.api import Installation
from okayed.adapters.chat.slack.copies import key_of, posted_at
from okayed.adapters.chat.slack.downloads import locator
from okayed.adapters.chat.slack.ids import is_direct, qualified
from okayed.adapters.chat.slack.modals import ModalOrigin, typed_values
from okayed.adapters.chat.slack.text import MENTION, Json, as_typed
from okayed.bot.domain.cards import Action
from okayed.bot.domain.places import Place
from okayed.bot.ports.chat import Attachment, Click, Copy, Message

_WRITTEN_BY_A_PERSON = (None, "file_share", "thread_broadcast")
_ACTIONS = {str(action): action for action in Action}


def workspace(body: Json) -> str | None:
    return body.get("team_id") or (body.get("team") or {}).get("id")


def message(event: Json, here: Installation) -> Message | None:
    if event.get("subtype") not in _WRITTEN_BY_A_PERSON or "edited" in event:
        return None
    if event.get("bot_id") or event.get("user") in (None, here.bot):
        return None
    markup, ts = event.get("text") or "", event["ts"]
    direct = event.get("channel_type") == "im" or is_direct(event["channel"])
    mentioned = MENTION.findall(markup)
    if not (direct or event["type"] == "app_mention" or here.bot in mentioned):
        return None
    bot = here.bot or (mentioned[0] if mentioned and not direct else "")
    team = event.get("user_team") or event.get("team") or here.team
    sender = qualified(team=team, slack_id=event["user"])
    channel = qualified(team=here.team, slack_id=event["channel"])
    thread = _thread(event.get("thread_ts"), of=ts)
    return Message(
        key=f"{channel}:{ts}",
        sender=sender,
        place=Place(channel, thread, sender) if direct else Place(channel, thread or ts),
        text=as_typed(markup, team=here.team, bot=bot),
        in_reply=bool(thread),
        attachments=tuple(
            Attachment(file.get("name") or "file", locator(file), file.get("size"))
            for file in event.get("files") or ()
        ),
    )


def command(body: Json, here: Installation) -> Message:
    sender = qualified(team=here.team, slack_id=body["user_id"])
    # A command can be typed in a chat between other people, where the bot cannot post.
    apart = is_direct(body["channel_id"]) or body.get("channel_name", "").startswith("mpdm-")
    channel = qualified(team=here.team, slack_id=body["channel_id"])
    return Message(
        key=f"{sender}:{body['trigger_id']}",
        sender=sender,
        place=Place(person=sender) if apart else Place(channel),
        text=as_typed(body.get("text", ""), team=here.team, bot=here.bot),
    )


def press(body: Json, here: Installation) -> Click | None:
    pressed = body["actions"][0]
    if (action := _ACTIONS.get(pressed["action_id"].partition(":")[0])) is None:
        return None
    sender = _presser(body, here)
    origin = _origin(body, sender, here)
    return Click(
        key=f"{sender}:{pressed.get('action_ts')}:{body.get('trigger_id')}",
        sender=sender,
        place=origin.place,
        action=action,
        ref=pressed.get("value", ""),
        from_home=origin.from_home,
        copy=_copy(key_of(pressed), body.get("container") or {}, origin.place),
    )


def submission(body: Json, here: Installation) -> Click | None:
    view = body["view"]
    if (action := _ACTIONS.get(view.get("callback_id"))) is None:
        return None
    sender, origin = _presser(body, here), ModalOrigin.of(view)
    return Click(
        key=f"{sender}:{view['id']}:{body.get('trigger_id')}",
        sender=sender,
        place=origin.place,
        action=action,
        ref=origin.ref,
        values=typed_values(view),
        from_home=origin.from_home,
    )


def open_modal(body: Json) -> Json | None:
    """The modal that a press came from, if it came from one."""
    view: Json = body.get("view") or {}
    return view if view.get("type") == "modal" else None


def _copy(key: str, container: Json, place: Place) -> Copy | None:
    """A card that someone forwarded is an attachment of their message, which is not ours."""
    if not key or container.get("type") != "message" or "message_ts" not in container:
        return None
    return Copy(key, posted_at(place, container["message_ts"]))


def _presser(body: Json, here: Installation) -> str:
    return qualified(team=body["user"].get("team_id") or here.team, slack_id=body["user"]["id"])


def _origin(body: Json, sender: str, here: Installation) -> ModalOrigin:
    if view := open_modal(body):
        return ModalOrigin.of(view)
    container, card = body.get("container") or {}, body.get("message") or {}
    channel = container.get("channel_id") or (body.get("channel") or {}).get("id")
    if not channel:
        return ModalOrigin(Place(person=sender), from_home="view" in body)
    thread = _thread(
        container.get("thread_ts") or card.get("thread_ts"),
        of=container.get("message_ts") or card.get("ts"),
    )
    person = sender if is_direct(channel) else ""
    return ModalOrigin(Place(qualified(team=here.team, slack_id=channel), thread, person))


def _thread(thread_ts: str | None, *, of: str | None) -> str:
    """A thread's first message names itself as its thread, though it stands in the channel."""
    return thread_ts if thread_ts and thread_ts != of else ""
