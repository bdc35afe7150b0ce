"""The commands that look at cards: watch, read, demo and cameras."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fifthcard.cli.options import PATH, PORT, as_json, choice, options, protect, seeing, with_convention, with_pages
from fifthcard.core.cards import join
from fifthcard.core.conventions import CHOICES, Convention
from fifthcard.core.errors import MediaError
from fifthcard.core.reasons import Code
from fifthcard.settings import PageOptions

if TYPE_CHECKING:
    from fifthcard.vision.trick.reading import Reading

outputs = options(
    click.option("--output", "-o", type=PATH, help="Also record the picture, as H.264, to this .mp4 file."),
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

    SOURCE is a camera's number (the default is 0), a video file, a stream's URL, 'browser' for this computer's
    camera through a web page, or 'phone'.

    Keys: U undo, N new trick, T read the table afresh, R reverse the row, S 2 3 swap two slots, E 2 Q H enter a
    slot's card, Space, Right or Page Down cue, F full screen, Q quit.
    """
    from fifthcard.show import ShowOptions, perform

    protect(filter(None, [settings["output"]]), [Path(source), Path(source.removeprefix("file://"))])
    perform(source, convention, ShowOptions(**settings), pages)


@click.command()
@_staging
@click.option("--seed", type=click.IntRange(0), default=8, help="Picks the cards.")
@with_convention
def demo(seed: int, convention: Convention, pages: PageOptions, **settings: Any) -> None:
    """Render a performance and watch it, with no camera or cards."""
    from fifthcard.datasets.rendering.film import Film
    from fifthcard.datasets.rendering.scripts import demo_script
    from fifthcard.show import ShowOptions, perform
    from fifthcard.vision.media.recordings import Drawn

    script = demo_script(seed, convention)
    frames = Film(script, seed, None, (1280, 720)).frames()
    perform(Drawn(frames, script.duration), convention, ShowOptions(**settings), pages)


def _copies(images: tuple[Path, ...], output: Path | None) -> dict[Path, Path]:
    """Where each photo's annotated copy goes."""
    if output is None:
        return {}
    if output.suffix and not output.is_dir():
        if len(images) > 1:
            raise click.UsageError("with several photos, --output must be a folder")
        copies = {images[0]: output}
    else:
        copies, taken = {}, dict[str, int]()
        for image in images:
            repeat = taken[image.stem.lower()] = taken.get(image.stem.lower(), 0) + 1
            copies[image] = output / f"{image.stem}-cards{repeat if repeat > 1 else ''}.jpg"
        output.mkdir(parents=True, exist_ok=True)
    protect(copies.values(), images)
    return copies


def _described(reading: "Reading") -> str:
    cards = " ".join(str(seen.card or ("joker" if seen.joker else "??")) for seen in reading.seen)
    if reading.hidden:
        return f"{join(reading.cards)} -> {reading.hidden}, the {reading.hidden.name}"
    return f"{cards} ({reading.reason})" if cards else "no cards"


@click.command()
@click.argument("images", nargs=-1, required=True, type=PATH)
@click.option("--output", "-o", type=PATH, help="Write an annotated copy: a file name for one photo, or a folder.")
@as_json
@click.option("--order", type=choice(["left", "right"]), help="The side from which a row is read. [default: left]")
@seeing
@with_convention
def read(
    images: tuple[Path, ...],
    output: Path | None,
    as_json: bool,
    letters: str | None,
    model: Path | None,
    convention: Convention,
) -> int:
    """Read the cards in photos, and decode a row of four."""
    from fifthcard.own_deck import OwnDeck
    from fifthcard.vision.drawing.overlay import draw_reading
    from fifthcard.vision.media.parallel import on_all_cores
    from fifthcard.vision.media.pictures import load_picture, save_picture
    from fifthcard.vision.pipeline import read_file
    from fifthcard.vision.recognition.loading import load_recogniser
    from fifthcard.vision.trick.reading import Reading

    copies, recogniser = _copies(images, output), load_recogniser(model, 2 if len(images) == 1 else 1)
    pictures = OwnDeck().pictures() if copies else None

    def attempt(image: Path) -> Reading | MediaError:
        try:
            reading = read_file(image, recogniser, convention, letters)
            if copies:
                draw_reading(pixels := load_picture(image), reading, convention.name, pictures)
                save_picture(copies[image], pixels)
        except MediaError as error:
            return error
        return reading

    failed = False
    for image, result in zip(images, on_all_cores(attempt, images)):
        if isinstance(result, MediaError):
            failed = True
            click.echo(f"fifthcard: {result}", err=True)
            if as_json:
                click.echo(
                    json.dumps(
                        {
                            "image": str(image),
                            **Reading((), None, str(result), code=Code.BAD_PICTURE).as_json(),
                            "error": True,
                        }
                    )
                )
        else:
            click.echo(
                json.dumps({"image": str(image), **result.as_json()}) if as_json else f"{image}: {_described(result)}"
            )
    return int(failed)


@click.command()
def cameras() -> None:
    """List the cameras by number and name."""
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    from cv2_enumerate_cameras import enumerate_cameras

    found = {camera.index % 100: camera.name for camera in reversed(enumerate_cameras())}  # Hundreds name a backend.
    click.echo("\n".join(f"{number}  {name}" for number, name in sorted(found.items())) or "no cameras found")
