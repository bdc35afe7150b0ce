"""Opens whichever source the user names."""

import re
from pathlib import Path

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.containers import STREAM_OPTIONS, open_container, redacted
from fifthcard.vision.media.feed import Feed
from fifthcard.vision.media.live import Live, camera_frames, stream_frames
from fifthcard.vision.media.recordings import Drawn, Recording

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)

Source = Recording | Feed | Drawn


def open_source(source: str | int | Path) -> Source:
    """Open a camera by number, a stream by URL, or a video file."""
    text = str(source)
    if isinstance(source, int) or (isinstance(source, str) and text.isdecimal() and len(text) < 5):
        return Live(f"camera {source}", lambda: camera_frames(int(text)), patience=120)
    if camera := re.fullmatch(r"/dev/video(\d+)", text):
        return open_source(int(camera[1]))
    if _URL.match(text):
        opened = [open_container(text, redacted(text), STREAM_OPTIONS)]
        if opened[0].duration:
            return Recording(opened[0], redacted(text))
        return Live(redacted(text), lambda: stream_frames(text, opened), patience=30)
    path = Path(source)
    if not path.is_file() or not path.stat().st_size:
        fault = "is empty" if path.is_file() else "is not a file" if path.exists() else "does not exist"
        raise MediaError(f"{redacted(text)} {fault}")
    # A playlist may name remote files; a local video must not reach the network.
    return Recording(open_container(f"file:{path}", text, {"protocol_whitelist": "file"}), text)
