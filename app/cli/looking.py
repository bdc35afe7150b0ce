"""The commands that watch a performance: watch, demo and cameras."""

from typing import TYPE_CHECKING, Any

import click

from fifthcard.cli.options import PATH, PORT, as_json, choice, options, seeing, with_convention, with_pages
from fifthcard.cli.outputs import claim, files_of, overwrite
from fifthcard.core.conventions import CHOICES, Convention
from fifthcard.core.printing import printable
from fifthcard.settings import PageOptions

if TYPE_CHECKING:
    from fifthcard.vision.media.sources import Source

outputs = options(
    click.option("--output", "-o", type=PATH, help="Also record the picture, as H.264, to this .mp4 file."),
    overwrite,
    as_json,
    click.option("--no-window", is_flag=True, help="Show no window."),
)
_staging = options(
    outputs,
    click.option("--reveal", type=choice(["auto", "cue"]), default="auto", help="cue: hold the answer until Space."),
    click.option("--clean", is_flag=True, help="Draw only the answer, for a projector or OBS."),
    click.option("--full-screen", "--fullscreen", "full_screen", is_flag=True, help="Start in full screen."),
    click.option("--audience", is_flag=True, help="Serve the picture on this computer, for OBS or a browser."),
    click.option("--audience-port", type=PORT, help="Its port. [default: 8766, or any that is free]"),
    click.option("--verbose", "-v", is_flag=True, help="Log the leading stories, and so why it reveals or waits."),
    with_pages,
)


def stage(source: str | Source, convention: Convention, pages: PageOptions, overwrite: bool, **settings: Any) -> None:
    """Check the options of a show, and run it."""
    from fifthcard.show import ShowOptions, perform

    show = ShowOptions(**settings)
    claim([show.output], files_of(source) if isinstance(source, str) else (), overwrite)
    if show.no_window and show.full_screen:
        raise click.UsageError("--full-screen needs the window")
    if show.no_window and show.audience_port is not None and not show.audience:
        raise click.UsageError("--audience-port needs --audience")
    perform(source, convention, show, pages)


@click.command()
@click.argument("source", default="0")
@_staging
@click.option(
    "--order",
    type=choice(CHOICES["order"]),
    help="Order the cards by time, or by position from the left or the right. [default: auto; left for epfl]",
)
@seeing
@with_convention
def watch(source: str, convention: Convention, pages: PageOptions, **settings: Any) -> None:
    """Watch a performance and reveal the fifth card.

    SOURCE is a camera's number (the default is 0) or name, a video file, a stream's URL, 'browser' for this
    computer's camera through a web page, or 'phone'.

    Keys: U undo, N new trick, T read the table afresh, R reverse the row, S 2 3 swap two slots, E 2 Q H enter a
    slot's card, Space, Right or Page Down cue, F full screen, Q quit.
    """

    stage(source, convention, pages, **settings)


@click.command()
@_staging
@click.option("--seed", type=click.IntRange(0), default=8, help="Picks the cards.")
@with_convention
def demo(seed: int, convention: Convention, pages: PageOptions, **settings: Any) -> None:
    """Render a performance and watch it, with no camera or cards."""
    from fifthcard.datasets.rendering.film import Film
    from fifthcard.datasets.rendering.scripts import demo_script
    from fifthcard.vision.media.drawn import Drawn

    script = demo_script(seed, convention)
    frames = Film(script, seed, None, (1280, 720)).frames()
    stage(Drawn(frames, script.duration), convention, pages, **settings)


@click.command()
def cameras() -> None:
    """List the cameras by number and name."""
    from fifthcard.vision.media.cameras import list_cameras

    click.echo(
        "\n".join(printable(f"{camera.number}  {camera.name}") for camera in list_cameras()) or "no cameras found"
    )
