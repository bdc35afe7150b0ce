"""Everything in a scene that is not a card: backgrounds, print, fingers and hands."""

import cv2
import numpy as np

from fifthcard.core.cards import SUITS
from fifthcard.datasets.rendering.art import Art, art_picture
from fifthcard.datasets.rendering.chance import Rng, colour_between, log_uniform, pick, smooth_noise
from fifthcard.datasets.rendering.fonts import font_glyph, index_fonts
from fifthcard.datasets.rendering.others import random_pattern
from fifthcard.vision.drawing.faces import print_mask, rounded
from fifthcard.vision.drawing.glyphs import curve_pip
from fifthcard.vision.media.arrays import Image, paint, resize

_TYPE = "AAJQK1234567890023456789BDVRHWOEMNSTLCPaegnos%&*+$"


def background(rng: Rng, art: Art, width: int, height: int) -> Image:
    """Part of a photo, or a plain or grained surface, sometimes with print on it."""
    if art.backgrounds and rng.random() < 0.68:
        photo = art_picture(pick(rng, art.backgrounds))
        zoom = min(photo.shape[1] / width, photo.shape[0] / height) * log_uniform(rng, 0.15, 1)
        cut_width, cut_height = int(width * zoom), int(height * zoom)
        left, top = rng.integers(photo.shape[1] - cut_width + 1), rng.integers(photo.shape[0] - cut_height + 1)
        cut = resize(photo[top : top + cut_height, left : left + cut_width], width, height)
        canvas: Image = cv2.flip(cv2.cvtColor(cut, cv2.COLOR_BGRA2BGR), int(rng.integers(-1, 2)))
        if rng.random() < 0.3:  # More contrast and other colours make more of a few hundred photos.
            gain, mean = rng.uniform(1, 2.5), float(canvas.mean())
            canvas = cv2.addWeighted(canvas[..., rng.permutation(3)], gain, canvas, 0, (1 - gain) * mean)
    else:
        low, high = pick(rng, [((215,) * 3, (255,) * 3), ((0,) * 3, (45,) * 3), *[((0,) * 3, (190,) * 3)] * 2])
        grain = smooth_noise(rng, width, height, int(log_uniform(rng, 3, 120))) * log_uniform(rng, 1, 16)
        canvas = np.clip(grain + np.array(colour_between(rng, low, high), np.float32), 0, 255).astype(np.uint8)
    if rng.random() < 0.12:
        _specks_on(rng, canvas)
    if rng.random() < 0.3:
        _print_on(rng, canvas)
    if rng.random() < 0.12:
        _mat_print_on(rng, canvas)
    if rng.random() < 0.08:
        _chips_on(rng, canvas)
    return canvas


def _specks_on(rng: Rng, canvas: Image) -> None:
    """Pits, crumbs and grains. Any two of them look like a far index."""
    height, width = canvas.shape[:2]
    noise = smooth_noise(rng, width, height, int(log_uniform(rng, 14, 70)))[..., 0]
    specks = np.clip((noise - rng.uniform(0.6, 1.8)) * log_uniform(rng, 80, 500), 0, 255).astype(np.uint8)
    paint(canvas, colour_between(rng, (0, 0, 0), (70, 70, 160)), specks, 0, 0)


