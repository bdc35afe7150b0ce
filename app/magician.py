"""The magician as one object, for a caller's own loop and for the command line alike."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from fifthcard.core.conventions import Convention
from fifthcard.core.errors import MediaError, ModelError
from fifthcard.settings import active_convention
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.pipeline import Pipeline, Step
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event

if TYPE_CHECKING:
    from fifthcard.vision.drawing.overlay import Overlay

_MOST_THREADS = 64


class Magician:
    """Watches one show, a frame at a time. The options that it shares with ``fifthcard.watch`` mean the same.

    Args:
        on_cue: Hold each answer back from the picture until the command ``cue``.
        clean: Draw only the answer.
        assist: Play the assistant instead.
        rate: Frames a second, for those that come without their time.
        threads: For the networks. A second makes a frame somewhat quicker, but costs more CPU.
    """

    def __init__(
        self,
        convention: Convention | str | None = None,
        *,
        order: str | None = None,
        letters: str | None = None,
        model: str | Path | None = None,
        on_cue: bool = False,
        clean: bool = False,
        assist: bool = False,
        rate: float = 30,
        threads: int = 1,
    ) -> None:
        if not 0 < rate < math.inf:
            raise MediaError(f"rate must be a positive number of frames a second, not {rate!r}")
        if not (isinstance(threads, int) and 1 <= threads <= _MOST_THREADS):
            raise ModelError(f"threads must be a whole number from 1 to {_MOST_THREADS}, not {threads!r}")
        self._convention = active_convention(convention).changed(order=order)
        self._pipeline = Pipeline(
            self._convention, letters=letters, model=model, on_cue=on_cue, assist=assist, threads=threads
        )
        self._on_cue, self._clean, self._rate = on_cue, clean, rate
        self._origin = 0.0
        self._latest: Step | None = None

    def see(self, frame: object, seconds: float | None = None) -> list[Event]:
        """Take the next frame, and give what happened. The frame is any picture in memory that ``read`` takes."""
        from fifthcard.vision.media.pictures import as_bgr

        last = self._latest.frame if self._latest else None
        if seconds is None:
            seconds = self._origin + last.time + 1 / self._rate if last else 0.0
        if not (isinstance(seconds, Real) and math.isfinite(seconds)):
            raise MediaError(f"a frame's time must be a number of seconds, not {seconds!r}")
        if last is None:
            self._origin = float(seconds)
        elif seconds - self._origin < last.time:
            raise MediaError(f"a frame's time, {seconds}, is before the last one's")
        self._latest = self._pipeline.step(Frame.of(as_bgr(frame), float(seconds) - self._origin))
        return self._on_the_caller_s_clock(self._latest.events)

    def finish(self) -> list[Event]:
        """No further frame will come, which concludes the last trick at once."""
        step = self._pipeline.finish()
        self._latest = self._latest and replace(step, frame=self._latest.frame)
        return self._on_the_caller_s_clock(step.events)

    def _on_the_caller_s_clock(self, events: list[Event]) -> list[Event]:
        return [replace(event, time=event.time + self._origin) for event in events]

    def send(self, command: str | Command) -> None:
        """Take a command such as ``undo`` or ``swap 2 3``, from any thread. Its events come with the next frame's."""
        self._pipeline.commands.put(command if isinstance(command, Command) else Command.parse(str(command)))

    def draw(self) -> Image:
        """A BGR copy of the last frame, with the overlay. Call it for every frame, since the reveal follows a card."""
        if not (self._latest and (frame := self._latest.frame)):
            raise MediaError("there is nothing to draw on before the first frame")
        self.overlay.draw(pixels := frame.pixels.copy(), frame.time, self._latest.view, self._latest.board)
        return pixels

    @cached_property
    def overlay(self) -> Overlay:
        """Draws in place, for the command line."""
        from fifthcard.own_deck import OwnDeck
        from fifthcard.vision.drawing.overlay import Overlay

        return Overlay(
            self._convention.name, self._clean, self._on_cue, OwnDeck().pictures(), search=self._pipeline.backs_in
        )

    def run(self, frames: Iterable[Frame | None]) -> Iterator[Step]:
        """Watch one of the program's own sources, whose frames are converted only when they are needed."""
        return self._pipeline.run(frames)
