"""Runs a source through the watcher, and hands every step to the terminal, the window, the file and the peek page."""

import contextlib
import json
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
from tqdm import tqdm

from fifthcard.core.conventions import Convention
from fifthcard.datasets.arrays import Image
from fifthcard.vision.assistant import Assistant
from fifthcard.vision.edges import fitted
from fifthcard.vision.events import Board, Event
from fifthcard.vision.overlay import Overlay
from fifthcard.vision.parallel import ahead
from fifthcard.vision.performance import Performance
from fifthcard.vision.recogniser import VIDEO_THREADS, load_recogniser
from fifthcard.vision.sightings import SeenCard, View
from fifthcard.vision.sources import Live, Recording, Source
from fifthcard.vision.watcher import Step, Watcher
from fifthcard.vision.writer import VideoWriter
from fifthcard.window import Window, why_no_window


@dataclass(frozen=True)
class Staging:
    """The options of ``fifthcard watch``. With ``assist``, the program plays the assistant instead."""

    output: Path | None = None
    as_json: bool = False
    no_window: bool = False
    reveal: str = "auto"
    clean: bool = False
    peek: bool = False
    lan: bool = False
    port: int | None = None
    letters: str | None = None
    model: Path | None = None
    assist: bool = False


class Picture:
    """The audience's picture, in a window, a file or both."""

    def __init__(self, overlay: Overlay, window: Window | None, writer: VideoWriter | None) -> None:
        self._overlay, self._window, self._writer = overlay, window, writer
        self._board, self._view, self._cards = Board(), View(), list[SeenCard]()
        self._last: Image | None = None

    def show(self, step: Step) -> None:
        for event in step.events:
            self._board = self._board.after(event)
        if step.frame:
            self._last, time = step.frame.pixels, step.frame.time
            if step.view is not self._view:
                self._view, self._cards = step.view, [fitted(self._last, card) for card in step.view.cards]
            self._overlay.draw(self._last, time, self._cards, self._board)
            if self._writer:
                self._writer.write(self._last, time)
                self._writer.write_sound(step.frame.sound)
            if self._window:
                self._window.show(self._last, time)
        elif self._window and self._last is not None:
            self._window.show(self._overlay.stalled(self._last, self._board), None)


@contextlib.contextmanager
def _interruptions() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C or termination into a request to stop between two frames."""
    stop, before = threading.Event(), {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def request(*_: object) -> None:
        stop.set()
        restore()

    for number in before:
        signal.signal(number, request)
    try:
        yield stop
    finally:
        restore()


def _converted(step: Step) -> Step:
    """Convert the frame's pixels now, since a source's converter serves one thread only."""
    _ = step.frame and step.frame.pixels
    return step


def _say(event: Event, as_json: bool) -> None:
    with tqdm.external_write_mode():
        click.echo(json.dumps(event.as_json()) if as_json else f"{event.time:6.1f} s  {event}")


def perform(open_source: Callable[[], Source], convention: Convention, staging: Staging) -> None:
    """Watch a source until it ends or the user stops."""
    cv2.setNumThreads(1)  # Frames are small jobs, and idle workers spin.
    on_cue = staging.reveal == "cue"
    with contextlib.ExitStack() as stack:
        source = stack.enter_context(contextlib.closing(open_source()))
        if isinstance(source, Live) and source.name.startswith("camera"):
            click.echo("fifthcard: {} gives {}x{}".format(source.name, *source.size), err=True)
        role = Assistant(convention) if staging.assist else Performance(convention, on_cue)
        watcher = Watcher(load_recogniser(staging.model, VIDEO_THREADS), role, staging.letters)
        writer = window = page = None
        if staging.output:
            writer = stack.enter_context(
                VideoWriter(staging.output, source.rate, source.sound, source.origin, source.live)
            )
        if not staging.no_window:
            if reason := why_no_window():
                click.echo(f"fifthcard: {reason}; carrying on without a window", err=True)
            else:
                window = stack.enter_context(
                    contextlib.closing(Window(watcher.commands.put, source.live, staging.clean))
                )
        if staging.peek or staging.lan:
            from fifthcard.peek import PeekServer

            page = stack.enter_context(contextlib.closing(PeekServer(watcher.commands.put, staging.lan, staging.port)))
            _say(Event("peek", 0.0, url=page.url), staging.as_json)
            page.print_code(sys.stderr)
        picture = Picture(Overlay(convention.name, staging.clean, on_cue), window, writer) if window or writer else None
        layout = "{percentage:3.0f}% |{bar}| {n:.0f} of {total:.0f} s, {remaining} left"
        bar = stack.enter_context(
            tqdm(total=source.duration, disable=not source.duration or None, leave=False, bar_format=layout)
        )
        stop = stack.enter_context(_interruptions())
        steps = watcher.run(source.frames())
        if writer and not (
            window or page or source.live
        ):  # With nobody to wait for, recognition runs ahead of encoding.
            steps = stack.enter_context(contextlib.closing(ahead(map(_converted, steps), 6)))
        for step in steps:
            for event in step.events:
                if page:
                    page.publish(event)
                _say(event, staging.as_json)
            if picture:
                picture.show(step)
            if step.frame and source.duration:
                bar.update(min(step.frame.time, source.duration) - bar.n)
            if stop.is_set():
                raise click.Abort
            if window and window.closed:
                return
        if writer and isinstance(source, Recording):
            writer.write_sound(source.last_sound)
        if window:
            window.linger()
