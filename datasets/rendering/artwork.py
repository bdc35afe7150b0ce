"""What unusual decks have on their faces instead of plain pips, and what spoils a face."""

from dataclasses import replace

import cv2
import numpy as np

from fifthcard.core.cards import Card
from fifthcard.datasets.rendering.art import Art, art_picture
from fifthcard.datasets.rendering.chance import Rng, colour_between, log_uniform, pick, smooth_noise
from fifthcard.vision.drawing.faces import Design, Face, blank, print_mask
from fifthcard.vision.media.arrays import Colour, Image, paint, resize

_GOLD: Colour = (60, 175, 230)


def random_picture(rng: Rng, art: Art, width: int, height: int) -> Image:
    """Part of a photo or, without art, patches of colour."""
    if not art.backgrounds:
        patches = smooth_noise(rng, width, height, int(rng.integers(3, 20)), 3)
        return np.asarray(np.clip(patches.round() * 70 + 128, 0, 255), np.uint8)
    photo = art_picture(pick(rng, art.backgrounds))[..., :3]
    rows, columns = (int(side * rng.uniform(0.4, 1)) for side in photo.shape[:2])
    top, left = rng.integers(photo.shape[0] - rows + 1), rng.integers(photo.shape[1] - columns + 1)
    return resize(photo[top : top + rows, left : left + columns], width, height).copy()


def blob(rng: Rng, width: int, height: int) -> Image:
    """The mask of a ragged shape that fills most of its box."""
    x, y = np.linspace(-1, 1, width), np.linspace(-1, 1, height)[:, None]
    ragged = (
        np.hypot(x, y) + rng.uniform(0.03, 0.25) * smooth_noise(rng, width, height, int(rng.integers(4, 14)))[..., 0]
    )
    return np.asarray((ragged < 0.88) * 255, np.uint8)


