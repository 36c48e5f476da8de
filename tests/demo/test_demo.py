"""`okayed demo`, run as a command and used in a real Chromium."""

import asyncio
import json
import os
import re
import signal
import socket
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from playwright.async_api import expect

from okayed.bot.main.demo import DEFAULT_PORT
from tests.support.browser import become, browser_page, type_message
from tests.support.model import model_double

OKAYED = Path(sys.executable).with_name("okayed")
MARKUP = "<img src=x onerror=alert(1)> <b>Figs</b>"


async def start(*arguments, **options):
    return await asyncio.create_subprocess_exec(
        OKAYED, *arguments, stdout=PIPE, stderr=PIPE, **options
    )


@dataclass
class RunningDemo:
    url: str
    config: Path

    async def run(self, *arguments):
        process = await start("--config", self.config, *arguments)
        output, errors = await process.communicate()
        assert process.returncode == 0, errors
        return output

    async def orders(self):
        return json.loads(await self.run("shop", "orders", "--json"))


@asynccontextmanager
async def running_demo(*arguments, stop=signal.SIGTERM, **options):
    """It must stop cleanly, with nothing said on standard error and nothing left on disk."""
    process = await start("demo", "--no-browser", *arguments, **options)
    try:
        banner = (await process.stdout.readline() + await process.stdout.readline()).decode()
        assert banner, await process.stderr.read()
        url, config = re.search(r"(http://\S+).*--config (.+)\n", banner, re.DOTALL).groups()
        demo = RunningDemo(url, Path(config))
        yield demo
    finally:
        if process.returncode is None:
            process.send_signal(stop)
        _, errors = await process.communicate()
    assert (process.returncode, errors) == (0, b"")
    assert not demo.config.parent.exists()


def row(page, words):
    return page.get_by_role("log").locator("section").filter(has_text=words).first


async def approve(page, section):
    await section.get_by_role("button", name=re.compile("^Approve(?! all)")).click()
    await page.get_by_role("alertdialog").locator("button.primary").click()


async def test_from_the_waiting_digest_to_approved_orders(chromium, tmp_path):
    async with running_demo("--port", "0") as demo, browser_page(chromium, demo.url) as page:
        milk, coffee = row(page, "from Northfield Dairy"), row(page, "from Harbour Roasters")
        await expect(page.get_by_role("log").locator("h3")).to_have_count(3)
        await expect(page.get_by_text("restart with ANTHROPIC_API_KEY")).to_be_visible()

        await become(page, "Clerk")
        await approve(page, milk)
        await expect(page.locator("#notice")).to_contain_text("can't")
        assert await demo.orders() == []

        await become(page, "Buyer")
        await approve(page, milk)
        await expect(milk).to_contain_text("PO-0001")
        await expect(milk.get_by_role("button", name="Approve")).to_have_count(0)
        await approve(page, coffee)
        await expect(coffee).to_contain_text("Signed by buyer")
        await become(page, "Manager")
        await approve(page, coffee)
        await expect(coffee).to_contain_text("PO-0002")

        await type_message(page, "sweep")
        await expect(row(page, "from Paper & Twine")).to_contain_text("PO-0003")
        assert sorted(
            (o["supplier"], o["status"], o["created_by"]) for o in await demo.orders()
        ) == [
            ("Harbour Roasters", "draft", "manager"),
            ("Northfield Dairy", "draft", "buyer"),
            ("Paper & Twine", "draft", "manager"),
        ]

        items = tmp_path / "items.csv"
        items.write_text(f"sku,name,on_hand\nFIG-1,{MARKUP},3\n")
        await demo.run("shop", "import", "items", items)
        await type_message(page, "stock FIG-1")
        await expect(page.get_by_role("log")).to_contain_text(MARKUP)
        await expect(page.locator("b, [onerror]")).to_have_count(0)


async def test_a_suggested_report_answers_with_no_key(chromium):
    async with running_demo("--port", "0") as demo, browser_page(chromium, demo.url) as page:
        await page.get_by_role("button", name="report stock-value").click()

        answer = page.get_by_role("log")
        await expect(answer).to_contain_text("In all: value £")
        await expect(answer.get_by_role("columnheader", name="Unit cost").last).to_be_visible()
        await expect(answer).to_contain_text("Cost is the last price paid")


async def test_the_sql_office_is_tried_with_new(chromium):
    async with running_demo("--port", "0") as demo, browser_page(chromium, demo.url) as page:
        await become(page, "Manager")
        await type_message(page, "new")
        await page.get_by_role("button", name="Convert lead").click()
        await page.get_by_role("dialog").get_by_label("Lead").fill("Harbour")
        await page.get_by_role("dialog").locator("button.primary").click()

        await approve(page, row(page, "Status of Harbour Architects: open → won"))

        await expect(page.get_by_role("log")).to_contain_text("Change OFFICE-1 (row 2 of clients)")
        await type_message(page, "sweep open-leads")
        await expect(row(page, "Call Millbrook Library")).to_contain_text("is still an open lead")
        await type_message(page, "sweep new-clients")
        await expect(page.get_by_role("log")).to_contain_text("2 new rows since the last check")
        await demo.run("audit", "verify")


async def test_it_takes_only_the_model_from_a_real_installation_and_finds_a_free_port(tmp_path):
    (tmp_path / "okayed.toml").write_text("not even TOML")
    real = {
        "DATABASE_URL": f"sqlite:///{tmp_path / 'real.db'}",
        "DYNO": "web.1",
        "HOST": "no-such-host",
        "PORT": "no-such-port",
        "MICROSOFT_APP_ID": "an-app-with-no-password",
        "SLACK_BOT_TOKEN": "a-token-with-no-transport",
    }
    said = {"key": "key-0001", "person": "buyer", "text": "What sells best?"}
    async with model_double() as model, aiohttp.ClientSession() as http:
        model.say("Crisps do.")
        environ = os.environ | real | model.env
        with taken(DEFAULT_PORT):
            async with running_demo(stop=signal.SIGINT, cwd=tmp_path, env=environ) as demo:
                workspace = await (await http.get(f"{demo.url}/demo/workspace")).json()
                live = await http.ws_connect(f"{demo.url}/demo/live?person=buyer", origin=demo.url)
                form, headers = {"message": json.dumps(said)}, {"Origin": demo.url}
                await http.post(f"{demo.url}/demo/messages", data=form, headers=headers)
                while "Crisps do." not in await live.receive_str():
                    pass
        await live.close()  # Only now: an open page must not hold up Ctrl-C.

    assert demo.url.startswith("http://127.0.0.1:")
    assert not demo.url.endswith(f":{DEFAULT_PORT}")
    assert "ask in your own words:" in workspace["note"]
    assert not (tmp_path / "real.db").exists()


def taken(port):
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        return nullcontext()


async def test_a_port_in_use_is_explained():
    with taken(0) as other:
        port = other.getsockname()[1]
        process = await start("demo", "--no-browser", "--port", str(port))
        output, errors = await process.communicate()

    assert (process.returncode, output) == (1, b"")
    assert errors.decode().startswith(f"Error: Port {port} is already in use. Pass another --port")
