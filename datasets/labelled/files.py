"""What the parsers of labelled sets share. They read data only: nothing in a set is run or fetched."""

import io
import json
import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from fifthcard.core.errors import DatasetError
from fifthcard.vision.media.pictures import PICTURE_SUFFIXES, is_picture

MAX_LABEL_BYTES = 500_000_000
_ENDINGS = [ending for suffix in sorted(PICTURE_SUFFIXES) for ending in (suffix, suffix.upper())]


class Entry(NamedTuple):
    """A picture and its labels' names as written."""

    path: Path
    names: list[str]
    source: str = ""
    scene: str = ""


class LeftOut(NamedTuple):
    """A part of a set that cannot be scored, and why."""

    why: str


Entries = Iterator[Entry | LeftOut]


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_LABEL_BYTES:
            raise DatasetError(f"{path} is too large: the limit is {MAX_LABEL_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise DatasetError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise DatasetError(f"{path} is not UTF-8 text: save it as UTF-8 (in a spreadsheet, 'CSV UTF-8')") from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise DatasetError(f"{path} is not valid JSON: {error}") from None


def tails(written: str) -> list[Path]:
    """Exporters write paths from another folder or another computer: the path as written, then ever shorter ends."""
    parts = PureWindowsPath(written.strip()).parts
    ends = (parts[start:] for start in range(1, len(parts)))
    return [Path(written.strip().replace("\\", "/")), *(Path(*end) for end in ends if end[0] != "..")]


def find_picture(name: str, *folders: Path) -> Path:
    """Where a named picture is, even if its name lacks the ending. Failing that, where it should be."""
    options = [folder / tail for tail in tails(name) for folder in folders]
    endings = [""] if is_picture(options[0]) else ["", *_ENDINGS]
    named = (f"{option}{ending}" for option in options for ending in endings)
    return Path(next(filter(os.path.isfile, named), options[0]))
