"""Takes the frames that a browser's camera posts."""

import asyncio
import math
import time

from aiohttp import web

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.feed import Feed
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.pictures import from_jpeg, jpeg_size
from fifthcard.web.server import HEADERS

MAX_BYTES, MAX_SIDE = 4_000_000, 4096
_FRAME = 0.025  # Seconds for which the reply is held back from a page that cannot pace itself.
_HOLDS_FOR = 1.5  # Seconds after its last frame for which a page keeps other cameras out.


class Camera:
    """A source that one page at a time feeds. Each frame is a JPEG, with ``page`` and ``captured`` in the query."""

    def __init__(self) -> None:
        self.feed = Feed("the browser's camera")
        self._page, self._heard_at = "", -math.inf

    async def receive(self, request: web.Request) -> web.Response:
        page, size = request.query.get("page", ""), request.content_length
        if page != self._page and time.monotonic() - self._heard_at < _HOLDS_FOR:
            raise web.HTTPConflict
        if size is None:
            raise web.HTTPLengthRequired
        if size > MAX_BYTES:
            raise web.HTTPRequestEntityTooLarge(MAX_BYTES, size)
        self.feed.put(_frame(await request.read(), request.query.get("captured", "")))
        self._page, self._heard_at = page, time.monotonic()
        if "paced" in request.query:
            await asyncio.sleep(_FRAME)
        return web.Response(status=204, headers=HEADERS)


def _frame(data: bytes, captured: str) -> Frame:
    """``captured`` is in milliseconds."""
    try:
        if (side := max(jpeg_size(data))) > MAX_SIDE:
            raise web.HTTPRequestEntityTooLarge(MAX_SIDE, side, text=f"the limit is {MAX_SIDE} pixels on a side")
        frame = Frame.of(from_jpeg(data))
        frame.captured = float(captured) / 1000 if captured else None
    except (MediaError, ValueError) as error:
        raise web.HTTPBadRequest(text=str(error)) from None
    return frame
