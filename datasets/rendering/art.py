"""Optional material for the renderer: folders of deck art, backgrounds and hands."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np

from fifthcard.core.cards import SUITS, Card
from fifthcard.core.errors import DatasetError
from fifthcard.core.letters import LETTERS, glyph_of
from fifthcard.vision.drawing.faces import Face, with_far_end
from fifthcard.vision.media.arrays import Floats, Image, resize, trim
from fifthcard.vision.media.pictures import PICTURE_SUFFIXES, load_picture

_HELD_OUT_EVERY = 9


@lru_cache(maxsize=4096)
def art_picture(path: Path, longest: int = 640) -> Image:
    """A piece of art as BGRA, at most ``longest`` pixels on a side."""
    pixels = load_picture(path, alpha=True)
    shrink = min(1, longest / max(pixels.shape[:2]))
    return resize(pixels, pixels.shape[1] * shrink, pixels.shape[0] * shrink)


def _pictures(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix.lower() in PICTURE_SUFFIXES)


class DeckArt:
    """A folder with a picture for each card, such as ``TH.webp``, and a ``deck.json``."""

    def __init__(self, folder: Path) -> None:
        try:
            notes = json.loads((folder / "deck.json").read_bytes())
            self.letters: str = notes["letters"]
            self.corners = int(notes["corners"])
            self._boxes = np.array([notes["rank_box"], notes["suit_box"]], float).reshape(2, 4)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DatasetError(f"{folder / 'deck.json'} needs letters, corners, rank_box and suit_box") from error
        self.name = folder.name
        self._files = {path.stem: path for path in _pictures(folder)}
        self._located: dict[Card, Floats] = {}
        self._clear: set[Card] = set()
        self.backs, self.jokers = (
            [path for stem, path in self._files.items() if stem.startswith(start)] for start in ("back", "joker")
        )

    def _pixels(self, card: Card) -> Image:
        if str(card) not in self._files:
            raise DatasetError(f"the deck art {self.name} has no picture of {card}")
        return art_picture(self._files[str(card)], 480)

    def _ink(self, card: Card) -> Image:
        pixels = self._pixels(card)
        darkest = pixels[..., :3].min(2).astype(np.float32)
        paper = np.percentile(darkest[: len(darkest) // 4], 85)
        return np.asarray(np.clip((paper - darkest - 25) * 2.2, 0, 255) * (pixels[..., 3] > 250), np.uint8)

    def _index(self, card: Card) -> Floats:
        """The boxes of the top-left index, fitted to the ink where it stands clear of the artwork."""
        if card not in self._located:
            ink = self._ink(card)
            boxes = self._boxes * np.tile(ink.shape[::-1], 2)
            _, _, stats, centres = cv2.connectedComponentsWithStats((ink[: len(ink) // 2] > 110).astype(np.uint8))
            for part, box in enumerate(boxes):
                size = box[2:] - box[:2]
                slack = size * (0.45, 0)
                near = ((centres > box[:2] - slack) & (centres < box[2:] + slack)).all(1)
                fits = (stats[:, 3] > size[1] * 0.5) & (stats[:, 3] < size[1] * 1.45) & (stats[:, 2] < size[0] * 2.4)
                if len(parts := stats[near & fits]):
                    box[:] = *parts[:, :2].min(0), *(parts[:, :2] + parts[:, 2:4]).max(0)
                    self._clear.update([card] if part == 0 else [])
            self._located[card] = boxes
        return self._located[card]

    def _cutting(self, card: Card, part: int) -> Image:
        left, top, right, bottom = self._index(card)[part].astype(int)
        return trim(self._ink(card)[top:bottom, left:right])

    @property
    def readable(self) -> bool:
        """Whether the deck's letters are those of a supported language."""
        return self.letters in LETTERS.values()

    def face(self, card: Card) -> Face:
        pixels, boxes = self._pixels(card), self._index(card)
        height, width = pixels.shape[:2]
        top = [boxes]
        if self.corners == 4:
            top.append(boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (width, 0, width, 0))
        return Face(pixels, card, glyph_of(card.rank, self.letters), with_far_end(np.array(top), width, height))

    def figure(self, card: Card) -> Image:
        """The artwork between the indices, as BGR."""
        pixels = self._pixels(card)
        height, width = pixels.shape[:2]
        left = int(max(self._boxes[:, 2].max() + 0.025, 0.16) * width)
        return pixels[height // 14 : -height // 14, left:-left, :3]

    @cached_property
    def pips(self) -> dict[str, Image]:
        return {suit: self._cutting(Card(3, suit), 1) for suit in SUITS}

    @cached_property
    def glyphs(self) -> dict[str, Image]:
        """Those that stand clear of the artwork, and so can be cut out whole."""
        clubs = [Card(rank, "C") for rank in range(1, 14) if self.readable]
        cut = {card: self._cutting(card, 0) for card in clubs}
        return {glyph_of(card.rank, self.letters): mask for card, mask in cut.items() if card in self._clear}


@dataclass(frozen=True)
class Art:
    """What the renderer may draw on. With nothing, it draws everything itself."""

    decks: tuple[DeckArt, ...] = ()
    backgrounds: tuple[Path, ...] = ()
    hands: tuple[Path, ...] = ()


@lru_cache(maxsize=4)
def load_art(folder: Path | None, held_out: bool = False) -> Art:
    """Read a folder that holds any of ``decks``, ``backgrounds`` and ``hands``.

    Every ninth deck, background and hand is kept out of training; ``held_out`` gives those instead of the rest.
    """
    if folder is None:
        return Art()
    decks = sorted(path.parent for path in folder.glob("decks/*/deck.json"))
    groups = decks, _pictures(folder / "backgrounds"), _pictures(folder / "hands")
    if not any(groups):
        raise DatasetError(f"{folder} holds no decks, backgrounds or hands folder with art in it")
    decks, backgrounds, hands = (
        [path for number, path in enumerate(group) if (number % _HELD_OUT_EVERY == 2) == held_out] for group in groups
    )
    return Art(tuple(map(DeckArt, decks)), tuple(backgrounds), tuple(hands))