def illustrated(rng: Rng, art: Art, paper: Image, design: Design) -> Image:
    """A picture instead of pips: a figure, a panel, or all over the card but for its corners."""
    height, width = paper.shape[:2]
    picture = random_picture(rng, art, width, height)
    picture = cv2.addWeighted(picture, 1.6, picture, 0, -50)
    if rng.random() < 0.4:
        picture[-(height // 2) :] = picture[: height // 2][::-1, ::-1]
    left = round((design.margin[0] + 1.15 * design.column) * height)
    mask = np.zeros((height, width), np.uint8)
    if (draw := rng.random()) < 0.45:
        mask[:] = blob(rng, width, height)
    elif draw < 0.75:
        mask[height // 14 : -height // 14, left:-left] = 255
    else:
        mask[:] = 255
    below = round((design.margin[1] + design.rank_size[1] + design.gap + design.suit_height + 0.02) * height)
    showing_through = pick(rng, [0, 0, 0.35])
    for corner in [mask, mask[::-1, ::-1], mask[::-1], mask[:, ::-1]][: design.corners]:
        corner[:below, :left] = corner[:below, :left] * showing_through
    paint(paper, picture, mask, 0, 0)
    return paper


def drawn_figure(card: Card, design: Design) -> Image:
    """A double-headed figure in flat colours, on white, for when there is no art."""
    width, height = 150, 300
    half = blank(width, height // 2, (255, 255, 255))
    scale, ink = np.array([width, height // 2]) * 8, design.inks[card.suit]
    robe = {11: (150, 90, 40), 12: (110, 50, 140), 13: (60, 45, 175)}[card.rank]

    def shape(colour: Colour, *points: tuple[float, float]) -> None:
        outline = [(np.array(points) * scale).astype(np.int32)]
        cv2.fillPoly(half, outline, colour, cv2.LINE_AA, 3)
        cv2.polylines(half, outline, True, (50, 40, 35), max(1, height // 220), cv2.LINE_AA, 3)

    locks = {11: 0.52, 12: 0.72, 13: 0.6}[card.rank]
    shape(robe, (0.04, 1.02), (0.12, 0.72), (0.42, 0.6), (0.66, 0.6), (0.92, 0.72), (0.98, 1.02))
    shape(_GOLD, (0.3, 0.65), (0.42, 0.6), (0.66, 0.6), (0.77, 0.65), (0.54, 0.96))
    shape((50, 95, 150), (0.37, 0.26), (0.71, 0.26), (0.77, locks), (0.31, locks))
    shape((190, 218, 248), (0.41, 0.26), (0.67, 0.26), (0.67, 0.5), (0.6, 0.62), (0.48, 0.62), (0.41, 0.5))
    for eye in (0.485, 0.595):
        shape((50, 40, 35), (eye - 0.018, 0.39), (eye, 0.38), (eye + 0.018, 0.39), (eye, 0.402))
    if card.rank == 13:
        shape((225, 225, 225), (0.41, 0.48), (0.54, 0.51), (0.67, 0.48), (0.63, 0.66), (0.54, 0.76), (0.45, 0.66))
    shape((70, 60, 190), (0.5, 0.54), (0.58, 0.54), (0.54, 0.562))
    if card.rank == 11:
        shape(robe, (0.36, 0.28), (0.33, 0.15), (0.6, 0.09), (0.8, 0.17), (0.72, 0.28))
    else:
        spikes = [(0.34 + 0.4 * i / 6, 0.17 if i % 2 else 0.06) for i in range(7)]
        shape(_GOLD, (0.38, 0.28), *spikes, (0.7, 0.28))
    print_mask(half, design.pips[card.suit], ink, 0.165 * width, 0.11 * height, min(0.14 * height, 0.27 * width))
    return np.concatenate([half, half[::-1, ::-1]])


def with_line_work(rng: Rng, paper: Image, figure: Image, design: Design) -> Image:
    """A figure (BGR, on white) in pale lines, as on a black card."""
    height, width = paper.shape[:2]
    left, top = round((design.margin[0] + 1.1 * design.column) * height), int(height * 0.08)
    lines = resize(255 - figure.min(2), width - 2 * left, height - 2 * top)
    ink = pick(rng, [*design.inks.values(), colour_between(rng, (60, 150, 210), (170, 215, 255))])
    paint(paper, ink, cv2.convertScaleAbs(lines, alpha=rng.uniform(0.7, 3)), left, top)
    return cv2.rectangle(paper, (left, top), (width - left, height - top), ink, 2) if rng.random() < 0.7 else paper


def with_free_figure(rng: Rng, paper: Image, figure: Image, design: Design, suit: str) -> Image:
    """A figure (BGR, on white) without a frame, and a large pip close beside each rank."""
    height = len(paper)
    left, top = round((design.margin[0] + design.column) * height), int(height * rng.uniform(0.06, 0.16))
    inner = paper[top:-top, left:-left]
    inner[:] = cv2.multiply(resize(figure, *inner.shape[1::-1]), inner, scale=1 / 255)
    size = rng.uniform(0.1, 0.18) * height
    x, y = left + size * rng.uniform(0.4, 0.7), design.margin[1] * height + size * rng.uniform(0.5, 0.9)
    for _ in range(2):
        cv2.circle(paper, (int(x), int(y)), int(0.6 * size), design.paper, -1)
        print_mask(paper, design.pips[suit], design.inks[suit], x, y, size)
        paper = cv2.flip(paper, -1)
    return paper


def with_barcode(rng: Rng, paper: Image) -> Image:
    height, width = paper.shape[:2]
    bars = rng.integers(0, 2, pick(rng, [(24, 1), (1, 24), (12, 12)]), np.uint8) * np.uint8(220)
    size = int(width * rng.uniform(0.2, 0.5)), int(height * rng.uniform(0.1, 0.24))
    code = cv2.resize(bars, size, interpolation=cv2.INTER_NEAREST)
    paint(paper, (20, 20, 20), code, (width - size[0]) // 2, (height - size[1]) // 2)
    return paper


def grained(rng: Rng, face: Face) -> Face:
    """The face stained, worn or printed on foil."""
    height, width = face.pixels.shape[:2]
    stains = smooth_noise(rng, width, height, int(rng.integers(3, 9))) * rng.uniform(0, 0.14)
    grain = smooth_noise(rng, width, height, int(log_uniform(rng, 25, 160))) * rng.uniform(0.01, 0.12)
    pixels = face.pixels.copy()
    pixels[..., :3] = np.clip((pixels[..., :3] + np.float32(25)) * (1 + stains + grain) - 25, 0, 255)
    return replace(face, pixels=pixels)


def smudged(face: Face, erased: bool = False) -> Face:
    """The face with its indices blurred past reading or, if ``erased``, with none at all."""
    pixels = face.pixels.copy()
    for boxes in face.indices:
        left, top = (boxes[:, :2].min(0) - 3).clip(0).astype(int)
        right, bottom = boxes[:, 2:].max(0).astype(int) + 3
        corner = pixels[top:bottom, left:right, :3]
        corner[:] = np.median(corner[0], 0) if erased else cv2.blur(corner, (bottom - top, bottom - top))
    return replace(face, pixels=pixels, indices=face.indices[:0] if erased else face.indices)
