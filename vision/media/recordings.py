"""Sources that give every frame: video files, and pictures that are made as they are needed."""

from collections.abc import Generator, Iterator

import cv2  # noqa: F401  # Before av, or imshow hangs on Linux.

# isort: split
import av
from av.container import InputContainer

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame, Unpacker
from fifthcard.vision.media.parallel import ahead


class Recording:
    """A video of known length. Every frame is given, with the sound that precedes it."""

    live = False

    def __init__(self, container: InputContainer, name: str) -> None:
        self.name, self._container = name, container
        self._video = container.streams.video[0]
        self._video.thread_type = "AUTO"
        self.sound = next((stream for stream in container.streams.audio if stream.codec_context), None)
        self.rate = float(self._video.average_rate or self._video.guessed_rate or 30)
        self.origin = (container.start_time or 0) / av.time_base
        """The file's own timestamp for time 0."""
        self.duration = container.duration / av.time_base if container.duration else None
        self.last_sound: list[av.Packet[av.AudioStream]] = []
        """The sound that follows the latest frame."""
        # Far enough ahead to keep decoding through a burst of looks, within about 30 MB.
        self._frames = ahead(
            self._decode(), min(48, max(3, 18_000_000 // max(1, self._video.width * self._video.height)))
        )

    def _decode(self) -> Iterator[Frame]:
        unpacker, time, reached, packets, damaged = Unpacker(self._video), None, 0.0, 0, False
        try:
            for packet in self._container.demux(*filter(None, (self._video, self.sound))):
                if packet.pts is not None and packet.time_base:
                    reached = max(
                        reached, float((packet.pts + (packet.duration or 0)) * packet.time_base) - self.origin
                    )
                if packet.stream is not self._video:
                    if packet.size:
                        self.last_sound.append(packet)  # type: ignore[arg-type]
                    continue
                packets += packet.size > 0
                damaged |= packet.is_corrupt
                try:
                    pictures = self._video.decode(packet)
                except av.InvalidDataError:
                    if time is None:  # A recording may begin between key frames.
                        continue
                    raise
                for picture in pictures:
                    stamp = None if picture.time is None else max(0.0, picture.time - self.origin)
                    if time is not None and (stamp is None or stamp <= time):
                        stamp = time + 1 / self.rate
                    time = stamp or 0.0
                    yield unpacker.frame(picture, time, self.last_sound)
                    self.last_sound = []
        except av.FFmpegError:
            damaged = True
        if time is None:
            raise MediaError(f"{self.name} holds no readable frames")
        counted = self._video.frames
        if damaged or (self.duration and reached < self.duration - 0.5 and not 0 < counted <= packets):
            raise MediaError(f"{self.name} is damaged or cut short: the results stop at {time:.1f} s")

    def frames(self) -> Generator[Frame | None, None, None]:
        return self._frames

    def close(self) -> None:
        self._frames.close()  # The decoding thread must stop before its file goes.
        self._container.close()


class Drawn:
    """Frames that are made as they are needed, each with its time."""

    live, sound, origin, rate = False, None, 0.0, 30.0

    def __init__(self, pictures: Iterator[tuple[float, Image]], duration: float) -> None:
        self._pictures, self.duration = pictures, duration

    def frames(self) -> Generator[Frame | None, None, None]:
        return ahead((Frame.of(pixels, time) for time, pixels in self._pictures), 3)

    def close(self) -> None:
        """Nothing is held open."""
