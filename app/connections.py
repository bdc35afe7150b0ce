"""Opens a source together with the magician's pages, since a browser or a phone is both."""

import os
import sys
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from fifthcard.settings import PAGE_CAMERAS, PageOptions
from fifthcard.vision.media.sources import Source, open_source
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event

if TYPE_CHECKING:
    from fifthcard.web.remote import Remote


@dataclass(frozen=True)
class Connection:
    """An open source, the server of its pages if there is one, and the events that give their addresses."""

    source: Source
    remote: Remote | None = None
    addresses: list[Event] = field(default_factory=list)

    def publish(self, event: Event) -> None:
        if self.remote:
            self.remote.publish(event)


def connect(
    stack: ExitStack,
    source: str | int | Path | Source,
    options: PageOptions,
    send: Callable[[Command], None],
    true_colours: bool = True,
) -> Connection:
    """``stack`` closes what is opened, and the pages' buttons call ``send``."""
    page_camera = source.lower() if isinstance(source, str) and source.lower() in PAGE_CAMERAS else None
    if not page_camera:
        opened = stack.enter_context(
            closing(open_source(source, true_colours) if isinstance(source, str | int | Path) else source)
        )
        if not (options.peek or options.lan):
            return Connection(opened)
    from fifthcard.web.camera import Camera
    from fifthcard.web.remote import Remote

    camera, for_a_phone = Camera() if page_camera else None, options.lan or page_camera == "phone"
    remote = stack.enter_context(closing(Remote(send, camera, for_a_phone, options.host, options.port)))
    addresses = [Event("camera", 0.0, url=remote.camera_url)] if camera else []
    addresses += [Event("peek", 0.0, url=remote.peek_url)] if options.peek or options.lan else []
    if page_camera == "browser" and options.open_browser and _has_a_desktop():
        webbrowser.open(remote.camera_url)
    return Connection(camera.feed if camera else opened, remote, addresses)


def _has_a_desktop() -> bool:
    """Without one, ``webbrowser`` would start a text browser in the terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
