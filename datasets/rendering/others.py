"""Random backs and jokers, and things of a card's shape that are no card."""

import cv2
import numpy as np

from fifthcard.core.cards import SUITS
from fifthcard.datasets.rendering.art import Art, art_picture
from fifthcard.datasets.rendering.artwork import blob, random_picture, with_barcode
from fifthcard.datasets.rendering.chance import Rng, colour_between, log_uniform, pick, smooth_noise
from fifthcard.datasets.rendering.fonts import cached_glyph, index_fonts
from fifthcard.vision.drawing.faces import Face, blank, cut_to_shape, print_mask, rounded
from fifthcard.vision.drawing.glyphs import curve_pip
from fifthcard.vision.media.arrays import Colour, Image, paint, resize
from fifthcard.vision.recognition.inputs import BACK, DECOY, JOKER

_HEIGHT = 240


def _width(rng: Rng) -> int:
    return 2 * round(_HEIGHT * rng.uniform(0.63, 0.73) / 2)


def _paper(rng: Rng) -> Colour:
    return colour_between(rng, (220, 235, 240), (255, 255, 255))


def _ink(rng: Rng) -> Colour:
    red, blue = colour_between(rng, (10, 10, 140), (90, 70, 240)), colour_between(rng, (90, 20, 0), (200, 110, 60))
    black = colour_between(rng, (10, 10, 10), (45, 45, 45))
    return pick(rng, [red, red, blue, blue, black, *[colour_between(rng, (0, 0, 0), (220, 220, 220))] * 2])


def _word(rng: Rng, word: str) -> Image:
    return cached_glyph(word, pick(rng, index_fonts()))


def _star() -> Image:
    turns = np.arange(10) * np.pi / 5
    points = 32 + np.tile([31, 12], 5)[:, None] * np.stack([np.sin(turns), -np.cos(turns)], 1)
    return cv2.fillPoly(np.zeros((64, 64), np.uint8), [points.astype(np.int32)], 255, cv2.LINE_AA)


