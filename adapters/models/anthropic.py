"""The model port, over any server that speaks Anthropic's Messages API."""

import asyncio
import base64
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from okayed.adapters.models.messages import Response, message_param, tool_params
from okayed.bot.domain.errors import OkayedError, describe
from okayed.bot.domain.turns import Usage
from okayed.bot.ports.model import Extraction, Failure, Message, Model, Reply, Shape, Tool

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

log = logging.getLogger(__name__)

DEFAULT_MODEL = "claude-sonnet-5-6"
_DEFAULT_URL = "https://api.anthropic.com"
_OUTPUT_TOKENS = 16_000
"""Thinking counts against it. It holds an order of several hundred lines."""
_CACHED = {"type": "ephemeral"}

_SLOW = "The model took too long to answer. Try again in a minute."
_UNREACHABLE = "I couldn't reach the model. Try again in a minute."
_GARBLED = "The model's reply made no sense to me. Try again."
_BUSY = "The model is busy or down. Try again in a minute."
_TOO_MUCH = "That was too much for the model to take in. Try a smaller part of it."
_BAD_KEY = "The model refused okayed's key. Ask whoever runs okayed to check ANTHROPIC_API_KEY."
_REJECTED = "The model's provider rejected the request. Ask whoever runs okayed to see its log."
_NOT_FOUND = (
    "The model was not found. Ask whoever runs okayed to check OKAYED_MODEL and ANTHROPIC_BASE_URL."
)
_BY_STATUS = {
    401: _BAD_KEY,
    402: "The model's account needs payment. Tell whoever runs okayed.",
    403: _BAD_KEY,
    404: _NOT_FOUND,
    408: _SLOW,
    413: _TOO_MUCH,
    429: "The model is getting too many requests. Try again in a minute.",
}
_USABLE_STOPS = ("end_turn", "stop_sequence", "tool_use", "pause_turn")
_BY_STOP = {
    "max_tokens": "The model's reply was too long and was cut off. Try a smaller part of it.",
    "model_context_window_exceeded": _TOO_MUCH,
    "refusal": "The model declined to help with that. Try putting it another way.",
}


class _Variables(BaseModel):
    model_config = ConfigDict(alias_generator=str.upper)

    okayed_model: str = DEFAULT_MODEL
    anthropic_base_url: str = _DEFAULT_URL
    okayed_model_seconds: float = Field(default=120, gt=0, le=3600)
    """Retries included, since the SDK obeys any retry-after. Time to write out a long invoice."""


@asynccontextmanager
async def open_model(environ: Mapping[str, str]) -> AsyncIterator[Model]:
    """Needs ANTHROPIC_API_KEY. Nothing is imported or contacted before the first call."""
    try:
        variables = _Variables.model_validate({k: v for k, v in environ.items() if v})
    except ValidationError as error:
        raise OkayedError(f"In the environment, {describe(error)}") from None
    model = _Claude(environ["ANTHROPIC_API_KEY"].strip(), variables)
    try:
        yield model
    finally:
        await model.close()


class _Claude:
    def __init__(self, key: str, variables: _Variables) -> None:
        self.name = variables.okayed_model
        self.seconds = variables.okayed_model_seconds
        self._key = key
        self._url = variables.anthropic_base_url
        self._client: AsyncAnthropic | Failure | None = None
        self._loading = asyncio.Lock()

    async def reply(
        self, system: str, tools: Sequence[Tool], messages: Sequence[Message]
    ) -> Reply | Failure:
        # Two cache marks: the prefix serves everyone with these rights; the tail, this turn.
        return await self._send(
            system=[{"type": "text", "text": system, "cache_control": _CACHED}],
            tools=tool_params(tools),
            messages=[message_param(message) for message in messages],
            cache_control=_CACHED,
            output_config={"effort": "low"},
        )

    async def extract(
        self, instructions: str, pictures: Sequence[bytes], schema: type[Shape]
    ) -> Extraction[Shape] | Failure:
        if isinstance(client := await self._loaded(), Failure):
            return client
        from anthropic import transform_schema

        content = [*map(_image_param, pictures), {"type": "text", "text": instructions}]
        reply = await self._send(
            messages=[{"role": "user", "content": content}],
            output_config={"format": {"type": "json_schema", "schema": transform_schema(schema)}},
        )
        if isinstance(reply, Failure):
            return reply
        try:
            return Extraction(schema.model_validate_json(reply.text), reply.usage)
        except ValidationError:
            return Failure(_GARBLED, reply.usage)

    async def close(self) -> None:
        if self._client and not isinstance(self._client, Failure):
            await self._client.close()

    async def _loaded(self) -> "AsyncAnthropic | Failure":
        async with self._loading:
            if self._client is None:
                self._client = await asyncio.to_thread(self._load)
        return self._client

    def _load(self) -> "AsyncAnthropic | Failure":
        """Takes about a second, nearly all of it in imports."""
        import anyio
        from anthropic import AsyncAnthropic
        from httpx2 import InvalidURL

        if not (self._key.isascii() and self._key.isprintable()):
            return _failure(_BAD_KEY, "the key cannot be sent in a header", Usage())
        try:
            # No tracing: a variable in the environment could make it export business rows.
            client = AsyncAnthropic(
                api_key=self._key, base_url=self._url, timeout=self.seconds, open_telemetry=False
            )
        except InvalidURL:
            return _failure(_NOT_FOUND, "the address is not a URL", Usage())
        # The SDK and its transport would otherwise import these on the loop, at first use.
        _ = client.messages.with_raw_response, anyio.get_available_backends()
        return client

    async def _send(self, **request: Any) -> Reply | Failure:
        if isinstance(client := await self._loaded(), Failure):
            return client
        from anthropic import APIConnectionError, APIStatusError, APITimeoutError

        try:
            async with asyncio.timeout(self.seconds):
                # Raw, because the SDK builds its own objects from any body without checking it.
                raw = await client.messages.with_raw_response.create(
                    model=self.name, max_tokens=_OUTPUT_TOKENS, **request
                )
            return _understood(Response.model_validate_json(raw.http_response.content))
        except (TimeoutError, APITimeoutError):
            return _failure(_SLOW, "timeout")
        except APIConnectionError:
            return _failure(_UNREACHABLE, "no connection")
        except APIStatusError as error:
            status = error.status_code
            text = _BY_STATUS.get(status, _BUSY if status >= 500 else _REJECTED)
            # The provider's own message may quote the request, so it stays out of the log.
            return _failure(text, f"HTTP {status}, request {error.request_id}")
        except ValidationError:
            return _failure(_GARBLED, "malformed body")


def _understood(response: Response) -> Reply | Failure:
    reply = response.reply()
    if response.stop_reason not in _USABLE_STOPS:
        text = _BY_STOP.get(response.stop_reason, _GARBLED)
        return _failure(text, f"stop reason {response.stop_reason!r:.40}", reply.usage)
    if len({call.id for call in reply.calls}) < len(reply.calls):
        return _failure(_GARBLED, "repeated call id", reply.usage)
    if not (reply.text or reply.calls or (reply.paused and reply.verbatim)):
        return _failure("The model's reply was empty. Try again.", "empty reply", reply.usage)
    return reply


def _failure(text: str, cause: str, usage: Usage | None = None) -> Failure:
    log.warning("model call failed: %s", cause)
    return Failure(text, usage or Usage(calls=1))


def _image_param(jpeg: bytes) -> dict[str, Any]:
    data = base64.b64encode(jpeg).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": data}}