def _mat_print_on(rng: Rng, canvas: Image) -> None:
    """What tablecloths, tiles and card mats have: a woven pattern, and outlines where cards belong."""
    height, width = canvas.shape[:2]
    ink = colour_between(rng, (0, 0, 0), (255, 255, 255))
    if rng.random() < 0.7:
        zoom = rng.uniform(1, 2.5) * max(width, height) / 192
        pattern = resize(random_pattern(rng, int(width / zoom), int(height / zoom)), width, height)
        paint(canvas, ink, cv2.convertScaleAbs(pattern, alpha=rng.uniform(0.1, 0.7)), 0, 0)
    for _ in range(rng.integers(4)):
        tall, ink = int(log_uniform(rng, 36, 160)), colour_between(rng, (0, 0, 0), (255, 255, 255))
        outline, line = rounded(int(tall * rng.uniform(0.65, 1)), tall, tall // 20).copy(), int(rng.integers(1, 4))
        outline[line:-line, line:-line] = 0
        left, top = int(rng.integers(width)) - tall // 3, int(rng.integers(height)) - tall // 2
        paint(canvas, ink, outline, left, top)
        if rng.random() < 0.5:
            print_mask(
                canvas, curve_pip(pick(rng, SUITS)), ink, left + outline.shape[1] / 2, top + tall / 2, tall * 0.4
            )


def _chips_on(rng: Rng, canvas: Image) -> None:
    """Gaming chips, whose white edge spots pass for the corners of small cards."""
    radius, squash = int(log_uniform(rng, 12, 70)), rng.uniform(0.4, 1)
    axes, rim = (radius, int(radius * squash)), max(2, radius // 4)
    for _ in range(rng.integers(1, 5)):
        x, y = (int(rng.integers(side)) for side in canvas.shape[1::-1])
        colour = pick(rng, [(25, 25, 25), (40, 30, 190), (140, 50, 20), (50, 130, 20)])
        for level in range(rng.integers(1, 7)):
            centre, turn = (x, y - level * rim), int(rng.integers(60))
            cv2.ellipse(canvas, centre, axes, 0, 0, 360, colour, -1, cv2.LINE_AA)
            for start in range(turn, turn + 360, 60):
                cv2.ellipse(canvas, centre, axes, 0, start, start + 22, (235, 235, 235), rim, cv2.LINE_AA)


def _print_on(rng: Rng, canvas: Image) -> None:
    """Lines of type or stray pips, as on a shirt, a keyboard or a newspaper."""
    font = pick(rng, index_fonts())
    size = int(log_uniform(rng, 6, 80))
    left, top = int(rng.integers(-20, canvas.shape[1] - 40)), int(rng.integers(canvas.shape[0] - 40))
    ink = pick(rng, [(20, 20, 20), (20, 20, 20), (30, 30, 200), (245, 245, 245)])
    lines, spacing = int(rng.integers(1, 6)), int(size * rng.uniform(1.15, 1.9))
    if rng.random() < 0.6:
        sheet = rounded(size * 7, spacing * lines + size, size // 3)
        paint(canvas, (25, 25, 25) if ink[0] > 200 else (240, 244, 244), sheet, left - size // 2, top - size // 2)
    pips = rng.random() < 0.15
    for line in range(lines):
        text = "".join(pick(rng, _TYPE + " " * 10) for _ in range(rng.integers(0, 7))) + pick(rng, _TYPE)
        mask = curve_pip(pick(rng, SUITS)) if pips else font_glyph(text, font)
        paint(canvas, ink, resize(mask, size * mask.shape[1] / mask.shape[0], size), left, top + line * spacing)


def finger(rng: Rng) -> Image:
    """A BGRA finger, three times as long as wide, with its tip at the top."""
    skin = np.array([0.55, 0.7, 1.0]) * rng.uniform(0.9, 1.1, 3) * rng.uniform(70, 235)
    roundness = 0.68 + 0.32 * np.sin(np.linspace(0.1, 3.0, 32))
    pixels = np.clip(roundness[:, None] * skin + smooth_noise(rng, 32, 96, 6) * 5, 0, 255).astype(np.uint8)
    if rng.random() < 0.6:
        nail = colour_between(rng, (0, 0, 60), (120, 90, 230)) if rng.random() < 0.15 else tuple(skin * 1.15 + 10)
        cv2.ellipse(pixels, (16, 15), (9, 11), 0, 0, 360, nail, -1, cv2.LINE_AA)
    return np.dstack([pixels, rounded(32, 96, 16)])


def hand(rng: Rng, art: Art) -> Image:
    """A BGRA hand with its fingers pointing up."""
    if art.hands:
        pixels = cv2.rotate(art_picture(pick(rng, art.hands)), cv2.ROTATE_90_CLOCKWISE)
        return cv2.multiply(pixels, (*[rng.uniform(0.45, 1.15)] * 3, 1))
    digit = finger(rng)
    pixels = np.zeros((230, 128, 4), np.uint8)
    pixels[70:] = np.dstack([resize(digit[50:70, :, :3], 128, 160), rounded(128, 160, 30)])
    for number, top in enumerate((18, 0, 6, 28)):
        spot = pixels[top : top + 96, 32 * number : 32 * number + 32]
        np.copyto(spot, digit, where=digit[..., 3:] > 0)
    return pixels
