"""Where the shipped model is, and the format number of a model folder."""

import json
from importlib.resources import files
from pathlib import Path

from fifthcard.core.errors import ModelError
from fifthcard.vision.recognition.inputs import EDGE, FACE, INDEX

SHIPPED = Path(str(files("fifthcard.models") / "weights"))
FORMAT = 2
"""Format 1 has no face or fan reader, and its index reader knows no Cyrillic letters."""

READERS = {INDEX: "reader", FACE: "face-reader", EDGE: "fan-reader"}
"""The stems of their files, by the kind of mark that each reads."""

_MANIFEST = "model.json"


def write_format(folder: Path) -> None:
    (folder / _MANIFEST).write_text(json.dumps({"format": FORMAT}) + "\n")


def read_format(folder: Path) -> int:
    """A folder without a number has format 1. One from a later release is refused."""
    manifest = folder / _MANIFEST
    if not manifest.exists():
        return 1
    try:
        number = int(json.loads(manifest.read_bytes())["format"])
    except ValueError, KeyError, TypeError:
        raise ModelError(f"{manifest} is damaged: it should give the model's format number") from None
    if number > FORMAT:
        raise ModelError(f"{folder} has format {number}, and this fifthcard reads up to {FORMAT}: upgrade fifthcard")
    return number


def network_file(folder: Path, name: str) -> Path:
    """A folder's file of that name. The shipped readers complete a folder of format 1."""
    lacks_it = read_format(folder) == 1 and name.startswith((READERS[FACE], READERS[EDGE]))
    return (SHIPPED if lacks_it else folder) / name
