"""Finds out what kind of labelled set a path is, and lists its pictures with their cards."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from fifthcard.core.cards import Card
from fifthcard.core.errors import CardError, DatasetError
from fifthcard.datasets.labelled import formats
from fifthcard.datasets.labelled.formats import Entry

MAX_FILES = 1_000_000
_TABLES = (".csv", ".tsv", ".txt")


@dataclass(frozen=True, slots=True)
class Labelled:
    """One picture and its cards, each once. ``ordered`` says that they are listed from left to right."""

    path: Path
    cards: tuple[Card, ...]
    ordered: bool = False
    source: str = ""
    scene: str = ""


@dataclass(frozen=True)
class LabelledSet:
    """``ignored`` counts the labels that name no card, such as jokers and backs."""

    format: str
    pictures: list[Labelled]
    ignored: Counter[str]


def _files(folder: Path) -> list[Path]:
    """Every file below a folder, shallowest first, without the hidden ones that systems leave behind."""
    files = []
    for path in folder.rglob("*"):
        if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts):
            files.append(path)
        if len(files) > MAX_FILES:
            raise DatasetError(f"{folder} is too large: the limit is {MAX_FILES:,} files")
    return sorted(files, key=lambda path: (len(path.parts), path))


def _readings(path: Path) -> Iterator[tuple[str, Iterable[Entry]]]:
    """Each format's reading of the path, the most explicit first. One that does not apply has no entries."""
    folder, alone = (path, False) if path.is_dir() else (path.parent, True)
    files = [path] if alone else _files(path)

    def ending(*suffixes: str) -> list[Path]:
        return [file for file in files if file.suffix.lower() in suffixes]

    tables = ending(*_TABLES) if alone else ending(*_TABLES[:2])
    yield (
        "CSV",
        (entry for file in tables for entry in formats.read_table(file, alone or file.stem.lower() == "labels")),
    )
    for file in ending(".yaml", ".yml"):
        yield "YOLO", formats.read_yolo(file)
    yield "COCO", (entry for file in ending(".json") for entry in formats.read_coco(file))
    yield "Pascal VOC", (entry for file in ending(".xml") for entry in formats.read_voc(file))
    for file in files:
        if file.name.lower() in ("classes.txt", "obj.names", "_darknet.labels"):
            yield "YOLO", formats.read_darknet(file, _files(folder) if alone else files)
    yield "a folder per card", formats.read_folders(folder, files)
    yield "cards in file names", formats.read_file_names(files)


def load_set(path: Path) -> LabelledSet:
    """Read YOLO, COCO, Pascal VOC, a CSV, a folder per card or cards in file names, from a folder or a file."""
    if not path.exists():
        raise DatasetError(f"{path} does not exist")
    for name, entries in _readings(path):
        ignored: Counter[str] = Counter()
        if pictures := [_labelled(entry, ignored) for entry in entries]:
            if ignored and not any(picture.cards for picture in pictures):
                raise DatasetError(f"no label in {path} names a card; they are {', '.join(list(ignored)[:8])}")
            return LabelledSet(name, pictures, ignored)
    raise DatasetError(
        f"{path} is not a labelled set: expected YOLO, COCO, Pascal VOC, a CSV with image and cards columns, "
        "a folder per card, or cards in the file names"
    )


def _labelled(entry: Entry, ignored: Counter[str]) -> Labelled:
    cards = []
    for name in entry.names:
        try:
            cards.append(Card.parse(name))
        except CardError:
            ignored[name] += 1
    ordered = entry.scene == "row" and len(cards) == len(entry.names) > 1
    return Labelled(entry.path, tuple(dict.fromkeys(cards)), ordered, entry.source, entry.scene)
