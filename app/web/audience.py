"""Serves the audience's picture on loopback, for OBS's browser source or any browser."""

import math
import time

from aiohttp import web

from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.pictures import jpeg
from fifthcard.web.credentials import token_for
from fifthcard.web.server import HEADERS, Change, Server, listen, page

_PORT = 8766
_QUALITY = 88
_LONGEST_WAIT, _GONE_AFTER = 1.0, 3.0  # Seconds: of a request for the next frame, and without any request.


class AudiencePage:
    """The page asks for one frame after another, so that a slow viewer skips frames and never lags."""

    def __init__(self, port: int | None = None) -> None:
        self._pixels: Image | None = None
        self._encoded: bytes | None = None
        self._number, self._asked_at, self._change = 0, -math.inf, Change()
        routes = [web.get("/", self._page), web.get("/frame", self._frame)]
        self._server = Server(listen("127.0.0.1", port, _PORT), routes, token_for("audience"))
        self.url = self._server.url()

    @property
    def watched(self) -> bool:
        return time.monotonic() - self._asked_at < _GONE_AFTER

    def show(self, pixels: Image) -> None:
        """Take BGR pixels that will not be drawn on again."""
        self._server.loop.call_soon_threadsafe(self._take, pixels)

    def _take(self, pixels: Image) -> None:
        self._pixels, self._encoded, self._number = pixels, None, self._number + 1
        self._change.announce()

    async def _page(self, _: web.Request) -> web.Response:
        return page("audience.html")

    async def _frame(self, request: web.Request) -> web.Response:
        """The latest frame as a JPEG, once it is not the one numbered ``after``."""
        self._asked_at = time.monotonic()
        if self._pixels is None or request.query.get("after") == str(self._number):
            await self._change.wait(_LONGEST_WAIT)
        if self._pixels is None:
            return web.Response(status=204, headers=HEADERS)
        self._encoded = self._encoded or jpeg(self._pixels, _QUALITY)
        return web.Response(
            body=self._encoded, content_type="image/jpeg", headers=HEADERS | {"Frame": str(self._number)}
        )

    def close(self) -> None:
        self._server.close()
