"""Microsoft's Agents Playground, kept on loopback and driven in Chromium."""

import asyncio
import json
import os
import socket
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright
from yarl import URL

from tests.support.waiting import eventually

_NO_TELEMETRY = {
    "disableAppInsights": True,
    "disableStatsbeat": True,
    "enableAutoCollectHeartbeat": False,
    "enableAutoCollectPreAggregatedMetrics": False,
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@asynccontextmanager
async def running(*command, folder, env, log):
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=folder, env=os.environ | env, stdout=output, stderr=output
        )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


@asynccontextmanager
async def playground(package, *, bot_url, chromium, folder):
    """`package` is the folder of the installed npm package."""
    port, log = free_port(), folder / "playground.log"
    address = f"http://127.0.0.1:{port}"
    command = (
        *("node", "-r", Path(__file__).with_name("teams_loopback.cjs"), Path(package, "cli.js")),
        *("-e", f"{bot_url}/api/messages", "-c", "msteams", "-p", str(port)),
        *("--service-url", f"{address}/_connector", "--disable-telemetry"),
    )
    env = {
        "TEAMSAPPTESTER_BROWSER": "none",
        "APPLICATION_INSIGHTS_NO_STATSBEAT": "true",
        "APPLICATIONINSIGHTS_CONFIGURATION_CONTENT": json.dumps(_NO_TELEMETRY),
    }
    async with running(*command, folder=folder, env=env, log=log), async_playwright() as driver:
        await eventually(lambda: "Listening on" in log.read_text(), seconds=90)
        browser = await driver.chromium.launch(executable_path=chromium)
        page = await browser.new_page(viewport={"width": 1400, "height": 1600})
        page.set_default_timeout(30_000)
        await page.route(lambda url: URL(url).host != "127.0.0.1", lambda route: route.abort())
        await page.goto(address)
        await page.get_by_text("Connected.").first.wait_for()
        try:
            yield Playground(page, folder)
        finally:
            await page.screenshot(path=folder / "page.png")
            await browser.close()


class Playground:
    def __init__(self, page, folder):
        self.page = page
        self._folder = folder

    async def open(self, conversation):
        await self.page.get_by_role("treeitem", name=conversation).last.click()

    async def message(self, text):
        await self.page.get_by_role("textbox").last.click()
        await self.page.keyboard.type(text)
        await self.page.get_by_role("button", name="Send Message").click()

    async def mention(self, text):
        await self.page.get_by_role("textbox").first.click()
        await self.page.keyboard.type("@")
        options = self.page.locator("[role=option],[role=menuitem]")
        await options.filter(has_text="Test Bot").first.click()
        await self.page.keyboard.type(f" {text}")
        await self.page.get_by_role("button", name="Post", exact=True).click()

    async def card(self, holding):
        """The latest card with this text, once there is one."""
        cards = self.page.locator(".ac-adaptiveCard:not(.ac-adaptiveCard *)")
        card = cards.filter(has_text=holding).last
        await card.wait_for()
        return card

    async def type_into(self, card, label, text):
        field = card.get_by_role("textbox", name=label)
        await field.select_text()
        await field.press_sequentially(text, delay=50)
        await field.press("Tab")

    async def photograph(self, card, name):
        """Save it as wide as it would be on a phone, for a person to look at."""
        await card.evaluate("card => card.style.width = '340px'")
        await card.screenshot(path=self._folder / f"{name}.png")
