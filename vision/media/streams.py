"""Opens a URL: as a recording if it has a length, and otherwise as a live source."""

import contextlib
from collections.abc import Generator

import cv2  # noqa: F401  # Before av, or imshow hangs on Linux.

# isort: split
import av

from fifthcard.core.printing import redacted
from fifthcard.vision.media.containers import open_video
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.live import Live
from fifthcard.vision.media.recordings import Recording
from fifthcard.vision.media.unpacking import Unpacker

_OPTIONS = {"analyzeduration": "200000", "probesize": "500000", "rtsp_transport": "tcp"}
_PATIENCE = 30  # Seconds.


def open_stream(url: str, true_colours: bool) -> Recording | Live:
    name = redacted(url.replace(" ", "%20"))
    unused = [open_video(url, name, _OPTIONS)]
    if unused[0][0].duration:
        return Recording(*unused[0], name, true_colours)

    def connect() -> Generator[Frame]:
        container, video = unused.pop() if unused else open_video(url, name, _OPTIONS)
        unpacker = Unpacker(video, name, true_colours)
        with container, contextlib.suppress(av.FFmpegError):
            for packet in container.demux(video):
                with contextlib.suppress(av.InvalidDataError):
                    yield from (unpacker.frame(picture, 0.0, []) for picture in video.decode(packet))

    return Live(name, connect, _PATIENCE)
