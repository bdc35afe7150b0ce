"""Serves pages from a thread of its own, so that no client can delay the video. Every request needs its token."""

import asyncio
import contextlib
import errno
import logging
import secrets
import socket
import ssl
import threading
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from fifthcard.core.errors import MediaError

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # What a stray client gets wrong is no news for a performer.
_log.propagate = False
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'",
}


def page(*names: str) -> web.Response:
    """The HTML files of these names beside this one, one after another."""
    text = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)
    return web.Response(text=text, content_type="text/html", headers=HEADERS)


def listen(host: str, port: int | None, usual_port: int) -> socket.socket:
    """On the port asked for. Failing a wish, on the usual port or else on any that is free."""
    try:
        return socket.create_server((host, usual_port if port is None else port))
    except OSError as error:
        if port is None and usual_port and error.errno == errno.EADDRINUSE:
            return listen(host, None, 0)
        cause = error.strerror.split(" (")[0] if error.strerror else error
        raise MediaError(f"cannot serve on {host}, port {usual_port if port is None else port}: {cause}") from None


class Server:
    """Serves from the moment it is made.

    Args:
        token: What opens the routes.
        most_bytes: The size limit of a request's body.
    """

    def __init__(
        self,
        listener: socket.socket,
        routes: Sequence[web.RouteDef],
        token: str,
        tls: ssl.SSLContext | None = None,
        most_bytes: int = 1024,
    ) -> None:
        self._token = token
        self._origin = "{}://{}:{}".format("https" if tls else "http", *listener.getsockname())
        app = web.Application(middlewares=[self._guard], client_max_size=most_bytes + 1)
        app.add_routes(routes)
        self._runner = web.AppRunner(
            app, access_log=None, logger=_log, auto_decompress=False, shutdown_timeout=0.1, handler_cancellation=True
        )
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(listener, tls), self.loop).result()

    def url(self, path: str = "/") -> str:
        return f"{self._origin}{path}?token={self._token}"

    async def _start(self, listener: socket.socket, tls: ssl.SSLContext | None) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener, ssl_context=tls).start()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not secrets.compare_digest(request.query.get("token", "").encode(errors="replace"), self._token.encode()):
            refusal = page("refused.html")
            refusal.set_status(403)
            return refusal
        return await handler(request)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()


class Change:
    """Lets a server's handlers wait for news. Use it in the server's thread only."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def announce(self) -> None:
        self._event.set()
        self._event = asyncio.Event()

    async def wait(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._event.wait(), seconds)
