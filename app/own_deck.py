"""The performer's own deck on disk: a picture of each card, and a ``deck.json`` that lists them with their quality."""

import contextlib
import json
from pathlib import Path

from fifthcard.core.cards import DECK, Card
from fifthcard.core.errors import MediaError
from fifthcard.core.files import replacing
from fifthcard.settings import data_folder
from fifthcard.vision.drawing.card_pictures import CardPictures
from fifthcard.vision.drawing.scans import Scan
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.pictures import load_picture, save_picture

_FORMAT = 1
_BETTER = 1.03  # The gain in quality for which a picture is replaced.
_NAMES: dict[Card | None, str] = {card: str(card or "back") for card in (None, *DECK)}


def deck_folder() -> Path:
    return data_folder() / "deck"


def forget_deck() -> int:
    """Delete the deck's files, whatever state they are in, and count the pictures."""
    pictures = [path for name in _NAMES.values() if (path := deck_folder() / f"{name}.jpg").exists()]
    for path in (deck_folder() / "deck.json", *pictures):
        path.unlink(missing_ok=True)
    return len(pictures)


class OwnDeck:
    """Reads the list when it is made. None stands for the back."""

    def __init__(self) -> None:
        self.folder = deck_folder()
        self._quality = {name: value for name, value in self._read().items() if self._path(name).is_file()}

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.jpg"

    def _read(self) -> dict[str, float]:
        path = self.folder / "deck.json"
        if not path.exists():
            return {}
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > _FORMAT:
                raise MediaError(f"{path} has format {stored['format']}, from a later fifthcard: upgrade")
            return {name: float(stored["quality"][name]) for name in _NAMES.values() if name in stored["quality"]}
        except ValueError, KeyError, TypeError:
            raise MediaError(f"{path} is damaged: run 'fifthcard deck --forget', and show the cards again") from None

    def __contains__(self, card: Card | None) -> bool:
        return _NAMES[card] in self._quality

    @property
    def missing(self) -> list[Card]:
        return [card for card in DECK if card not in self]

    def wants(self, scan: Scan) -> bool:
        return scan.quality > _BETTER * self._quality.get(_NAMES[scan.card], 0)

    def keep(self, scan: Scan) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        save_picture(self._path(_NAMES[scan.card]), scan.picture)
        self._quality[_NAMES[scan.card]] = round(scan.quality, 4)
        with replacing(self.folder / "deck.json") as unfinished:
            unfinished.write_text(json.dumps({"format": _FORMAT, "quality": self._quality}, indent=1) + "\n")

    def _picture(self, card: Card | None) -> Image | None:
        """A show must go on, so a picture that cannot be read counts as missing."""
        with contextlib.suppress(MediaError):
            return load_picture(self._path(_NAMES[card])) if card in self else None
        return None

    def pictures(self) -> CardPictures:
        return CardPictures(self._picture)
