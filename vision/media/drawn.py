"""A source whose pictures are made as they are needed."""

from collections.abc import Generator, Iterator

from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.parallel import ahead


class Drawn:
    """``pictures`` come with their times."""

    live, sound, last_sound, rate = False, None, (), 30.0

    def __init__(self, pictures: Iterator[tuple[float, Image]], duration: float | None) -> None:
        self._pictures, self.duration = pictures, duration

    def frames(self) -> Generator[Frame | None]:
        return ahead((Frame.of(pixels, time) for time, pixels in self._pictures), 3)

    def close(self) -> None:
        """Nothing is held open."""
