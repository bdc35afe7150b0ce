"""Opens a video file or a stream with PyAV, and refuses what cannot be watched."""

import contextlib
import re

import cv2  # noqa: F401  # Before av, or imshow hangs on Linux.

# isort: split
import av
from av.container import InputContainer

from fifthcard.core.errors import MediaError

MAX_SIDE = 8192


def check_size(width: int, height: int, name: str) -> None:
    if max(width, height) > MAX_SIDE:
        raise MediaError(f"{name} is too large: the limit is {MAX_SIDE} pixels on a side")


def _video_of(container: InputContainer) -> av.VideoStream | None:
    """Its first video that is not just a cover picture."""
    videos = (stream for stream in container.streams.video if stream.codec_context is not None)
    return next((video for video in videos if not video.disposition & av.stream.Disposition.attached_pic), None)


def open_video(address: str, name: str, options: dict[str, str]) -> tuple[InputContainer, av.VideoStream]:
    try:
        timeout = None if address.startswith("file:") else (8, 4)
        container = av.open(address, options=options, timeout=timeout)
    except av.InvalidDataError:
        raise MediaError(f"{name} is not a video, or is damaged") from None
    except (av.FFmpegError, UnicodeError) as error:
        cause = "no answer" if isinstance(error, av.ExitError) else getattr(error, "strerror", "bad text in it")
        raise MediaError(f"cannot open {name}: {cause}") from None
    with contextlib.ExitStack() as unless_it_passes:
        unless_it_passes.callback(container.close)
        if (video := _video_of(container)) is None or container.format.name == "tty":
            raise MediaError(f"{name} holds no video")
        if address.startswith("file:") and (re.match(r"image2|.*_pipe", container.format.name) or video.frames == 1):
            raise MediaError(f"{name} is a still picture: use 'fifthcard read'")
        check_size(video.codec_context.width, video.codec_context.height, name)
        unless_it_passes.pop_all()
    return container, video
