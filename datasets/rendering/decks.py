"""Random decks: art as it is, or a design made up from fonts, strokes and cuttings of that art."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from PIL import ImageFont

from fifthcard.core.cards import DECK, SUIT_SYMBOLS, SUITS, Card
from fifthcard.core.letters import GLYPHS, LETTERS
from fifthcard.datasets.rendering.art import Art, DeckArt
from fifthcard.datasets.rendering.artwork import (
    drawn_figure,
    grained,
    illustrated,
    with_barcode,
    with_free_figure,
    with_line_work,
)
from fifthcard.datasets.rendering.chance import Rng, colour_between, pick, smooth_noise
from fifthcard.datasets.rendering.fonts import (
    INDEX_FONTS,
    PIP_FONTS,
    cached_glyph,
    installed_fonts,
)
from fifthcard.vision.drawing.faces import Design, Face, blank, draw_face, indexed
from fifthcard.vision.drawing.glyphs import Pen, curve_pip, stroke_glyph
from fifthcard.vision.media.arrays import Colour, Image, resize, trim

_FACE_HEIGHT = 360
_LETTERED = [card for card in DECK if not 1 < card.rank <= 10]


def _font_set(rng: Rng, font: ImageFont.FreeTypeFont) -> dict[str, Image]:
    glyphs = {glyph: cached_glyph(glyph, font) for glyph in GLYPHS[:-2].replace("T", "")}
    glyphs["Т"] = cached_glyph("T", font)
    has_cyrillic = not np.array_equal(cached_glyph("Д", font), cached_glyph("Ж", font))
    glyphs["Д"] = cached_glyph("Д", font) if has_cyrillic else stroke_glyph("Д", _random_pen(rng))
    zero = cached_glyph(pick(rng, "00O"), font)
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
    return Pen(rng.uniform(0.06, 0.2), rng.uniform(0.38, 0.72), serif, rng.uniform(0.3, 1.05), int(rng.integers(256)))


def _glyph_set(rng: Rng, art: Art, letters: str) -> dict[str, Image]:
    fonts, draw = installed_fonts(INDEX_FONTS), rng.random()
    if draw < 0.45 and fonts:
        return _font_set(rng, pick(rng, fonts))
    pen = _random_pen(rng)
    glyphs = {glyph: stroke_glyph(glyph, pen) for glyph in GLYPHS[1:10] + letters}
    return glyphs | _pick_deck(rng, art.decks).glyphs if draw > 0.78 and art.decks else glyphs


def _bent(rng: Rng, mask: Image) -> Image:
    """A glyph with its waist, bowls and ends a little out of place, as another type designer would have them."""
    padded = np.pad(mask, len(mask) // 6)
    height, width = padded.shape
    grid = np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1)
    sources = grid + smooth_noise(rng, width, height, 4, 2) * rng.uniform(0, 0.03) * (width, height)
    return trim(cv2.remap(padded, sources.astype(np.float32), None, cv2.INTER_LINEAR))


def _pip_set(rng: Rng, art: Art, novelty: bool) -> dict[str, Image]:
    fonts, draw = installed_fonts(PIP_FONTS), rng.random()
    if draw < 0.15 and fonts:
        font = pick(rng, fonts)
        pips = {suit: cached_glyph(SUIT_SYMBOLS[suit], font) for suit in SUITS}
    elif draw < 0.65 and art.decks:
        pips = _pick_deck(rng, art.decks).pips
    else:
        pips = {suit: curve_pip(suit, rng.random(), rng.random()) for suit in SUITS}
    squeeze = rng.uniform(0.78, 1.1)
    pips = {suit: resize(pip, 72 * squeeze * pip.shape[1] / pip.shape[0], 72) for suit, pip in pips.items()}
    if novelty and rng.random() < 0.06:  # Printed in outline.
        pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * int(rng.integers(4, 10)) + 1,) * 2)
        return {suit: pip - cv2.erode(pip, pen, borderValue=0) for suit, pip in pips.items()}
    return pips


def _pick_deck(rng: Rng, decks: Sequence[DeckArt]) -> DeckArt:
    """Photographs and scans of real decks are drawn four times as often as illustrations."""
    weights = np.array([4.0 if deck.name.startswith(("photo", "scan")) else 1.0 for deck in decks])
    return decks[int(rng.choice(len(decks), p=weights / weights.sum()))]


def _colours(rng: Rng) -> tuple[Colour, dict[str, Colour]]:
    """A deck's paper, and its ink for each suit."""
    red, black = colour_between(rng, (0, 0, 140), (70, 55, 250)), colour_between(rng, (5, 5, 5), (50, 40, 40))
    if rng.random() < 0.15:  # Faded, or overexposed.
        red, black = (
            colour_between(rng, (80, 90, 225), (125, 130, 255)),
            colour_between(rng, (65, 75, 80), (90, 100, 110)),
        )
    inks = {"C": black, "D": red, "H": red, "S": black}
    paper = colour_between(rng, (215, 232, 240), (255, 255, 255))
    if (palette := rng.random()) < 0.06:
        inks["C"] = colour_between(rng, (0, 100, 0), (90, 180, 60))
        inks["D"] = pick(rng, [colour_between(rng, (150, 40, 0), (250, 150, 50))] * 3 + [(20, 140, 245)])
    elif palette < 0.2:
        paper = _scaled(colour_between(rng, (34, 34, 34), (48, 48, 48)), rng.uniform(0.1, 1.2))
        silver = _scaled(colour_between(rng, (215, 225, 225), (245, 245, 245)), rng.uniform(0.4, 1))
        gold = _scaled(colour_between(rng, (30, 170, 220), (140, 215, 250)), rng.uniform(0.6, 1))
        dark, warm = pick(
            rng, [(silver, red), (silver, red), (gold, red), (gold, gold), (silver, gold), (silver, silver)]
        )
        inks = {"C": dark, "D": warm, "H": warm, "S": dark}
    elif palette < 0.26:  # Gold foil, or aged paper.
        paper = _scaled(colour_between(rng, (70, 190, 230), (190, 225, 250)), rng.uniform(0.75, 1))
    elif palette < 0.29:
        inks["C"] = inks["S"] = colour_between(rng, (60, 10, 10), (130, 70, 90))
    elif palette < 0.3:
        inks["D"] = inks["H"] = black
    return paper, inks


