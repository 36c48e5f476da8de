"""No stored format changes without a new version, or in a way that strands old data."""

import tomllib
from dataclasses import field, make_dataclass
from pathlib import Path
from typing import Literal

import pytest

from tests.formats import snapshots
from tests.formats.outlines import outline, unreadable


@pytest.mark.parametrize("name", snapshots.RELEASED)
def test_each_format_is_what_its_version_says(name):
    if complaint := snapshots.complaint(name):
        pytest.fail(complaint, pytrace=False)


@pytest.mark.parametrize("name", ["store", "receipt"])
def test_json_from_every_release_can_still_be_read(name):
    """A migration can change a table, but hashes cover the JSON, so that is never rewritten."""
    _, facts = snapshots.today()[name]
    for version in range(1, snapshots.RELEASED[name] + 1):
        old = {fact for fact in snapshots.recorded(name, version) if not fact.startswith("table ")}
        assert old
        assert unreadable(old, facts) == [], "Keep each old field, and give a new one a default."


def test_the_manual_gives_this_version_its_formats():
    root = Path(__file__).parents[2]
    version = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    formats = " | ".join(str(number) for number, _ in snapshots.today().values())
    manual = (root / "docs" / "operating.md").read_text("utf-8")

    assert f"| {version} | {formats} |" in manual.splitlines()


def outline_of(*fields, called="Inner"):
    inner = make_dataclass(called, fields, namespace={"__doc__": f"About {called}."})
    return outline("row", make_dataclass(f"Around{called}", [("parts", list[inner | None])]))


def test_an_outline_ignores_class_names_docstrings_and_the_order_of_fields():
    first, second = ("a", str), ("b", int)

    assert outline_of(first, second) == outline_of(second, first, called="Renamed")


@pytest.mark.parametrize(
    ("fields", "readable"),
    [
        ([("by", Literal["a", "b"], "a"), ("more", int, 0)], True),
        ([("by", Literal["a", "b"], "a"), ("more", list, field(default_factory=list))], True),
        ([("by", Literal["a", "b", "c"], "a")], True),
        ([("more", int), ("by", Literal["a", "b"], "a")], False),
        ([("renamed", Literal["a", "b"], "a")], False),
        ([("by", Literal["a", "c"], "a")], False),
        ([("by", Literal["a", "b"], "b")], False),
        ([("by", int, 0)], False),
        ([], False),
    ],
)
def test_every_change_is_seen_and_only_optional_additions_are_readable(fields, readable):
    old, new = outline_of(("by", Literal["a", "b"], "a")), outline_of(*fields)

    assert old != new
    assert (unreadable(old, new) == []) == readable
