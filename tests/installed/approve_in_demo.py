"""Run an installed okayed's demo, and approve an order in it. Pass the path of the command."""

import asyncio
import json
import re
import subprocess
import sys
import uuid

import aiohttp


async def approve_one(url):
    async with aiohttp.ClientSession(url, headers={"Origin": url}, raise_for_status=True) as http:
        assert "okayed" in await (await http.get("/")).text()
        async with http.ws_connect("/demo/live?person=buyer") as live:

            async def wait_for(pattern):
                async for frame in live:
                    if match := re.search(pattern, frame.data):
                        return match
                raise SystemExit(f"The demo never showed {pattern}")

            ref = (await wait_for(r'"action":"approve","label":"[^"]*","ref":"([^"]+)"'))[1]
            for person in ("buyer", "manager"):
                click = {"key": str(uuid.uuid4()), "person": person, "channel": "purchasing"}
                await http.post("/demo/clicks", json={**click, "action": "approve", "ref": ref})
            await wait_for("PO-0001")


def main(okayed):
    command = [okayed, "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url, config = (demo.stdout.readline().split()[-1] for _ in range(2))
            asyncio.run(asyncio.wait_for(approve_one(url), 60))
            orders = subprocess.check_output(
                [okayed, "shop", "orders", "--json", "--config", config]
            )
            assert [order["status"] for order in json.loads(orders)] == ["draft"]
            subprocess.run([okayed, "audit", "verify", "--config", config], check=True)
        finally:
            demo.terminate()
    assert demo.returncode == 0


if __name__ == "__main__":
    main(sys.argv[1])
