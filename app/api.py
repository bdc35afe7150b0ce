"""The public functions. Each takes a convention, a preset's name, or None for the saved default."""

import contextlib
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from fifthcard.core import conventions
from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention, Layout
from fifthcard.core.errors import MediaError
from fifthcard.settings import PageOptions, active_convention

if TYPE_CHECKING:
    import PIL.Image

    from fifthcard.photo import Reading
    from fifthcard.vision.media.arrays import Image
    from fifthcard.vision.trick.events import Event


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
    photo: str | PathLike[str] | bytes | Image | PIL.Image.Image,
    convention: Convention | str | None = None,
    *,
    letters: str | None = None,
    model: str | Path | None = None,
) -> Reading:
    """The cards in a photo, and the hidden card if they form a trick.

    Args:
        photo: A file, its bytes, a Pillow image, or a grey, BGR or BGRA array of uint8.
        letters: The deck's language, which only a V needs: ``french`` or ``dutch``.
        model: A folder made by ``fifthcard train``, or 52-class Ultralytics weights.
    """
    from fifthcard.photo import Reading
    from fifthcard.vision.media.pictures import as_bgr, load_reduced
    from fifthcard.vision.photos import ENOUGH_PIXELS, read_pixels
    from fifthcard.vision.recognition.loading import load_recogniser

    if isinstance(photo, str | PathLike):
        pixels, scale = load_reduced(Path(photo), ENOUGH_PIXELS)
    elif isinstance(photo, bytes | bytearray | memoryview):
        pixels, scale = load_reduced(bytes(photo), ENOUGH_PIXELS)
    else:
        pixels, scale = as_bgr(photo), 1.0
    chosen = active_convention(convention)
    return Reading.of(read_pixels(pixels, load_recogniser(model), chosen, letters), pixels, scale, chosen.name)


def watch(
    source: str | int | Path | Iterable[object] = 0,
    convention: Convention | str | None = None,
    *,
    order: str | None = None,
    letters: str | None = None,
    model: str | Path | None = None,
    rate: float = 30,
) -> Iterator[Event]:
    """The events of a source, as they happen.

    Args:
        source: Any that the command takes; or frames, each a picture in memory or ``(seconds, picture)``.
        order: ``auto``, ``time``, ``left`` or ``right``. ``letters`` and ``model`` are those of ``read``.
        rate: Frames a second, for those that come without their time.
    """
    from fifthcard.connections import connect
    from fifthcard.magician import Magician
    from fifthcard.vision.pipeline import threads_for

    threads = threads_for(source, drawn=False)
    magician = Magician(convention, order=order, letters=letters, model=model, rate=rate, threads=threads)
    if isinstance(source, str | int | Path):
        with contextlib.ExitStack() as stack:
            connection = connect(stack, source, PageOptions(), magician.send, true_colours=False)
            yield from connection.addresses
            for event in (event for step in magician.run(connection.source.frames()) for event in step.events):
                connection.publish(event)
                yield event
        return
    if not isinstance(source, Iterable) or getattr(source, "shape", ())[2:] in ((3,), (4,)):
        raise MediaError("a source must be a camera, a video or a series of frames; for one picture, use read")
    for item in source:
        seconds, picture = item if isinstance(item, tuple | list) and len(item) == 2 else (None, item)
        yield from magician.see(picture, seconds)
    yield from magician.finish()
