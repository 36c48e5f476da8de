"""The approvals core does not speak of buying, so that it reads the same for any other use."""

import re
from importlib import resources

CORE = {
    "okayed.bot": "domain cards ports database gate agent flows settings.py",
    "okayed.adapters.targets": "python mcp",
    "okayed.store": ".",
}
BUYING_WORD = re.compile(r"sku|supplier|stock", re.IGNORECASE)
# Any target may have an argument of this name, and stored proposals keep it.
STORED_NAMES = {("fields.py", 'ACRONYMS = {"sku": "SKU"}')}


def core_files():
    for package, parts in CORE.items():
        root = resources.files(package)
        for path in (root / part for part in parts.split()):
            for file in path.rglob("*.py") if path.is_dir() else [path]:
                if file.relative_to(root).parts[0] not in ("buying", "migrations"):
                    yield file


def test_the_core_has_no_word_of_buying_but_its_stored_names():
    found = {
        (file.name, line.strip())
        for file in core_files()
        for line in file.read_text("utf-8").splitlines()
        if BUYING_WORD.search(line)
    }

    assert found == STORED_NAMES
