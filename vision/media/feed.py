"""A live source: other threads put frames in, and the show takes only the newest."""

import math
import threading
import time as clock
from collections.abc import Generator

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.frames import Frame

_LOST_AFTER = 1.0  # Seconds without a frame.
_FLOWING_FOR = 0.15  # Seconds for which frames must come before a lost source counts as back.
_TICK = 0.1  # Seconds: how often a lost source says so, and the time that passes over an outage.


class Feed:
    """Gives the newest frame, and None every so often while there is none.

    Time stands still while the source is lost, and the next frame says for how long that was.

    Args:
        patience: The seconds without a frame after which it gives up.

    Attributes:
        failure: Is raised to the reader, once another thread has set it.
        dropped: How many frames were replaced before they were taken.
    """

    live, sound, last_sound, rate, duration = True, None, (), 30.0, None

    def __init__(self, name: str, patience: float = math.inf) -> None:
        self.name, self._patience, self.dropped = name, patience, 0
        self.failure: Exception | None = None
        self._newest: Frame | None = None
        self._arrival = threading.Condition()

    def put(self, frame: Frame) -> None:
        with self._arrival:
            self.dropped += self._newest is not None
            self._newest, frame.live = frame, True
            self._arrival.notify()

    def _take(self) -> Frame | None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._newest, _TICK)
            frame, self._newest = self._newest, None
        return frame

    def frames(self) -> Generator[Frame | None]:
        while (previous := self._take()) is None:
            yield None
        last, returning = clock.monotonic(), list[float]()
        yield previous
        while True:
            frame, now = self._take(), clock.monotonic()
            silence = now - last
            if frame and silence >= _LOST_AFTER:
                # A decoder gives up its last frames when a stream dies, which is no sign of life.
                returning = [*(moment for moment in returning if now - moment < _LOST_AFTER), now]
                frame = frame if now - returning[0] >= _FLOWING_FOR else None
            if frame:
                frame.outage = silence if silence >= _LOST_AFTER else 0.0
                frame.time = previous.time + (_TICK if frame.outage else _interval(previous, frame) or silence)
                previous, last = frame, now
                yield frame
            elif self.failure:
                raise self.failure
            elif silence > self._patience:
                raise MediaError(f"{self.name} was lost, and did not come back within {self._patience:.0f} s")
            elif silence >= _LOST_AFTER:
                yield None

    def close(self) -> None:
        """Nothing is held open."""


def _interval(earlier: Frame, later: Frame) -> float | None:
    """By the camera's own clock, which a network does not disturb. None if there is none, or if it has jumped."""
    if earlier.captured is None or later.captured is None:
        return None
    seconds = later.captured - earlier.captured
    return seconds if 0 < seconds < 2 * _LOST_AFTER else None
