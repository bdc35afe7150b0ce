"""Reads a CSV of labels: a row for each picture or each box, or a column for each card."""

import contextlib
import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fifthcard.core.cards import Card, parse_cards
from fifthcard.core.errors import CardError, DatasetError
from fifthcard.datasets.labelled.files import Entries, Entry, find_picture, read_text
from fifthcard.vision.media.pictures import is_picture

# Each without spaces and underscores, best first.
_IMAGE = ("image", "images", "file", "filename", "filepath", "filepaths", "imagepath", "imagename", "photo", "path")
_CARDS = ("cards", "card", "class", "classname", "label", "labels")


def _plain(cell: str) -> str:
    return re.sub(r"[\s_]", "", cell.lower())


def _card_columns(row: list[str]) -> dict[int, str]:
    cards = {}
    for column, cell in enumerate(row):
        with contextlib.suppress(CardError):
            cards[column] = str(Card.parse(cell))
    return cards


def _names_in(cell: str) -> list[str]:
    try:
        return [str(card) for card in parse_cards(cell)]
    except CardError:
        parts = re.split(r"[,;|]" if " of " in cell.lower() else r"[\s,;|]", cell)
        return [name for part in parts if (name := part.strip("[]'\" "))]


def read_table(path: Path) -> Entries:
    """A CSV with any common separator, whose header may come after title rows."""
    text = read_text(path)
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            for row in rows:
                header = list(map(_plain, row))
                image, cards = (next((name for name in names if name in header), None) for names in (_IMAGE, _CARDS))
                if image and (cards or len(_card_columns(row)) > 1):
                    if header.count(image) > 1 or header.count(cards or image) > 1:
                        raise DatasetError(f"{path} has two image or cards columns")
                    yield from _entries(path, header, image, cards, ((rows.line_num, row) for row in rows))
                    return
        except csv.Error as error:
            raise DatasetError(f"{path}, line {rows.line_num}: {error}") from None
    raise DatasetError(f"{path} has no header row with the columns image and cards")


def _entries(
    path: Path, header: list[str], image_column: str, cards_column: str | None, rows: Iterable[tuple[int, list[str]]]
) -> Iterator[Entry]:
    entries, one_hot = dict[str, Entry](), _card_columns(header)
    for line, row in rows:
        cells = dict(zip(header, (cell.strip() for cell in row)))
        ticked = " ".join(card for column, card in one_hot.items() if cells.get(header[column]) == "1")
        image, cards = cells.get(image_column, ""), cells.get(cards_column, "") if cards_column else ticked
        if (not cards and not is_picture(Path(image))) or _plain(cards) == cards_column:
            continue  # An empty row, a note, or the header once more.
        if any(cell.strip() for cell in row[len(header) :]):
            raise DatasetError(f"{path}, line {line}: more cells than columns; put quotes around the list of cards")
        if not image:
            raise DatasetError(f"{path}, line {line}: cards without an image")
        if image not in entries:
            split = path.stem.split("_")[0]  # As in TensorFlow's train_labels.csv, beside train/.
            picture = find_picture(image, *(path.parent / part for part in ("", "images", split, f"images/{split}")))
            scene = cells.get("scene", "").lower() or ("row" if cells.get("hidden") else "")
            entries[image] = Entry(picture, [], cells.get("source") or cells.get("dataset", ""), scene)
        entries[image].names.extend(_names_in(cards))
    if not entries:
        raise DatasetError(f"{path} lists no pictures")
    yield from entries.values()
