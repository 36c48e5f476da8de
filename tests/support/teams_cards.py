"""Reading an Adaptive Card as a person would, and checking it as Teams would."""

import json
import re
from collections import Counter

from tests.support.surface import Shown

MOST_BYTES = 100_000
"""Counted as UTF-16."""
_FILE_FIELDS = {
    "consent": {"name", "description", "sizeInBytes", "acceptContext", "declineContext"},
    "info": {"name", "contentUrl", "uniqueId", "fileType"},
}


def nodes(value):
    """Every element and action, in reading order."""
    if isinstance(value, dict):
        yield value
        value = [inner for key, inner in value.items() if key != "data"]
    if isinstance(value, list):
        for inner in value:
            yield from nodes(inner)


def of_type(value, prefix):
    return [node for node in nodes(value) if node.get("type", "").startswith(prefix)]


def content(message):
    return message["attachments"][0]["content"]


def is_too_large(message):
    return len(json.dumps(message, ensure_ascii=False).encode("utf-16-le")) > MOST_BYTES


def file_card(message):
    """Return "consent" or "info" for those two cards, and "" for an Adaptive Card."""
    return message["attachments"][0]["contentType"].partition("teams.card.file.")[2]


def faults(message):
    card = content(message)
    if kind := file_card(message):
        given = {*card, *message["attachments"][0]}
        return [f"a file card has no {field}" for field in _FILE_FIELDS[kind] - given]
    ids = Counter(node["id"] for node in nodes(card) if "id" in node)
    found = [f"the id {name} is used twice" for name, count in ids.items() if count > 1]
    found += ["an image has no address" for node in of_type(card, "Image") if not node.get("url")]
    found += ["a text is empty" for node in of_type(card, "RichTextBlock") if not node["inlines"]]
    found += ["too many buttons" for node in of_type(card, "ActionSet") if len(node["actions"]) > 6]
    # The Playground's renderer drops this from a button's data, or throws when it is pressed.
    found += ["data has a key" for node in of_type(card, "Action.Execute") if "key" in node["data"]]
    return found


def live_markup(message):
    """Whatever Teams would turn into a link, a mention, a tag or a date."""
    card = content(message)
    found = [node["type"] for node in of_type(card, "TextBlock") + of_type(card, "FactSet")]
    found += [key for key in ("text", "entities") if key in message]
    for node in of_type(card, "TextRun"):
        found += re.findall(r"\{\{(?:DATE|TIME)", node["text"])
    keys = ("title", "label", "altText", "placeholder")
    labels = [message["summary"], *(n[key] for n in nodes(card) for key in keys if key in n)]
    return found + live_in_text(" ".join(labels))


def live_in_text(text):
    return re.findall(r"\{\{(?:DATE|TIME)|\]\(|</?[a-zA-Z!]|://", text)


def visible(text):
    return text.replace("\N{WORD JOINER}", "")


def words(node):
    if node.get("type") == "RichTextBlock":
        return visible("".join(run["text"] for run in node["inlines"]))
    return visible(node.get("label") or node.get("title") or node.get("altText") or "")


def buttons(message):
    """Each button that shows before any is pressed, with the heading of its row."""
    heading = ""
    for element in content(message)["body"]:
        if element.get("separator"):
            heading = words(element)
        for action in element.get("actions", ()):
            yield heading, action


def is_private(message):
    return any(node.get("id") == "private" for node in nodes(content(message)))


def read(message, *, id, thread):
    card = content(message)
    lines = [words(node) for node in nodes(card) if not node.get("type", "").startswith("Action.")]
    lines += [
        words(a) for _, action in buttons(message) for a in of_type(action.get("card"), "Action.")
    ]
    text = "\n".join(line for line in lines if line)
    summary = visible(message["summary"])
    return Shown(
        id=id,
        text=text if summary in " ".join(text.split()) else f"{text}\n{summary}",
        buttons=tuple(words(action) for _, action in buttons(message)),
        thread=thread,
        inputs={words(field): field.get("value", "") for field in of_type(card, "Input.")},
        pictures=len(of_type(card, "Image")),
        raw=message,
    )
