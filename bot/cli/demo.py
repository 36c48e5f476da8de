"""`okayed demo`: try okayed in a browser, with a sample shop."""

import click

from okayed.bot.cli.printing import print_text


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8400, or any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def demo(port: int | None, no_browser: bool) -> None:
    """Try okayed in a browser, with a sample shop. It needs no settings, account or key."""
    import asyncio
    import os
    import threading
    import webbrowser

    from okayed.bot.main.demo import Demo, run_demo

    def announce(running: Demo) -> None:
        print_text(f"The okayed demo is running at {running.url}")
        print_text(f"Other commands reach it with --config {running.config}")
        print_text("Press Ctrl-C to stop it and delete its data.")
        if not no_browser:
            # Opening can last as long as the browser does.
            threading.Thread(target=webbrowser.open, args=[running.url], daemon=True).start()

    asyncio.run(run_demo(port, os.environ, announce))


COMMANDS = [demo]
