"""Wires the rooms together for a photo: pixels to a reading."""

from dataclasses import replace
from pathlib import Path

from fifthcard.core.conventions import Convention
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.pictures import load_reduced
from fifthcard.vision.recognition.edges import fitted, fitted_like
from fifthcard.vision.recognition.recogniser import PHOTO, Recogniser, SceneState
from fifthcard.vision.trick.reading import Reading, read_view

ENOUGH_PIXELS = 1900
"""The long side at which a photo has all the detail that the networks use."""


def read_pixels(pixels: Image, recogniser: Recogniser, convention: Convention, letters: str | None = None) -> Reading:
    reading = read_view(recogniser.recognise(pixels, PHOTO, SceneState(letters)), convention)
    backs = tuple(fitted_like(pixels, back, reading.seen) for back in reading.backs)
    return replace(reading, seen=tuple(fitted(pixels, card) for card in reading.seen), backs=backs)


def read_file(
    path: Path | bytes, recogniser: Recogniser, convention: Convention, letters: str | None = None
) -> Reading:
    """Positions are in the pixels of the upright photo at its full size."""
    pixels, scale = load_reduced(path, ENOUGH_PIXELS)
    reading = read_pixels(pixels, recogniser, convention, letters)
    return reading.with_each(lambda card: card.scaled(scale))
