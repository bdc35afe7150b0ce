"""Serves the magician's secret page. It runs in its own thread, so that no client can delay the video."""

import asyncio
import contextlib
import ipaddress
import json
import secrets
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

import ifaddr
import segno
from aiohttp import web
from aiohttp.typedefs import Handler

from fifthcard.core.errors import CardError, MediaError
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event

_PORT = 8765
_HEARTBEAT = 0.7
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'",
}


def lan_address() -> str:
    """This computer's private address, preferring the range of home routers to those of VPNs and containers."""
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    for network in map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")):
        for address in addresses:
            if ipaddress.ip_address(address) in network:
                return address
    raise MediaError("this computer is on no local network: join the phone's Wi-Fi or hotspot")


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, _PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise MediaError(f"cannot serve the peek page on port {port}: {error.strerror}") from None


def _state(board: Board) -> bytes:
    state = {
        "slots": [card and str(card) for card in board.slots],
        "hidden": board.hidden and str(board.hidden),
        "name": board.hidden and board.hidden.name,
        "held": board.held,
        "likely": board.likely and str(board.likely),
        "over": board.over,
        "past": board.past and not board.held,
        "lost": board.lost,
        "verdict": board.verdict and board.verdict.event,
        "notes": [str(note) for note in (board.verdict, board.message, board.hint) if note],
    }
    return f"data: {json.dumps(state)}\n\n".encode()


class PeekServer:
    """Listens from the moment it is made, on loopback or, with ``lan``, on the local network."""

    def __init__(self, send: Callable[[Command], None], lan: bool = False, port: int | None = None) -> None:
        self._send, self._token = send, secrets.token_urlsafe(16)
        self._board, self._changed = Board(), asyncio.Event()
        listener = _listen(lan_address() if lan else "127.0.0.1", port)
        self.url = "http://{}:{}/?token={}".format(*listener.getsockname(), self._token)
        app = web.Application(middlewares=[self._guard])
        app.add_routes(
            [web.get("/", self._page), web.get("/events", self._events), web.post("/{command}", self._command)]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._start(listener))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    async def _start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    def print_code(self, terminal: TextIO) -> None:
        """Print the address as a QR code."""
        segno.make(self.url, error="l").terminal(terminal, border=2, compact="utf" in (terminal.encoding or "").lower())

    def publish(self, event: Event) -> None:
        self._loop.call_soon_threadsafe(self._apply, event)

    def _apply(self, event: Event) -> None:
        self._board = self._board.after(event)
        self._changed.set()
        self._changed = asyncio.Event()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not secrets.compare_digest(request.query.get("token", "").encode(errors="replace"), self._token.encode()):
            return web.Response(status=403)
        return await handler(request)

    async def _page(self, _: web.Request) -> web.Response:
        page = Path(__file__).with_name("peek.html").read_text("utf-8")
        return web.Response(text=page, content_type="text/html", headers=_HEADERS)

    async def _events(self, request: web.Request) -> web.StreamResponse:
        """The whole board at every change and heartbeat. A slow client skips to the latest; nothing queues up."""
        response = web.StreamResponse(headers={**_HEADERS, "Content-Type": "text/event-stream"})
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            while True:
                changed = self._changed
                await response.write(_state(self._board))
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _HEARTBEAT)
        return response

    async def _command(self, request: web.Request) -> web.Response:
        try:
            self._send(Command.parse(request.match_info["command"].replace("-", " ")))
        except CardError:
            raise web.HTTPNotFound from None
        return web.Response(status=204)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
