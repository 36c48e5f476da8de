"""`okayed shop`: the embedded shop's accounts and documents."""

from pathlib import Path

import click

from okayed.bot.cli.options import configured, json_option, remember_config
from okayed.bot.cli.printing import print_csv, print_json, print_table, print_text

target_option = click.option("--target", help="Which shop, when the settings have several.")


@click.group()
@remember_config
def shop() -> None:
    """Look after the embedded shop."""


@shop.group()
@remember_config
def user() -> None:
    """The shop's own accounts."""


@user.command("set")
@click.argument("login")
@click.option(
    "--role", required=True, help="clerk, viewer, warehouse, buyer, accountant or manager."
)
@target_option
@configured
async def set_user(config: Path, login: str, role: str, target: str | None) -> None:
    """Add an account, or change its role."""
    from okayed.bot.main.shop import configured_shop, set_role

    async with configured_shop(config, target) as opened:
        await set_role(opened, login, role)
    print_text(f"{opened.name}:{login} has the role {role}.")


@user.command("remove")
@click.argument("login")
@target_option
@configured
async def remove_user(config: Path, login: str, target: str | None) -> None:
    """Remove an account. Its documents stay."""
    from okayed.bot.main.shop import configured_shop, remove_account

    async with configured_shop(config, target) as opened:
        await remove_account(opened, login)
    print_text(f"Removed {opened.name}:{login}.")


@user.command("list")
@json_option
@target_option
@configured
async def list_users(config: Path, as_json: bool, target: str | None) -> None:
    """Show every account and its role."""
    from okayed.bot.main.shop import configured_shop, list_accounts

    async with configured_shop(config, target) as opened:
        roles = await list_accounts(opened)
    if as_json:
        print_json([{"login": login, "role": role} for login, role in roles.items()])
    else:
        print_table(["Login", "Role"], roles.items())


@user.command()
@click.argument("login")
@target_option
@configured
async def code(config: Path, login: str, target: str | None) -> None:
    """Make a code with which one person links themselves to an account."""
    from okayed.bot.main.shop import CODE_HOURS, configured_shop, issue_code

    async with configured_shop(config, target) as opened:
        print_text(await issue_code(opened, login))
    advice = f"It works once, within {CODE_HOURS} hours. They type `link` in chat and enter it."
    click.echo(advice, err=True)


@shop.command()
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each order line.")
@target_option
@configured
async def orders(config: Path, as_json: bool, as_csv: bool, target: str | None) -> None:
    """List every purchase order."""
    from okayed.bot.main.shop import configured_shop, list_orders

    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    async with configured_shop(config, target) as opened:
        found = await list_orders(opened)
    head = ["number", "date", "supplier", "status", "created_by"]
    if as_json:
        print_json(found)
    elif as_csv:
        columns = [*head, "sku", "quantity", "unit_cost", "currency", "received"]
        lines = (order | line for order in found for line in order["lines"])
        print_csv(columns, ([line[column] for column in columns] for line in lines))
    elif found:
        total = f"Total ({opened.currency})"
        rows = ([order[column] for column in (*head, "total")] for order in found)
        titles = ["Number", "Date", "Supplier", "Status", "Created by", total]
        print_table(titles, rows, numeric=[total])
    else:
        print_text("The shop has no orders yet.")


@shop.command()
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each invoice.")
@target_option
@configured
async def invoices(config: Path, as_json: bool, as_csv: bool, target: str | None) -> None:
    """List every supplier invoice and credit note."""
    from okayed.bot.main.shop import configured_shop, list_invoices

    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    async with configured_shop(config, target) as opened:
        found = await list_invoices(opened)
    head = ["number", "supplier", "supplier_number", "status", "total", "orders", "date", "due_on"]
    flat = [bill | {"orders": " ".join(bill["orders"])} for bill in found]
    if as_json:
        print_json(found)
    elif as_csv:
        columns = [*head, "prepaid", "currency", "created_by"]
        print_csv(columns, ([bill[column] for column in columns] for bill in flat))
    elif found:
        total = f"Total ({opened.currency})"
        titles = ["Number", "Supplier", "Their number", "Status", total, "Orders", "Date", "Due"]
        print_table(titles, ([bill[column] for column in head] for bill in flat), numeric=[total])
    else:
        print_text("The shop has no invoices yet.")


@shop.command()
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each item and warehouse.")
@target_option
@configured
async def stock(config: Path, as_json: bool, as_csv: bool, target: str | None) -> None:
    """List what is on hand of every item, in each warehouse."""
    from okayed.bot.main.shop import configured_shop, list_stock

    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    async with configured_shop(config, target) as opened:
        found = await list_stock(opened)
    columns = ["sku", "name", "warehouse", "on_hand", "reserved", "unit"]
    rows = ([line[column] for column in columns] for line in found)
    if as_json:
        print_json(found)
    elif as_csv:
        print_csv(columns, rows)
    elif found:
        titles = ["SKU", "Name", "Warehouse", "On hand", "Reserved", "Unit"]
        print_table(titles, rows, numeric=["On hand", "Reserved"])
    else:
        print_text("The shop has no items yet.")


@shop.group()
@remember_config
def invoice() -> None:
    """The shop's supplier invoices."""


@invoice.command()
@click.argument("number")
@click.option("--undo", is_flag=True, help="Take the mark off again.")
@target_option
@configured
async def paid(config: Path, number: str, undo: bool, target: str | None) -> None:
    """Mark an invoice as paid, after which it can't be undone."""
    from okayed.bot.main.shop import configured_shop, mark_paid

    async with configured_shop(config, target) as opened:
        document = await mark_paid(opened, number, paid=not undo)
    print_text(f"{document.number} is marked as {'unpaid' if undo else 'paid'}.")


COMMANDS = [shop]
