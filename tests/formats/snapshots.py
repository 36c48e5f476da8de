"""Today's formats, and their snapshots in schemas/. Run it to renew the unreleased ones."""

import hashlib
import json
import pkgutil
import re
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from tests.formats import internals
from tests.formats.outlines import outline

FOLDER = Path(__file__).parent / "schemas"
RELEASED = {"store": 2, "shop": 1, "receipt": 1, "erpnext-script": 2}
"""The newest version of each format that has been released. Only a release changes this."""
HOW_TO_RAISE = {
    "store": "add the store's next migration, even one that does nothing",
    "shop": "add the shop's next migration",
    "receipt": 'raise "format" in the record that a target keeps',
    "erpnext-script": "raise VERSION in the script, and the version that the adapter sends",
}


@cache
def today():
    """Return each format's version and facts, as the code has them now."""
    blank = SimpleNamespace(json="{}", origin=SimpleNamespace(question=""))
    record = json.loads(internals.receipt_record(blank, ()))
    script = internals.erpnext_script()
    code = "\n".join(line for line in script.splitlines() if not line.lstrip().startswith("#"))
    return {
        "store": (
            _count(internals.store_migrations),
            _columns(internals.store_tables) | _outlines(internals.STORE_JSON),
        ),
        "shop": (
            _count(internals.shop_migrations),
            _columns(internals.shop_tables) | _outlines(internals.SHOP_JSON),
        ),
        "receipt": (
            record["format"],
            {f"record.{key}: present" for key in record} | _outlines(internals.RECEIPT_JSON),
        ),
        "erpnext-script": (
            int(re.search(r"^VERSION = (\d+)", script, re.MULTILINE)[1]),
            {f"sha256 without comments: {hashlib.sha256(code.encode()).hexdigest()}"},
        ),
    }


def _count(migrations):
    return len(list(pkgutil.iter_modules(migrations.__path__)))


def _columns(metadata):
    return {
        f"table {table.name}.{column.name}: {column.type}{' or null' if column.nullable else ''}"
        for table in metadata.tables.values()
        for column in table.columns
    }


def _outlines(kinds):
    return {fact for name, kind in kinds.items() for fact in outline(name, kind)}


def recorded(name, version):
    path = FOLDER / f"{name}-{version}.txt"
    return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


def complaint(name):
    """Say how a format differs from its snapshot and what to do, or return "" if it does not."""
    version, facts = today()[name]
    kept = recorded(name, version)
    if facts == kept:
        return ""
    changes = [*(f"- {fact}" for fact in kept - facts), *(f"+ {fact}" for fact in facts - kept)]
    cure = "Run `python -m tests.formats.snapshots`."
    if version <= RELEASED[name]:
        cure = f"It is released, so first {HOW_TO_RAISE[name]}. {cure}"
    shown = sorted(changes, key=lambda change: change[2:]) if kept else []
    return "\n".join([f"Format {name} {version} differs from its snapshot. {cure}", *shown])


def save(name):
    version, facts = today()[name]
    text = "".join(f"{fact}\n" for fact in sorted(facts))
    (FOLDER / f"{name}-{version}.txt").write_text(text, "utf-8")


if __name__ == "__main__":
    for name, (version, _) in today().items():
        if version > RELEASED[name]:
            save(name)
    sys.exit("\n".join(filter(None, map(complaint, RELEASED))) or 0)
