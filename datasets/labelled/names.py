"""Reads labels from the names of folders and files."""

from pathlib import Path

from fifthcard.core.cards import Card, find_cards
from fifthcard.core.errors import CardError
from fifthcard.datasets.labelled.files import Entries, Entry, LeftOut
from fifthcard.vision.media.pictures import is_picture

_EXAMPLES = 4


def _names_a_card(name: str) -> bool:
    try:
        return bool(Card.parse(name))
    except CardError:
        return False


def read_folders(root: Path, files: list[Path]) -> Entries:
    """Folders named after cards, directly under the root or under one for each split."""
    pictures = [file for file in files if is_picture(file)]
    if any(_names_a_card(name) for name in {picture.parent.name for picture in pictures}):
        for picture in pictures:
            above = picture.relative_to(root).parts[:-2]
            if picture.parent != root or _names_a_card(root.name):
                yield Entry(picture, [picture.parent.name], "/".join(above))


def read_file_names(files: list[Path]) -> Entries:
    """Names such as ``7H_8S.jpg`` or ``ace_of_spades-2.png``. What other pictures show is unknown."""
    found = {file: find_cards(file.stem.split(".rf.")[0]) for file in files if is_picture(file)}
    unnamed = [file.name for file, cards in found.items() if not cards]
    if 2 * len(unnamed) <= len(found):
        yield from (Entry(file, list(map(str, cards))) for file, cards in found.items() if cards)
    if unnamed:
        yield LeftOut(
            f"no label file, and no card in the names of {len(unnamed)} pictures: {', '.join(unnamed[:_EXAMPLES])}"
        )
