"""The command that reads photos."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fifthcard.cli.options import PATH, as_json, choice, seeing, with_convention
from fifthcard.cli.outputs import claim, overwrite
from fifthcard.core.cards import join
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import MediaError
from fifthcard.core.printing import printable, redacted
from fifthcard.core.reasons import Code

if TYPE_CHECKING:
    from fifthcard.vision.trick.reading import Reading


def _copies(images: list[Path], output: Path | None, one_photo: bool) -> dict[Path, Path]:
    """Where each photo's annotated copy goes."""
    from fifthcard.vision.media.pictures import format_for

    if output is None:
        return {}
    if output.suffix and not output.is_dir():
        if not one_photo:
            raise click.UsageError("with several photos, --output must be a folder")
        format_for(output)
        return {images[0]: output}
    copies, taken = {}, Counter[str]()
    for image in dict.fromkeys(images):
        taken[stem := image.stem.lower()] += 1
        copies[image] = output / f"{image.stem}-cards{taken[stem] if taken[stem] > 1 else ''}.jpg"
    return copies


def _described(reading: Reading) -> str:
    cards = " ".join(str(seen.card or ("joker" if seen.joker else "??")) for seen in reading.seen)
    if reading.hidden:
        return f"{join(reading.cards)} -> {reading.hidden}, the {reading.hidden.name}"
    return f"{cards} ({reading.reason})" if cards else "no cards"


def _print(image: Path, result: Reading | MediaError, as_json: bool) -> None:
    from fifthcard.vision.trick.reading import Reading

    if isinstance(result, MediaError):
        click.echo(f"fifthcard: {result}", err=True)
        if as_json:
            nothing = Reading((), None, str(result), code=Code.BAD_PICTURE)
            click.echo(json.dumps({"image": redacted(str(image)), **nothing.as_json(), "error": True}))
    elif as_json:
        click.echo(json.dumps({"image": str(image), **result.as_json()}))
    else:
        click.echo(f"{printable(str(image))}: {_described(result)}")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PHOTOS_OR_FOLDERS...")
@click.option("--output", "-o", type=PATH, help="Write an annotated copy: a file name for one photo, or a folder.")
@overwrite
@as_json
@click.option("--order", type=choice(["left", "right"]), help="The side from which a row is read. [default: left]")
@seeing
@with_convention
def read(
    paths: tuple[Path, ...],
    output: Path | None,
    overwrite: bool,
    as_json: bool,
    letters: str | None,
    model: Path | None,
    convention: Convention,
) -> int:
    """Read the cards in photos, and decode a row of four."""
    from tqdm import tqdm

    from fifthcard.own_deck import OwnDeck
    from fifthcard.vision.drawing.overlay import draw_reading
    from fifthcard.vision.media.parallel import on_all_cores
    from fifthcard.vision.media.pictures import load_picture, pictures_in, save_picture
    from fifthcard.vision.photos import read_file
    from fifthcard.vision.recognition.loading import load_recogniser

    images = [image for path in paths for image in (pictures_in(path) if path.is_dir() else [path])]
    copies = _copies(images, output, one_photo=images == [paths[0]])
    claim(copies.values(), images, overwrite)
    if output and output not in copies.values():
        output.mkdir(parents=True, exist_ok=True)
    recogniser, pictures = (
        load_recogniser(model, 2 if len(images) == 1 else 1),
        OwnDeck().pictures() if copies else None,
    )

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
    progress = tqdm(images, unit="photo", disable=len(images) == 1 or None, leave=False)
    for image, result in zip(progress, on_all_cores(attempt, images)):
        failed |= isinstance(result, MediaError)
        with tqdm.external_write_mode():
            _print(image, result, as_json)
    return int(failed)
