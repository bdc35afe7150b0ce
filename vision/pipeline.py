"""Wires the rooms together for a show: frames to events."""

import os
import queue
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from fifthcard.core.conventions import Convention
from fifthcard.core.reasons import Code
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.recognition.loading import load_recogniser
from fifthcard.vision.recognition.recogniser import PHOTO, SceneState
from fifthcard.vision.recognition.sightings import SeenCard, View
from fifthcard.vision.recognition.video import VideoRecogniser
from fifthcard.vision.trick.assistant import Assistant
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event
from fifthcard.vision.trick.hints import Hints
from fifthcard.vision.trick.performance import Performance

FILE_THREADS = 2


def threads_for(source: object, drawn: bool) -> int:
    """For the networks. Only a file that is not drawn on has a core to spare and can be hurried."""
    return FILE_THREADS if isinstance(source, str | Path) and os.path.isfile(source) and not drawn else 1  # noqa: PTH113


@dataclass(frozen=True)
class Step:
    """One frame, the cards in it, what happened, and what displays then show.

    The frame is None while a live source is lost, and at the end.
    """

    frame: Frame | None
    view: View
    events: list[Event]
    board: Board


class Pipeline:
    """Plays the magician or, with ``assist``, the assistant, on one source's frames.

    Args:
        on_cue: Hold each answer back from the audience until the ``cue`` command.
        threads: For the networks.

    Attributes:
        commands: Any thread may put commands here; they take effect at the next step.
    """

    def __init__(
        self,
        convention: Convention,
        *,
        letters: str | None = None,
        model: str | Path | None = None,
        on_cue: bool = False,
        assist: bool = False,
        threads: int = 1,
    ) -> None:
        self.commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self._recogniser = load_recogniser(model, threads)
        self._video = VideoRecogniser(self._recogniser, letters)
        self._role = Assistant(convention) if assist else Performance(convention, on_cue)
        self._hints, self._board = Hints(), Board()
        self._time, self._no_picture = 0.0, Code.CAMERA_AWAITED
        self._searcher, self._live = ThreadPoolExecutor(1), False

    def run(self, frames: Iterable[Frame | None]) -> Iterator[Step]:
        """A step for each frame and, if the source ends on an unfinished thought, one more without a frame."""
        yield from map(self.step, frames)
        if (last := self.finish()).events:
            yield last

    def finish(self) -> Step:
        """The source has ended."""
        return self._taken(None, self._commanded() + self._role.finish())

    def events(self, frames: Iterable[Frame | None]) -> Iterator[Event]:
        return (event for step in self.run(frames) for event in step.events)

    def step(self, frame: Frame | None) -> Step:
        events = self._commanded()
        self._hints.note(events)
        if frame:
            self._time, self._no_picture, self._live = frame.time, Code.CAMERA_LOST, frame.live
            if frame.outage:
                self._role.interrupt(frame.outage)
            if self._video.update(frame):
                events += self._role.update(frame.time, self._video.view)
        events += self._hints.update(self._time, self._video.trouble if frame else self._no_picture)
        return self._taken(frame, events)

    def backs_in(self, pixels: Image) -> Future[tuple[SeenCard, ...]]:
        """The face-down cards in a frame, sought as in a photo. A live show goes on meanwhile."""
        settings, untouched = replace(PHOTO, every_mark=False), pixels.copy()
        search = self._searcher.submit(lambda: self._recogniser.recognise(untouched, settings, SceneState()).backs)
        if not self._live:
            wait([search])
        return search

    def _commanded(self) -> list[Event]:
        events: list[Event] = []
        while not self.commands.empty():
            events += self._role.command(self._time, self.commands.get())
        return events

    def _taken(self, frame: Frame | None, events: list[Event]) -> Step:
        self._board = reduce(Board.after, events, self._board)
        return Step(frame, self._video.view, events, self._board)
