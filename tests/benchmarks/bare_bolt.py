"""A Bolt app that only acknowledges clicks: the baseline for ours."""

import json
import os
import re
import socket

from aiohttp import web
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient


async def acknowledge(ack):
    await ack()


if __name__ == "__main__":
    client = AsyncWebClient(os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"])
    # Its fastest setting: by default Bolt polls for the acknowledgement every 10 ms.
    app = AsyncApp(client=client, process_before_response=True)
    app.action(re.compile(".*"))(acknowledge)
    listener = socket.create_server(("127.0.0.1", 0))
    print(json.dumps({"url": f"http://127.0.0.1:{listener.getsockname()[1]}"}), flush=True)
    web.run_app(app.web_app(), sock=listener, print=None, access_log=None)
