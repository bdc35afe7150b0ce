"""The public functions. Each takes a convention, a preset's name, or None for the saved default."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fifthcard.core import conventions
from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention, Layout
from fifthcard.core.errors import MediaError
from fifthcard.settings import PageOptions, active_convention

if TYPE_CHECKING:
    from fifthcard.vision.media.arrays import Image
    from fifthcard.vision.trick.events import Event
    from fifthcard.vision.trick.reading import Reading


def decode(shown: str | Iterable[Card | str], convention: Convention | str | None = None) -> Card:
    """The hidden card for four cards in the order shown."""
    return conventions.decode(shown, active_convention(convention))


def encode(hand: str | Iterable[Card | str], convention: Convention | str | None = None) -> Layout:
    """Which of five cards to hide, and the order in which to show the rest."""
    return conventions.encode(hand, active_convention(convention))


def layouts(hand: str | Iterable[Card | str], convention: Convention | str | None = None) -> list[Layout]:
    """Every legal way to lay out five cards."""
    return conventions.layouts(hand, active_convention(convention))


def read(
    photo: str | Path | Image,
    convention: Convention | str | None = None,
    *,
    letters: str | None = None,
    model: str | Path | None = None,
) -> Reading:
    """The cards in a picture file or in a BGR array of uint8, and the hidden card if they form a trick.

    Args:
        letters: The deck's language, which only a V needs: ``french`` or ``dutch``.
        model: A folder made by ``fifthcard train``, or 52-class Ultralytics weights.
    """
    from fifthcard.vision.pipeline import read_file, read_pixels
    from fifthcard.vision.recognition.loading import load_recogniser

    if isinstance(photo, str | Path):
        return read_file(Path(photo), load_recogniser(model), active_convention(convention), letters)
    if getattr(photo, "dtype", None) != "uint8" or photo.shape[2:] != (3,) or not photo.size:
        raise MediaError("a photo must be a path, or a uint8 array of shape (height, width, 3) in BGR order")
    return read_pixels(photo, load_recogniser(model), active_convention(convention), letters)


def watch(
    source: str | int | Path = 0,
    convention: Convention | str | None = None,
    *,
    order: str | None = None,
    letters: str | None = None,
    model: str | Path | None = None,
) -> Iterator[Event]:
    """The events of a camera, a video file, a stream, a ``browser`` or a ``phone``, as they happen.

    Args:
        order: ``auto``, ``time``, ``left`` or ``right``. The other options are those of ``read``.
    """
    from fifthcard.connections import connect
    from fifthcard.vision.pipeline import Pipeline

    chosen = active_convention(convention).changed(order=order)
    pipeline = Pipeline(chosen, letters=letters, model=model)
    with contextlib.ExitStack() as stack:
        connection = connect(stack, source, PageOptions(), pipeline.commands.put)
        yield from connection.addresses
        for event in pipeline.events(connection.source.frames()):
            connection.publish(event)
            yield event
