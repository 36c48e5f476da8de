"""What has been said in the browser chat, and who may see each post. Kept in memory only."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from okayed.bot.domain.cards import Card
from okayed.bot.domain.clock import utc_now
from okayed.bot.ports.chat import OutgoingFile


@dataclass(frozen=True, slots=True, kw_only=True)
class Post:
    card: Card
    kind: Literal["message", "whisper", "home"] = "message"
    channel: str = ""
    """Empty for the viewer's direct chat."""
    viewer: str = ""
    """The only person who may see it. Empty for everyone."""
    thread: str = ""
    author: str = ""
    """Empty for the bot."""
    files: tuple[str, ...] = ()
    """The names of the files that a person sent."""
    download: OutgoingFile | None = None
    """A file from the bot."""
    at: datetime = field(default_factory=utc_now)
    id: str = ""
    revision: int = 0


class ChatHistory:
    def __init__(self) -> None:
        self.revision = 0
        self._posts: dict[str, Post] = {}
        self._changed = asyncio.Event()

    def get(self, post_id: str) -> Post | None:
        return self._posts.get(post_id)

    def put(self, post: Post) -> Post:
        """Add a post, or replace the one with its id."""
        self.revision += 1
        post = replace(post, id=post.id or str(self.revision), revision=self.revision)
        self._posts[post.id] = post
        self._changed.set()
        self._changed = asyncio.Event()
        return post

    def seen_by(self, person: str, *, after: int = 0) -> list[Post]:
        """Oldest first. This is the one way that posts leave for a page."""
        return [
            post
            for post in self._posts.values()
            if post.revision > after and post.viewer in ("", person)
        ]

    async def follow(self, person: str) -> AsyncIterator[list[Post]]:
        """All that a person may see now, and then each change to it."""
        sent, changed = self.revision, self._changed
        yield self.seen_by(person)
        while True:
            await changed.wait()
            posts = self.seen_by(person, after=sent)
            sent, changed = self.revision, self._changed
            if posts:
                yield posts
