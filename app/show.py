"""Runs a source through the pipeline, and hands every step to the terminal, the window, the file and the peek page."""

import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import cv2

from fifthcard.audience import AudiencePicture
from fifthcard.connections import Connection, connect
from fifthcard.core.conventions import Convention
from fifthcard.keys import HELP
from fifthcard.magician import Magician
from fifthcard.settings import PageOptions
from fifthcard.terminal import say
from fifthcard.vision.media.live import Live
from fifthcard.vision.media.sources import Source
from fifthcard.vision.pipeline import Step, threads_for
from fifthcard.vision.trick.events import Event
from fifthcard.window import Window, why_no_window

_PROGRESS = "{percentage:3.0f}% |{bar}| {n:.0f} of {total:.0f} s, {remaining} left"


@dataclass(frozen=True)
class ShowOptions:
    """The options of ``fifthcard watch``. With ``assist``, the program plays the assistant instead."""

    output: Path | None = None
    as_json: bool = False
    no_window: bool = False
    reveal: str = "auto"
    clean: bool = False
    full_screen: bool = False
    audience: bool = False
    audience_port: int | None = None
    verbose: bool = False
    letters: str | None = None
    model: Path | None = None
    assist: bool = False


@contextmanager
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


@contextmanager
def _logging_stories() -> Iterator[None]:
    logger, handler = logging.getLogger("fifthcard"), logging.StreamHandler(sys.stderr)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)


class _Outputs:
    """Whichever of the terminal, the file, the window and the peek page the options ask for. ``stack`` closes them."""

    def __init__(self, stack: ExitStack, connection: Connection, magician: Magician, options: ShowOptions) -> None:
        source = self._source = connection.source
        self._connection, self._as_json = connection, options.as_json
        self._writer = self._window = self._picture = self._bar = None
        if options.output:
            from fifthcard.vision.media.writer import VideoWriter

            writer = VideoWriter(options.output, source.rate, source.sound, source.live)
            self._writer = stack.enter_context(writer)
        no_display = None if options.no_window else why_no_window()
        if not (options.no_window or no_display):
            title = "fifthcard" if options.clean else f"fifthcard: {HELP}"  # An audience can read a title.
            self._window = stack.enter_context(closing(Window(magician.send, title, options.full_screen)))
        if options.reveal == "cue" and not (self._window or connection.remote):
            raise click.UsageError("--reveal cue needs a way to give the cue: a window, --peek or --lan")
        for event in connection.addresses:
            say(event, options.as_json)
        audience = None
        if options.audience or no_display:
            from fifthcard.web.audience import AudiencePage

            audience = stack.enter_context(closing(AudiencePage(options.audience_port)))
            if options.audience:
                say(Event("audience", 0.0, url=audience.url), options.as_json)
            else:
                click.echo(f"fifthcard: {no_display}; carrying on without a window, at {audience.url}", err=True)
        if self._window or audience or self._writer:
            self._picture = AudiencePicture(
                magician.overlay, source, self._window, audience, self._writer, not options.audience
            )
        if source.duration and sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = stack.enter_context(tqdm(total=source.duration, leave=False, bar_format=_PROGRESS))

    @property
    def closed(self) -> bool:
        return self._window is not None and self._window.closed

    def show(self, step: Step) -> None:
        for event in step.events:
            self._connection.publish(event)
            say(event, self._as_json)
        if self._picture:
            self._picture.show(step)
        if step.frame and self._source.duration and self._bar is not None:
            self._bar.update(min(step.frame.time, self._source.duration) - self._bar.n)

    def finish(self) -> None:
        if self._writer:
            self._writer.write_sound(self._source.last_sound)
        if self._picture:
            self._picture.finish()


def perform(source: str | Source, convention: Convention, options: ShowOptions, pages: PageOptions) -> None:
    """Watch a source until it ends or the user stops."""
    cv2.setNumThreads(1)  # Frames are small jobs, and idle workers spin.
    with ExitStack() as stack:
        if options.verbose:
            stack.enter_context(_logging_stories())
        drawn = bool(options.output or options.audience or not options.no_window)
        magician = Magician(
            convention,
            letters=options.letters,
            model=options.model,
            on_cue=options.reveal == "cue",
            clean=options.clean,
            assist=options.assist,
            threads=threads_for(source, drawn),
        )
        connection = connect(stack, source, pages, magician.send, true_colours=drawn)
        if isinstance(opened := connection.source, Live) and opened.name.startswith("camera"):
            click.echo("fifthcard: {} gives {}x{}".format(opened.name, *opened.size), err=True)
        outputs = _Outputs(stack, connection, magician, options)
        stop = stack.enter_context(_interruptions())
        for step in magician.run(opened.frames()):
            outputs.show(step)
            if stop.is_set():
                raise click.Abort
            if outputs.closed:
                return
        outputs.finish()
