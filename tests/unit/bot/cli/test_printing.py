"""A card's parts on the command line."""

from okayed.bot.cli.printing import print_parts
from okayed.bot.domain.cards import Action, Button, Buttons, Grid, Link, Quote


def test_tables_quotes_and_links_are_printed_and_buttons_are_not(capsys):
    print_parts(
        [
            Grid(("Item", "Billed"), (("[b]Milk", "20"),)),
            Quote("Dear Oakfield,"),
            Link("Open PO-7", "https://erp.example/PO-7"),
            Buttons((Button(Action.APPROVE, "Approve", "p1"),)),
        ]
    )

    header, _rule, row, *rest = capsys.readouterr().out.splitlines()
    assert (header.split(), row.split()) == (["Item", "Billed"], ["[b]Milk", "20"])
    assert rest == ["Dear Oakfield,", "Open PO-7: https://erp.example/PO-7"]
