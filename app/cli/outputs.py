"""The one check that keeps every command from replacing a file unasked."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

import click

from fifthcard.core.files import replacing

overwrite = click.option("--overwrite", is_flag=True, help="Replace an output that exists, though never an input.")
_PLAYLISTS = (b"#EXTM3U", b"ffconcat")
_LONGEST_PLAYLIST = 10**7  # Bytes.


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError, ValueError:
        return None
    return status.st_dev, status.st_ino


def claim(outputs: Iterable[Path | None], inputs: Iterable[Path], overwrite: bool) -> None:
    """Refuse to go on if an output is one of the inputs under whatever name or, unless ``overwrite``, exists."""
    existing = {_identity(path): path for path in outputs if path and os.path.lexists(path)}
    for identity in map(_identity, inputs if existing else ()):
        if identity and identity in existing:
            raise click.UsageError(
                f"{existing[identity]} is an input, and will not be overwritten: choose another name"
            )
    for path in existing.values():
        if not overwrite:
            raise click.UsageError(f"{path} exists: choose another name, or give --overwrite")


def files_of(source: str, depth: int = 4) -> Iterator[Path]:
    """The files that a video source may read: itself and, if it is a playlist, those that it names."""
    for path in {Path(source), Path(unquote(source.removeprefix("file://")))}:
        yield path
        if depth and os.path.isfile(path):  # noqa: PTH113  # A URL can be too long for Path.is_file.
            with path.open("rb") as file:
                text = os.fsdecode(file.read(_LONGEST_PLAYLIST)) if file.peek().startswith(_PLAYLISTS) else ""
            for names in re.findall(r"""URI="(.+?)"|^file '?(.+?)'?\s*$|^([^#].*?)\s*$""", text, re.MULTILINE):
                yield from files_of(str(path.parent / "".join(names)), depth - 1)


def check_page(option: str, path: Path | None) -> None:
    if path and (path.suffix.lower() not in (".html", ".htm") or not path.parent.is_dir()):
        raise click.UsageError(f"{option} takes the name of an .html file in an existing folder")


def write_page(path: Path, html: str) -> None:
    with replacing(path) as unfinished:
        unfinished.write_text(html, "utf-8", "backslashreplace")