def _scaled(colour: Colour, gain: float) -> Colour:
    return int(colour[0] * gain), int(colour[1] * gain), int(colour[2] * gain)


def random_design(rng: Rng, art: Art, letters: str, novelty: bool) -> Design:
    jumbo = rng.random() < 0.3
    height = rng.uniform(0.135, 0.21) if jumbo else rng.uniform(0.06, 0.135)
    paper, inks = _colours(rng)
    framed = jumbo and sum(paper) > 300 and rng.random() < 0.6
    design = Design(
        {glyph: _bent(rng, mask) for glyph, mask in _glyph_set(rng, art, letters).items()},
        _pip_set(rng, art, novelty),
        inks,
        letters,
        paper,
        aspect=rng.uniform(0.63, 0.73),
        corners=4 if rng.random() < (0.2 if letters == "AJQK" else 0.65) else 2,
        margin=(rng.uniform(0.012, 0.05), rng.uniform(0.02, 0.065)),
        rank_size=(min(height * rng.uniform(0.5, 1.1), 0.16), height),
        gap=rng.uniform(0.008, 0.06 if jumbo else 0.035),
        suit_height=min(height * rng.uniform(0.55, 1.05), 0.16),
        pip_height=rng.uniform(0.08, 0.14) if jumbo and rng.random() < 0.6 else rng.uniform(0.13, 0.21),
        ace_height=rng.uniform(0.12, 0.45),
        panel=pick(rng, [paper, colour_between(rng, (170, 230, 235), (255, 255, 255))]) if framed else None,
        inset=rng.uniform(0.3, 1.1),
    )
    if novelty and rng.random() < 0.07:  # A casino's deck, made to be read by a camera overhead.
        size = rng.uniform(0.24, 0.34)
        rank_size, suit_height = (size * rng.uniform(0.65, 0.8), size), size * rng.uniform(0.85, 1.05)
        gap = design.aspect - 2 * design.margin[0] - 2 * max(rank_size[0], 0.9 * suit_height)
        return replace(design, sideways=True, corners=2, rank_size=rank_size, suit_height=suit_height, gap=gap)
    return design


class Deck:
    """One random deck, whose faces are drawn when first asked for.

    Args:
        letters: Its ace, jack, queen and king; by default those of a random language, mostly English.
        novelty: It may be a casino's deck, an illustrated one or a stained one.
    """

    def __init__(self, rng: Rng, art: Art, letters: str | None = None, novelty: bool = True) -> None:
        self._rng, self._art = rng.spawn(1)[0], art
        self._faces: dict[Card, Face] = {}
        letters = letters or pick(rng, [*LETTERS.values(), "1VDR", *[LETTERS["russian"]] * 2, *["AJQK"] * 11])
        matching = [deck for deck in art.decks if deck.letters == letters]
        self._look: DeckArt | Design
        if matching and rng.random() < 0.38:
            self._look = _pick_deck(rng, matching)
        else:
            self._look = random_design(rng, art, letters, novelty)
        self._illustrated = novelty and bool(art.backgrounds) and rng.random() < 0.08
        self._grained = novelty and rng.random() < 0.15

    def face(self, card: Card) -> Face:
        if card not in self._faces:
            look = self._look
            face = look.face(card) if isinstance(look, DeckArt) else self._draw(card, look)
            self._faces[card] = grained(self._rng, face) if self._grained else face
        return self._faces[card]

    def random_face(self) -> Face:
        """Any face. Only its letters set a foreign deck apart, so those come more often."""
        foreign = self._look.letters != "AJQK"
        return self.face(pick(self._rng, _LETTERED if foreign and self._rng.random() < 0.5 else DECK))

    def _draw(self, card: Card, design: Design) -> Face:
        rng, art = self._rng, self._art
        paper = blank(round(_FACE_HEIGHT * design.aspect), _FACE_HEIGHT, design.paper)
        if design.sideways:
            return indexed(with_barcode(rng, paper), card, design)
        if self._illustrated or (card.rank == 1 and art.backgrounds and rng.random() < 0.15):
            return indexed(illustrated(rng, art, paper, design), card, design)
        if not art.decks or 1 < card.rank <= 10 or (card.rank == 1 and rng.random() < 0.5):
            return draw_face(card, design, _FACE_HEIGHT, drawn_figure(card, design) if card.rank > 10 else None)
        figure = _pick_deck(rng, art.decks).figure(Card(1 if card.rank == 1 else int(rng.integers(11, 14)), card.suit))
        if sum(design.paper) < 300:
            return indexed(with_line_work(rng, paper, figure, design), card, design)
        if card.rank > 10 and rng.random() < 0.25:
            return indexed(with_free_figure(rng, paper, figure, design, card.suit), card, design)
        if rng.random() < 0.15:
            figure = cv2.cvtColor(cv2.cvtColor(figure, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        return draw_face(card, design, _FACE_HEIGHT, figure)