def random_pattern(rng: Rng, width: int, height: int) -> Image:
    """The mask of a lattice, a plaid, a repeated motif, filigree or nothing."""
    x, y = np.arange(width) - width / 2, np.arange(height)[:, None] - height / 2
    period, draw = log_uniform(rng, 4, 40), rng.random()
    if draw < 0.3:
        lean = pick(rng, [0, 1, rng.uniform(0.5, 1)])
        one, other = (x + lean * y, x - lean * y) if lean else (x + 0 * y, y + 0 * x)
        stripes = rng.random(pick(rng, [2, 4, 9])) < 0.4
        bands = [stripes[(along / period * len(stripes)).astype(int) % len(stripes)] for along in (one, other)]
        return np.asarray(pick(rng, [bands[0] ^ bands[1], bands[0] | bands[1], np.mean(bands, 0)]) * 255, np.uint8)
    if draw < 0.5:
        side = max(6, int(period))
        motif = pick(rng, [curve_pip(pick(rng, SUITS)), _star(), rounded(40, 40, 20), blob(rng, 40, 40)])
        cell = np.pad(resize(motif, side, side), int(rng.integers(side // 3 + 1)))
        return np.tile(cell, (height // side + 1, width // side + 1))[:height, :width]
    if draw < 0.88:
        noise = smooth_noise(rng, width // 2 + 1, height // 2 + 1, int(log_uniform(rng, 5, 50)))[..., 0]
        quarter = np.abs(noise) < rng.uniform(0.15, 0.8) if rng.random() < 0.6 else noise > rng.uniform(0, 1)
        return np.asarray(quarter[np.abs(y).astype(int), np.abs(x).astype(int)] * 255, np.uint8)
    return np.zeros((height, width), np.uint8)


def _ornament(rng: Rng, width: int, height: int) -> Image:
    """A two-coloured pattern within frames, with medallions or a name."""
    ink = _ink(rng)
    pale = pick(rng, [_paper(rng)] * 4 + [(70, 180, 225), _ink(rng)])
    canvas = blank(width, height, pale)
    for frame in range(pick(rng, [1, 1, 2, 3])):
        inset = frame * int(rng.integers(6, 18))
        field = canvas[inset : height - inset, inset : width - inset]
        field[:] = ink
        paint(field, pale, random_pattern(rng, *field.shape[1::-1]), 0, 0)
        cv2.rectangle(canvas, (inset, inset), (width - inset, height - inset), pick(rng, [ink, pale]), 3)
    for y in pick(rng, [(), (), (0.5,), (0.5,), (0.28, 0.72)]):
        size, ground = int(width * rng.uniform(0.25, 0.6)), pick(rng, [ink, pale])
        print_mask(canvas, rounded(size, size, size), ground, width / 2, y * height, size)
        emblem = pick(
            rng, [_star(), curve_pip(pick(rng, SUITS)), np.minimum(random_pattern(rng, 60, 60), rounded(60, 60, 30))]
        )
        print_mask(canvas, emblem, pale if ground == ink else ink, width / 2, y * height, size * 0.75)
    if rng.random() < 0.2:
        name = _word(rng, pick(rng, ["CASINO", "Hotel", "ROYAL AIR", "bridge club"]))
        turned = rng.random() < 0.5
        size_across, size_down = (0.25 * width, 0.8 * height) if turned else (0.8 * width, 0.13 * height)
        print_mask(canvas, name.T[::-1] if turned else name, pale, width / 2, height / 2, size_down, size_across)
    return canvas


def _recoloured(rng: Rng, pixels: Image) -> Image:
    return np.ascontiguousarray(pixels[..., [*rng.permutation(3), 3]]) if rng.random() < 0.5 else pixels


def random_back(rng: Rng, art: Art) -> Face:
    """One of the art's, an ornament or a picture, with or without a white border."""
    backs, draw = [path for deck in art.decks for path in deck.backs], rng.random()
    if backs and draw < 0.3:
        return Face(_recoloured(rng, art_picture(pick(rng, backs), _HEIGHT)), kind=BACK)
    canvas, border = blank(_width(rng), _HEIGHT, _paper(rng)), int(rng.integers(6, 20)) if rng.random() < 0.72 else 0
    width, height = canvas.shape[1] - 2 * border, _HEIGHT - 2 * border
    inner = _ornament(rng, width, height) if draw < 0.85 else random_picture(rng, art, width, height)
    paint(canvas, inner, rounded(width, height, int(rng.integers(8))), border, border)
    return Face(cut_to_shape(canvas), kind=BACK)


def random_joker(rng: Rng, art: Art) -> Face:
    """One of the art's, or a figure on white with the word or a star in two corners."""
    jokers, draw = [path for deck in art.decks for path in deck.jokers], rng.random()
    if jokers and draw < 0.45:
        return Face(_recoloured(rng, art_picture(pick(rng, jokers), _HEIGHT)), kind=JOKER)
    width = _width(rng)
    canvas, ink = blank(width, _HEIGHT, _paper(rng)), pick(rng, [(20, 20, 20), (30, 30, 200), _ink(rng)])
    across, down = int(width * rng.uniform(0.5, 0.8)), int(_HEIGHT * rng.uniform(0.45, 0.85))
    figure = random_picture(rng, art, across, down)
    if jokers and draw < 0.7:
        figure = resize(_recoloured(rng, art_picture(pick(rng, jokers), _HEIGHT))[25:-25, 28:-28, :3], across, down)
    elif rng.random() < 0.4:
        figure = cv2.cvtColor(
            255 - cv2.dilate(cv2.Canny(figure, 60, 140), np.ones((2, 2), np.uint8)), cv2.COLOR_GRAY2BGR
        )
    paint(canvas, figure, blob(rng, across, down), (width - across) // 2, (_HEIGHT - down) // 2)
    font, size = pick(rng, index_fonts()), int(rng.integers(10, 22))
    letters = [cached_glyph(letter, font) for letter in pick(rng, ["JOKER", "JOKER", "JOKER", "JOLLY", "$"])]
    corner = pick(rng, [letters, letters, letters, [_star()], [_star(), *letters]])
    for _ in range(2):
        for row, mask in enumerate(corner):
            print_mask(canvas, mask, ink, 7 + 0.4 * size, 10 + (row + 0.5) * (size + 2), size, 0.8 * size)
        canvas = cv2.flip(canvas, -1)
    if rng.random() < 0.05:
        canvas = 255 - canvas
    return Face(cut_to_shape(canvas), kind=JOKER)


def random_lookalike(rng: Rng, art: Art) -> Face:
    """A phone, a label, a sheet of print, a book or a coaster."""
    draw = rng.random()
    width = round(_HEIGHT * pick(rng, [rng.uniform(0.25, 0.5), rng.uniform(0.9, 1.1)]))
    radius = pick(rng, [0, 0, 8, width])
    if draw < 0.2:
        width, radius = round(_HEIGHT * rng.uniform(0.45, 0.52)), int(rng.integers(10, 20))
        canvas = blank(width, _HEIGHT, colour_between(rng, (10, 10, 10), (40, 40, 40)))
        if rng.random() < 0.5:
            canvas[10:-10, 5:-5] = random_picture(rng, art, width - 10, _HEIGHT - 20)
    elif draw < 0.55:
        width, radius = round(_HEIGHT * rng.uniform(0.5, 1)), 0
        canvas = blank(width, _HEIGHT, _paper(rng))
        for line in range(16, _HEIGHT - 16, int(rng.integers(10, 40))) if draw < 0.42 else ():
            print_mask(canvas, _word(rng, "some lines of print"), (30, 30, 30), width / 2, line, 8, width * 0.8)
        canvas = with_barcode(rng, canvas) if rng.random() < 0.5 else canvas
    else:
        canvas = random_picture(rng, art, width, _HEIGHT) if draw < 0.85 else blank(width, _HEIGHT, _ink(rng))
    return Face(cv2.merge([canvas, rounded(width, _HEIGHT, radius)]), kind=DECOY)
