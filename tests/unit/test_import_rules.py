"""The project's own checks refuse a flow that goes round the gate, or that knows of buying."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FLOW = """\
from okayed.bot.buying.model import records
from okayed.bot.gate.execute import execute
from okayed.bot.ports import write
from okayed.store import case_changes


def writer_of(bot):
    return bot.gate._writers["shop"]
"""


@pytest.fixture
def project(tmp_path):
    """A copy of the source, with one more flow."""
    project = tmp_path / "okayed"
    for folder in ("adapters", "bot", "store"):
        shutil.copytree(ROOT / folder, project / folder, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", project)
    (project / "bot/flows/shortcut.py").write_text(FLOW, "utf-8")
    return project


def complaints(project, program, *arguments):
    done = subprocess.run(
        [Path(sys.executable).with_name(program), *arguments, "--no-cache"],
        cwd=project,
        env=os.environ | {"PYTHONPATH": str(project.parent), "COLUMNS": "200"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stdout


def test_a_flow_cannot_import_execute_a_writer_a_move_of_a_case_or_buying(project):
    report = complaints(project, "lint-imports")

    for module in ("bot.gate.execute", "bot.ports.write", "store.case_changes", "bot.buying"):
        assert f"okayed.bot.flows.shortcut -> okayed.{module}" in report


def test_a_flow_cannot_take_the_writers_from_the_gate(project):
    assert "SLF001" in complaints(project, "ruff", "check", "bot/flows/shortcut.py")
