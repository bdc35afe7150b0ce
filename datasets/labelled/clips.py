"""Reads the labels of a set of videos."""

from dataclasses import dataclass
from pathlib import Path

from fifthcard.core.cards import Card, distinct
from fifthcard.core.conventions import Layout
from fifthcard.core.errors import CardError, DatasetError
from fifthcard.datasets.labelled.files import read_json
from fifthcard.datasets.tricks import Trick


@dataclass(frozen=True)
class Clip:
    """One labelled video.

    Attributes:
        tricks: The reveals that should occur, and no others; None if only the order of ``cards`` is judged.
    """

    path: Path
    tricks: tuple[Trick, ...] | None
    cards: tuple[Card, ...] = ()


def load_clips(path: Path) -> list[Clip] | None:
    """The clips of a ``labels.json`` or of the folder that holds it; None if the path is no set of videos."""
    file = path / "labels.json" if path.is_dir() else path
    if file.suffix.lower() != ".json" or not file.is_file():
        return None
    data = read_json(file)
    if not isinstance(data, dict) or not any(isinstance(entry, dict) and "tricks" in entry for entry in data.values()):
        return None
    clips = []
    for name, entry in data.items():
        try:
            tricks = None if entry["tricks"] is None else tuple(_trick(trick, entry) for trick in entry["tricks"])
            clips.append(Clip(file.parent / name, tricks, tuple(distinct(entry.get("cards") or ()))))
        except (CardError, KeyError, TypeError, ValueError, AttributeError) as error:
            raise DatasetError(f"{file}: the entry for {name} is not valid: {error}") from None
    return clips


def _trick(entry: dict[str, str], clip: dict[str, object]) -> Trick:
    still_at = entry.get("fourth_still_at")
    layout = Layout(tuple(distinct(entry["shown"], 4)), Card.parse(entry["hidden"]))
    may_withhold, corrected = (bool(entry.get(flag, clip.get(flag))) for flag in ("may_withhold", "corrected"))
    return Trick(layout, None if still_at is None else float(still_at), may_withhold, corrected)
