"""Serves the magician's secret page."""

import contextlib
import ipaddress
import json
from collections.abc import Callable
from typing import TextIO

import ifaddr
import segno
from aiohttp import web

from fifthcard.core.errors import CardError, MediaError
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event
from fifthcard.web.credentials import token_for
from fifthcard.web.server import HEADERS, Change, Server, listen, page

_PORT = 8765
_HEARTBEAT = 0.7


def lan_address() -> str:
    """This computer's private address, preferring the range of home routers to those of VPNs and containers."""
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    for network in map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")):
        for address in addresses:
            if ipaddress.ip_address(address) in network:
                return address
    raise MediaError("this computer is on no local network: join the phone's Wi-Fi or hotspot")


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
        self._send, self._board, self._change = send, Board(), Change()
        token = token_for("peek")
        routes = [web.get("/", self._page), web.get("/events", self._events), web.post("/{command}", self._command)]
        self._server = Server(listen(lan_address() if lan else "127.0.0.1", port, _PORT), {token: routes})
        self.url = f"{self._server.origin}/?token={token}"

    def print_code(self, terminal: TextIO) -> None:
        """Print the address as a QR code."""
        segno.make(self.url, error="l").terminal(terminal, border=2, compact="utf" in (terminal.encoding or "").lower())

    def publish(self, event: Event) -> None:
        self._server.loop.call_soon_threadsafe(self._apply, event)

    def _apply(self, event: Event) -> None:
        self._board = self._board.after(event)
        self._change.announce()

    async def _page(self, _: web.Request) -> web.Response:
        return page("peek.html")

    async def _events(self, request: web.Request) -> web.StreamResponse:
        """The whole board at every change and heartbeat. A slow client skips to the latest; nothing queues up."""
        response = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"})
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            while True:
                await response.write(_state(sent := self._board))
                if sent is self._board:
                    await self._change.wait(_HEARTBEAT)
        return response

    async def _command(self, request: web.Request) -> web.Response:
        try:
            self._send(Command.parse(request.match_info["command"].replace("-", " ")))
        except CardError:
            raise web.HTTPNotFound from None
        return web.Response(status=204)

    def close(self) -> None:
        self._server.close()
