"""Tells the magician's secret page what the program knows, and takes its commands."""

import contextlib
import json
from collections.abc import Callable

from aiohttp import web

from fifthcard.core.errors import CardError
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event
from fifthcard.web.server import HEADERS, Change

_HEARTBEAT = 0.7  # Seconds.


def _stage(board: Board) -> str:
    """What the card that the page shows large is. The page has the words for each."""
    if board.lost:
        return "lost"
    if board.likely:
        return "likely"
    if board.held:
        return "still held" if board.past and not board.over else "held"
    if board.hidden:
        return "past" if board.past else "revealed"
    return "hide" if board.to_hide else "watching"


def _verdict(event: Event) -> str:
    if event.event == "confirmed":
        return f"{event.card} it is"
    return "; ".join(filter(None, (f"the card shown is {event.card}, not {event.hidden}", event.reason)))


def _state(board: Board) -> bytes:
    card = None if board.lost else board.likely or board.hidden or board.to_hide
    notes = (board.verdict and _verdict(board.verdict), board.message, board.hint)
    state = {
        "stage": _stage(board),
        "slots": [slot and str(slot) for slot in board.slots],
        "over": board.over,
        "card": card and str(card),
        "name": card and card.name,
        "notes": [board.hint] if board.lost else [note for note in notes if note],
        "differs": board.verdict is not None and board.verdict.event == "differs",
    }
    return f"data: {json.dumps(state)}\n\n".encode()


class Peek:
    """Its methods run in the server's thread."""

    def __init__(self, send: Callable[[Command], None]) -> None:
        self._send, self._board, self._change = send, Board(), Change()

    def apply(self, event: Event) -> None:
        self._board = self._board.after(event)
        self._change.announce()

    async def events(self, request: web.Request) -> web.StreamResponse:
        """The whole board at every change and heartbeat. A slow client skips to the latest; nothing queues up."""
        response = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"})
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            while True:
                await response.write(_state(sent := self._board))
                if sent is self._board:
                    await self._change.wait(_HEARTBEAT)
        return response

    async def command(self, request: web.Request) -> web.Response:
        try:
            self._send(Command.parse(request.match_info["command"].replace("-", " ")))
        except CardError:
            raise web.HTTPNotFound from None
        return web.Response(status=204)
