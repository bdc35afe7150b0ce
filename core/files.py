"""Writes a file so that it appears only once it is whole."""

import contextlib
import os
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield another name to write to, and rename that file to ``path`` if the block succeeds. Links are followed."""
    path = Path(os.path.realpath(path))
    unfinished = path.with_name(f".unfinished-{threading.get_native_id()}{path.suffix}")
    try:
        yield unfinished
        if path.exists():
            shutil.copymode(path, unfinished)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
