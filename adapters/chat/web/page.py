"""Serving the page, and what it needs in order to build itself. Nothing here changes anything."""

from pathlib import Path

from aiohttp import web
from pydantic_core import to_json

from okayed.adapters.chat.web.guard import HEADERS, guarded
from okayed.adapters.chat.web.workspace import Workspace

_STATIC = Path(__file__).with_name("static")
# Stated here because Windows lets other programs change what mimetypes says of .js.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def encode(value: object) -> bytes:
    """The JSON that the page reads: dataclasses field for field, bytes in URL-safe base64."""
    return to_json(value, bytes_mode="base64", inf_nan_mode="null")


def page_routes(workspace: Workspace) -> list[web.RouteDef]:
    async def describe(_: web.Request) -> web.Response:
        return web.Response(
            body=encode(workspace), content_type="application/json", headers=HEADERS
        )

    return [
        _file_route("/", _STATIC / "index.html"),
        *(
            _file_route(f"/demo/{path.name}", path)
            for path in _STATIC.iterdir()
            if path.suffix in _MEDIA_TYPES
        ),
        web.get("/demo/workspace", guarded(describe)),
    ]


def _file_route(address: str, path: Path) -> web.RouteDef:
    async def send(_: web.Request) -> web.FileResponse:
        media_type = f"{_MEDIA_TYPES[path.suffix]}; charset=utf-8"
        return web.FileResponse(path, headers={**HEADERS, "Content-Type": media_type})

    return web.get(address, guarded(send))
