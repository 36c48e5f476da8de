"""A real Chromium, which fails the test if its page errs, alerts or asks for anything outside."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

expect.set_options(timeout=30_000)


@asynccontextmanager
async def browser_page(chromium, url, **options):
    faults = []

    def note_console(message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith((url, "data:")):
            faults.append(request.url)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(**options)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", note_console)
        page.on("request", note_request)
        await page.goto(url)
        yield page
        await browser.close()
    assert faults == []


async def become(page, name):
    await page.get_by_role("radio", name=name).check()


async def type_message(page, text):
    await page.get_by_role("textbox", name="Message").fill(text)
    await page.keyboard.press("Enter")
