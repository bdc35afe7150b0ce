"""Random decks: art as it is, or a design made up from fonts, strokes and cuttings of that art."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import ImageFont

from fifthcard.core.cards import SUIT_SYMBOLS, SUITS, Card
from fifthcard.core.letters import GLYPHS, LETTERS
from fifthcard.datasets.rendering.art import Art, DeckArt, art_picture
from fifthcard.datasets.rendering.chance import Rng, colour_between, pick
from fifthcard.datasets.rendering.fonts import INDEX_FONTS, PIP_FONTS, font_glyph, index_fonts, installed_fonts
from fifthcard.vision.drawing.faces import Design, Face, draw_back, draw_face
from fifthcard.vision.drawing.glyphs import Pen, curve_pip, stroke_glyph
from fifthcard.vision.media.arrays import Image, paint, resize, trim

_FACE_HEIGHT = 360
_cached_glyph = cache(font_glyph)


def _font_set(rng: Rng, font: ImageFont.FreeTypeFont) -> dict[str, Image]:
    glyphs = {glyph: _cached_glyph(glyph, font) for glyph in GLYPHS.replace("T", "")}
    zero = _cached_glyph(pick(rng, "00O"), font)
    height = len(zero)
    one = resize(glyphs["1"], glyphs["1"].shape[1] * rng.uniform(0.6, 1), height)
    if rng.random() < 0.6:
        one = np.full((height, max(5, int((zero[height // 2] > 128).sum() / 2))), 255, np.uint8)
    glyphs["T"] = np.hstack([one, np.zeros((height, int(rng.integers(3, 10))), np.uint8), zero])
    if (bolder := int(rng.integers(-2, 6))) > 1:
        pen = np.ones((bolder, bolder), np.uint8)
        glyphs = {glyph: trim(cv2.dilate(np.pad(mask, 4), pen)) for glyph, mask in glyphs.items()}
    return glyphs


def _random_pen(rng: Rng) -> Pen:
    serif = rng.uniform(0.08, 0.15) if rng.random() < 0.75 else 0.0
    return Pen(rng.uniform(0.07, 0.2), rng.uniform(0.38, 0.66), serif, rng.uniform(0.3, 1.05), int(rng.integers(256)))


def _glyph_set(rng: Rng, art: Art, letters: str) -> dict[str, Image]:
    fonts, draw = installed_fonts(INDEX_FONTS), rng.random()
    if draw < 0.45 and fonts:
        return _font_set(rng, pick(rng, fonts))
    pen = _random_pen(rng)
    glyphs = {glyph: stroke_glyph(glyph, pen) for glyph in GLYPHS[1:10] + letters}
    return glyphs | _pick_deck(rng, art.decks).glyphs if draw > 0.78 and art.decks else glyphs


def _pip_set(rng: Rng, art: Art) -> dict[str, Image]:
    fonts, draw = installed_fonts(PIP_FONTS), rng.random()
    if draw < 0.15 and fonts:
        font = pick(rng, fonts)
        pips = {suit: _cached_glyph(SUIT_SYMBOLS[suit], font) for suit in SUITS}
    elif draw < 0.65 and art.decks:
        pips = _pick_deck(rng, art.decks).pips
    else:
        pips = {suit: curve_pip(suit, rng.random(), rng.random()) for suit in SUITS}
    squeeze = rng.uniform(0.78, 1.1)
    return {suit: resize(pip, 72 * squeeze * pip.shape[1] / pip.shape[0], 72) for suit, pip in pips.items()}


def _pick_deck(rng: Rng, decks: Sequence[DeckArt]) -> DeckArt:
    """Photographs and scans of real decks are drawn four times as often as illustrations."""
    weights = np.array([4.0 if deck.name.startswith(("photo", "scan")) else 1.0 for deck in decks])
    return decks[int(rng.choice(len(decks), p=weights / weights.sum()))]


def random_design(rng: Rng, art: Art, letters: str) -> Design:
    jumbo = rng.random() < 0.18
    height = rng.uniform(0.14, 0.21) if jumbo else rng.uniform(0.07, 0.135)
    red, black = colour_between(rng, (0, 0, 140), (70, 55, 250)), colour_between(rng, (5, 5, 5), (50, 40, 40))
    inks = {"C": black, "D": red, "H": red, "S": black}
    paper = colour_between(rng, (222, 238, 240), (255, 255, 255))
    if (palette := rng.random()) < 0.07:
        inks["C"] = colour_between(rng, (0, 100, 0), (90, 180, 60))
        inks["D"] = pick(rng, [colour_between(rng, (150, 40, 0), (250, 150, 50))] * 3 + [(20, 140, 245)])
    elif palette < 0.13:
        paper = colour_between(rng, (10, 10, 10), (45, 45, 45))
        pale = colour_between(rng, (175, 185, 185), (235, 235, 235))
        warm = pick(rng, [red, *[colour_between(rng, (20, 140, 190), (130, 205, 250))] * 2])
        inks = {"C": pale, "D": warm, "H": warm, "S": pale}
    elif palette < 0.15:
        inks["C"] = inks["S"] = colour_between(rng, (60, 10, 10), (130, 50, 80))
    return Design(
        _glyph_set(rng, art, letters),
        _pip_set(rng, art),
        inks,
        letters,
        paper,
        aspect=rng.uniform(0.63, 0.73),
        corners=4 if rng.random() < (0.2 if letters == "AJQK" else 0.65) else 2,
        margin=(rng.uniform(0.015, 0.05), rng.uniform(0.025, 0.065)),
        rank_size=(min(height * rng.uniform(0.5, 0.88), 0.13), height),
        gap=rng.uniform(0.008, 0.03),
        suit_height=min(height * rng.uniform(0.55, 0.9), 0.135),
        pip_height=rng.uniform(0.14, 0.2),
        ace_height=rng.uniform(0.15, 0.42),
        panel=colour_between(rng, (170, 230, 235), (255, 255, 255))
        if jumbo and sum(paper) > 300 and rng.random() < 0.6
        else None,
    )


class Deck:
    """One random deck, whose faces are drawn when first asked for.

    Args:
        letters: Its ace, jack, queen and king; by default those of a random language, mostly English.
    """

    def __init__(self, rng: Rng, art: Art, letters: str | None = None) -> None:
        self._rng, self._art = rng.spawn(1)[0], art
        self._faces: dict[Card, Face] = {}
        letters = letters or pick(rng, [*LETTERS.values(), "1VDR", *["AJQK"] * 8])
        matching = [deck for deck in art.decks if deck.letters == letters]
        self._look: DeckArt | Design
        if matching and rng.random() < 0.38:
            self._look = _pick_deck(rng, matching)
        else:
            self._look = random_design(rng, art, letters)

    def face(self, card: Card) -> Face:
        if card not in self._faces:
            look = self._look
            self._faces[card] = look.face(card) if isinstance(look, DeckArt) else self._draw(card, look)
        return self._faces[card]

    def _draw(self, card: Card, design: Design) -> Face:
        rng, picture = self._rng, None
        if self._art.decks and (card.rank > 10 or (card.rank == 1 and rng.random() < 0.5)):
            rank = 1 if card.rank == 1 else int(rng.integers(11, 14))
            picture = _pick_deck(rng, self._art.decks).figure(Card(rank, card.suit))
            if card.rank == 1 and self._art.backgrounds and rng.random() < 0.25:  # Scenic and advertising aces.
                picture = cv2.add(art_picture(pick(rng, self._art.backgrounds))[..., :3], (50, 50, 50, 0))
            if sum(design.paper) < 300:  # Pale line work on a black card.
                face = draw_face(card, design, _FACE_HEIGHT, picture)
                canvas, (height, width) = face.pixels[..., :3].copy(), face.pixels.shape[:2]
                left = int(face.indices[0, :, 2].max()) + 4
                lines = resize(255 - picture.min(2), width - 2 * left, height * 0.84)
                ink = pick(rng, [*design.inks.values(), colour_between(rng, (60, 150, 210), (170, 215, 255))])
                bolder = cv2.convertScaleAbs(lines, alpha=rng.uniform(1, 3))
                paint(canvas, ink, bolder, left, int(height * 0.08))
                cv2.rectangle(canvas, (left, int(height * 0.08)), (width - left, int(height * 0.92)), ink, 2)
                return replace(face, pixels=np.dstack([canvas, face.pixels[..., 3]]))
        return draw_face(card, design, _FACE_HEIGHT, picture)


def random_other(rng: Rng, art: Art) -> Face:
    """A back, a joker or other print: something card-like that must never be read."""
    draw = rng.random()
    if draw < 0.45 and art.decks and (others := pick(rng, art.decks).others):
        return Face(art_picture(pick(rng, others), _FACE_HEIGHT))
    back = draw_back(200, colour_between(rng, (0, 0, 0), (190, 120, 220)), int(rng.integers(8, 40)))
    if draw < 0.55:
        return back
    canvas = np.full_like(back.pixels[..., :3], 248)
    if art.backgrounds:
        inset = int(rng.integers(4, 40)) if draw < 0.8 else 26
        photo = art_picture(pick(rng, art.backgrounds))[..., :3]
        canvas[inset:-inset, inset:-inset] = resize(photo, canvas.shape[1] - 2 * inset, 200 - 2 * inset)
    if draw < 0.63:  # A printed label, code or marker on white.
        cells = rng.integers(0, 2, (int(rng.integers(3, 30)), int(rng.integers(3, 30)), 1), np.uint8) * np.uint8(225)
        canvas[:] = 248
        canvas[45:-45, 20:-20] = cv2.resize(cells + 20, (102, 110), interpolation=cv2.INTER_NEAREST)[..., None]
    if draw >= 0.8:
        font = pick(rng, index_fonts())
        ink, size = pick(rng, [(20, 20, 20), (30, 30, 200)]), int(rng.integers(9, 17))
        for _ in range(2):
            for row, letter in enumerate(pick(rng, ["JOKER", "JOKER", "JOLLY"])):
                paint(canvas, ink, resize(_cached_glyph(letter, font), size * 0.8, size), 7, 9 + row * (size + 3))
            canvas = cv2.flip(canvas, -1)
    return Face(np.dstack([canvas, back.pixels[..., 3]]))


def smudged(face: Face) -> Face:
    """The face with its indices blurred past reading."""
    pixels = face.pixels.copy()
    for boxes in face.indices:
        (left, top), (right, bottom) = (
            (boxes[:, :2].min(0) - 3).clip(0).astype(int),
            boxes[:, 2:].max(0).astype(int) + 3,
        )
        corner = pixels[top:bottom, left:right, :3]
        corner[:] = cv2.blur(corner, (bottom - top, bottom - top))
    return replace(face, pixels=pixels)
