"""Slack's limits on messages and views, as one checker. It knows only what okayed may send."""

import re


class OverLimit(Exception):
    pass


def require(holds, what):
    if not holds:
        raise OverLimit(what)


def nodes(tree):
    """Every object in a payload, outermost first."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


def words(tree):
    return [node["text"] for node in nodes(tree) if isinstance(node.get("text"), str)]


def check_message(message):
    stored = re.sub("[\U0001f300-\U0001faff]", ":an_emoji_by_its_name:", message.get("text", ""))
    _sized(stored.encode(), 4_000, "notification text")
    require(not re.search("[<>]", message["text"]), "markup in the notification text")
    require(message.get("unfurl_links") is False, "links would unfurl")
    require(message.get("unfurl_media") is False, "media would unfurl")
    check_blocks(message["blocks"], most=50)
    require(sum(b["type"] == "table" for b in message["blocks"]) <= 1, "only one table is allowed")
    unconfirmed = [
        {**block, "elements": [button["text"] for button in block["elements"]]}
        if block["type"] == "actions"
        else block
        for block in message["blocks"]
    ]
    too_long = sum(map(len, words(unconfirmed))) > 13_000
    require(not (too_long and any(richness(message))), "the message is too long")


def richness(message):
    return [block["type"] == "rich_text" for block in message["blocks"]]


def check_view(view):
    check_blocks(view["blocks"], most=100)
    require(all(block["type"] != "table" for block in view["blocks"]), "a view has a table")
    require(len(view.get("private_metadata", "")) <= 3_000, "private_metadata is too long")
    if view["type"] == "modal":
        for key in {"title"} | ({"submit", "close"} & view.keys()):
            _plain(view[key], 24)
        has_inputs = any(block["type"] == "input" for block in view["blocks"])
        require("submit" in view or not has_inputs, "inputs need a submit button")


def check_blocks(blocks, *, most):
    _sized(blocks, most, "blocks")
    _distinct([block["block_id"] for block in blocks if "block_id" in block], "block_id")
    for block in blocks:
        require(block["type"] in _BLOCKS, f"unknown block {block['type']}")
        _BLOCKS[block["type"]](block)


def _sized(value, most, what):
    require(value and len(value) <= most, f"{what} must number 1 to {most}")


def _distinct(ids, what):
    require(len(set(ids)) == len(ids), f"repeated {what}")
    for each in ids:
        _sized(each, 255, what)


def _plain(text, most):
    require(text["type"] == "plain_text" and text.get("emoji") is False, "text could be markup")
    _sized(text["text"], most, "characters")


def _context(block):
    _sized(block["elements"], 10, "context elements")
    for element in block["elements"]:
        _plain(element, 3_000)


def _actions(block):
    _sized(block["elements"], 25, "buttons")
    _distinct([button["action_id"] for button in block["elements"]], "action_id")
    for button in block["elements"]:
        _plain(button["text"], 75)
        _sized(button.get("value", "-"), 2_000, "a button's value")
        require(button.get("style") in (None, "primary", "danger"), "unknown button style")
        if "confirm" in button:
            for key, most in {"title": 100, "text": 300, "confirm": 30, "deny": 30}.items():
                _plain(button["confirm"][key], most)


def _rich_text(node):
    if node["type"] in ("text", "link"):
        _sized(node["text"], 3_000, "characters")
        return
    kinds = ("rich_text", "rich_text_section", "rich_text_list", "rich_text_preformatted")
    require(node["type"] in kinds and node["elements"], f"empty or live {node['type']}")
    for element in node["elements"]:
        _rich_text(element)


def _table(block):
    _sized(block["rows"], 100, "rows")
    _sized(block["column_settings"], 20, "column settings")
    require(
        all(c["align"] in ("left", "center", "right") for c in block["column_settings"]), "align"
    )
    _sized("".join(words(block)), 10_000, "a table's characters")
    for row in block["rows"]:
        _sized(row, 20, "cells")
        require(all(c["type"] == "raw_text" and c["text"] for c in row), "an empty or live cell")


def _image(block):
    _sized(block["alt_text"], 2_000, "alt_text")
    _plain(block["title"], 2_000)
    require("image_url" not in block and block["slack_file"]["id"], "a picture is not private")


def _input(block):
    for key in {"label"} | ({"hint"} & block.keys()):
        _plain(block[key], 2_000)
    element = block["element"]
    _sized(element.get("initial_value", "-"), 3_000, "initial_value")
    date = element.get("initial_date", "2000-01-01")
    require(re.fullmatch(r"\d{4}-\d\d-\d\d", date), "initial_date is not a date")
    if element["type"] == "static_select":
        options = element["options"]
        _sized(options, 100, "options")
        require(element.get("initial_option", options[0]) in options, "unknown initial_option")
        for option in options:
            _plain(option["text"], 75)
            _sized(option["value"], 150, "an option's value")


_BLOCKS = {
    "actions": _actions,
    "context": _context,
    "divider": lambda block: None,
    "header": lambda block: _plain(block["text"], 150),
    "image": _image,
    "input": _input,
    "rich_text": _rich_text,
    "section": lambda block: _plain(block["text"], 3_000),
    "table": _table,
}
