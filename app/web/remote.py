"""Serves the magician's pages: the secret peek and, where a browser is the source, its camera."""

from collections.abc import Callable
from ipaddress import ip_address

from aiohttp import web

from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event
from fifthcard.web.addresses import lan_address
from fifthcard.web.camera import MAX_BYTES, Camera
from fifthcard.web.credentials import token_for
from fifthcard.web.peek import Peek
from fifthcard.web.server import Server, listen, page

_PORT = 8765


class Remote:
    """Listens from the moment it is made.

    Args:
        for_a_phone: Use HTTPS and, unless ``host`` is given, the local network. Beyond loopback HTTPS is always used.
    """

    def __init__(
        self,
        send: Callable[[Command], None],
        camera: Camera | None = None,
        for_a_phone: bool = False,
        host: str | None = None,
        port: int | None = None,
    ) -> None:
        host, self._peek, tls = host or (lan_address() if for_a_phone else "127.0.0.1"), Peek(send), None
        if for_a_phone or not ip_address(host).is_loopback:
            from fifthcard.web.certificates import tls_for

            tls = tls_for(host)
        routes = [web.get("/camera", self._camera_page), web.post("/frame", camera.receive)] if camera else []
        routes += [
            web.get("/", self._peek_page),
            web.get("/events", self._peek.events),
            web.post("/{command}", self._peek.command),
        ]
        self._server = Server(listen(host, port, _PORT), routes, token_for("remote"), tls, MAX_BYTES)
        self.peek_url, self.camera_url = self._server.url(), self._server.url("/camera")

    def publish(self, event: Event) -> None:
        self._server.loop.call_soon_threadsafe(self._peek.apply, event)

    async def _peek_page(self, _: web.Request) -> web.Response:
        return page("peek.html")

    async def _camera_page(self, _: web.Request) -> web.Response:
        return page("peek.html", "camera.html")

    def close(self) -> None:
        self._server.close()
