"""Where the shipped model is, and the format number of a model folder."""

import json
from importlib.resources import files
from pathlib import Path

from fifthcard.core.errors import ModelError

SHIPPED = Path(str(files("fifthcard.models") / "weights"))
FORMAT = 1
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
    except (ValueError, KeyError, TypeError):
        raise ModelError(f"{manifest} is damaged: it should give the model's format number") from None
    if number > FORMAT:
        raise ModelError(f"{folder} has format {number}, and this fifthcard reads up to {FORMAT}: upgrade fifthcard")
    return number
