"""A new chat platform is one folder and one entry in the composition root."""

import re

from okayed.bot.main.platforms import PLATFORMS

MAY_NAME_ONE = ("adapters/chat/", "bot/main/", "bot/cli/manifest.py")


def test_no_other_source_names_a_platform(pytestconfig):
    root = pytestconfig.rootpath
    words = [variable for entry in PLATFORMS.values() for variable in entry.variables]
    for name in PLATFORMS:
        # In lower case and on its own, "slack" is an ordinary word.
        words += [rf"\b{name.title()}\b", rf"""["'(|/]{name}["':|).]""", rf"\b{name}:[A-Z]"]
    sources = [
        path.relative_to(root).as_posix()
        for folder in ("adapters", "bot", "store")
        for path in (root / folder).rglob("*.py")
    ]
    naming = [p for p in sources if re.search("|".join(words), (root / p).read_text("utf-8"))]

    assert "bot/main/platforms.py" in naming
    assert [path for path in naming if not path.startswith(MAY_NAME_ONE)] == []
