"""Importing and listing stock on the command line, and the audit trail that it leaves."""

import json

from click.testing import CliRunner

from okayed.bot.cli import okayed
from tests.support.importing import SETTINGS


def test_imports_lower_the_listed_stock_and_are_audited_with_their_value(tmp_path):
    def run(*words):
        done = CliRunner().invoke(okayed(), ["--config", str(config), *words])
        assert done.exit_code == 0, done.output
        return done.stdout

    def load(kind, text, *options):
        (file := tmp_path / f"{kind}.csv").write_text(text)
        return run("shop", "import", kind, str(file), *options)

    (config := tmp_path / "okayed.toml").write_text(SETTINGS)
    load("items", "sku,name,on_hand\nMUG,Mug,900\n", "--as-of", "2026-03-01")
    load("prices", "supplier,sku,unit_cost\nPottery,MUG,2.50\n")
    for channel in ("till", "web"):
        load("sales", "date,sku,quantity\n2026-03-02,MUG,400\n", "--channel", channel)

    mug = {"sku": "MUG", "name": "Mug", "warehouse": "", "on_hand": 100, "reserved": 0, "unit": ""}
    assert json.loads(run("shop", "stock", "--json")) == [mug]
    assert run("shop", "stock", "--csv").splitlines()[1] == "MUG,Mug,,100,0,"
    assert "£25.00 less" in load("items", "sku,name,on_hand\nMUG,Mug,90\n")

    events = json.loads(run("audit", "export", "--events"))
    imports = [event["data"] for event in events if event["kind"] == "imported"]
    assert [data["number"] for data in imports] == [f"IM-000{n}" for n in range(1, 6)]
    assert imports[-1]["difference"]["value"] == "-25.00"
    run("audit", "verify")
