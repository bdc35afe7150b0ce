"""A live source that a thread reads, and connects to again when it fails."""

import atexit
import contextlib
import logging
import threading
from collections.abc import Callable, Generator

import cv2

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.feed import Feed
from fifthcard.vision.media.frames import Frame

_log = logging.getLogger(__name__)


class Live(Feed):
    """``connect`` gives the frames of one connection to a camera or stream."""

    def __init__(self, name: str, connect: Callable[[], Generator[Frame]], patience: float) -> None:
        super().__init__(name, patience)
        self._connect = connect
        self._connection = connect()  # Here, since macOS asks for permission only on the main thread.
        if (first := next(self._connection, None)) is None:
            raise MediaError(f"{name} gives no picture")
        self.size = first.pixels.shape[1::-1]
        self.put(first)
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._pump, daemon=True)

    def _pump(self) -> None:
        """Reconnect after a fault of the device or the network, and hand any other failure to the reader."""
        while not self._stop.is_set():
            try:
                self._receive()
            except (MediaError, cv2.error) as error:
                _log.debug("%s failed with %s; reconnecting", self.name, type(error).__name__)
            except Exception as error:
                self.failure = error
                return
            self._stop.wait(0.3)
            self._connection = self._connect()

    def _receive(self) -> None:
        with contextlib.closing(self._connection):
            for frame in self._connection:
                self.put(frame)
                if self._stop.is_set():
                    return

    def frames(self) -> Generator[Frame | None]:
        self._thread.start()
        atexit.register(self.close)
        yield from super().frames()

    def close(self) -> None:
        self._stop.set()
        atexit.unregister(self.close)
        if self._thread.ident is None:
            self._connection.close()
        else:
            self._thread.join(5)
