"""Opens whichever source the user names. PyAV is loaded only for those that need it, as macOS warns of it."""

import re
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any, Protocol

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.cameras import number_of, open_camera
from fifthcard.vision.media.frames import Frame

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class Source(Protocol):
    """Frames, and None for each moment in which a live source is lost."""

    @property
    def live(self) -> bool: ...
    @property
    def rate(self) -> float: ...
    @property
    def duration(self) -> float | None: ...
    @property
    def sound(self) -> Any: ...
    @property
    def last_sound(self) -> Sequence[Any]: ...
    def frames(self) -> Generator[Frame | None]: ...
    def close(self) -> None: ...


def open_source(source: str | int | Path, true_colours: bool = True) -> Source:
    """Open a camera by number or name, a stream by URL, or a video file. ``true_colours`` is for HDR video."""
    text = str(source)
    if isinstance(source, int) or (isinstance(source, str) and text.isdecimal() and len(text) < 5):
        return open_camera(int(text))
    if camera := re.fullmatch(r"/dev/video(\d+)", text):
        return open_camera(int(camera[1]))
    if _URL.match(text):
        from fifthcard.vision.media.streams import open_stream

        return open_stream(text, true_colours)
    path = Path(source)
    if isinstance(source, str) and text and not path.exists() and (number := number_of(text)) is not None:
        return open_camera(number)
    if not path.is_file() or not path.stat().st_size:
        fault = "is empty" if path.is_file() else "is not a file" if path.exists() else "does not exist"
        raise MediaError(f"{text} {fault}")
    from fifthcard.vision.media.containers import open_video
    from fifthcard.vision.media.recordings import Recording

    # A playlist may name remote files; a local video must not reach the network.
    return Recording(*open_video(f"file:{path}", text, {"protocol_whitelist": "file"}), text, true_colours)
