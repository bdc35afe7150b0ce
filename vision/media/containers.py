"""Opens a video file or a stream with PyAV, and refuses what cannot be watched."""

import re

import cv2  # noqa: F401  # Before av, or imshow hangs on Linux.

# isort: split
import av
from av.container import InputContainer

from fifthcard.core.errors import MediaError

MAX_SIDE = 8192
STREAM_OPTIONS = {"analyzeduration": "200000", "probesize": "500000", "rtsp_transport": "tcp"}


def redacted(url: str) -> str:
    """A URL without its user name, password and query, any of which may be a secret."""
    url = re.sub(r"(:/+).*@", r"\1***@", url, flags=re.DOTALL)
    return re.sub(r"(?i)(\?|pass(?:word|wd)?=|pwd=).*", r"\1***", url)


def open_container(address: str, name: str, options: dict[str, str]) -> InputContainer:
    try:
        container = av.open(address, options=options, timeout=None if address.startswith("file:") else (8, 4))
    except av.InvalidDataError:
        raise MediaError(f"{name} is not a video, or is damaged") from None
    except (av.FFmpegError, UnicodeError) as error:
        cause = "no answer" if isinstance(error, av.ExitError) else getattr(error, "strerror", "bad text in it")
        raise MediaError(f"cannot open {name}: {cause}") from None
    video = next(iter(container.streams.video), None)
    problem = None
    if video is None or video.codec_context is None or container.format.name == "tty":
        problem = "holds no video"
    elif address.startswith("file:") and (re.match(r"image2|.*_pipe", container.format.name) or video.frames == 1):
        problem = "is a still picture: use 'fifthcard read'"
    elif max(video.width, video.height) > MAX_SIDE:
        problem = f"is too large: the limit is {MAX_SIDE} pixels on a side"
    if problem:
        container.close()
        raise MediaError(f"{name} {problem}")
    return container
