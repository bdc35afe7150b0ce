"""Finds out what kind of labelled set a path is, and lists its pictures with their cards."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from fifthcard.core.cards import Card
from fifthcard.core.errors import CardError, DatasetError
from fifthcard.datasets.labelled.annotations import read_coco, read_labelme, read_voc
from fifthcard.datasets.labelled.files import Entries, Entry, LeftOut
from fifthcard.datasets.labelled.names import read_file_names, read_folders
from fifthcard.datasets.labelled.tables import read_table
from fifthcard.datasets.labelled.yolo import read_darknet, read_yolo

MAX_FILES = 1_000_000
_CLASS_LISTS = ("classes.txt", "obj.names", "classes.names", "_darknet.labels")
_LABEL_FILES = ("labels", "data", "annotations", "_annotations")
_SNIFF = 4096  # Bytes.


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
    """``ignored`` counts the labels that name no card, such as jokers. ``left_out`` says what else is not scored."""

    format: str
    pictures: list[Labelled]
    ignored: Counter[str]
    left_out: list[str]


def _files(folder: Path) -> list[Path]:
    """Every file below a folder, shallowest first, without the hidden ones that systems leave behind."""
    files = []
    for path in folder.rglob("*"):
        if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts):
            files.append(path)
        if len(files) > MAX_FILES:
            raise DatasetError(f"{folder} is too large: the limit is {MAX_FILES:,} files")
    return sorted(files, key=lambda path: (len(path.parts), path))


def _each(files: Iterable[Path], parse: Callable[[Path], Entries], sign: bytes, faults: list[str]) -> Entries:
    """A file's fault stops the run only if the file is evidently a part of the set: by its name, or by a sign in it."""
    for file in files:
        try:
            yield from list(parse(file))
        except DatasetError as error:
            if file.stem.lower() in _LABEL_FILES or re.search(sign, _start_of(file), re.IGNORECASE | re.MULTILINE):
                raise
            faults.append(str(error))


def _start_of(file: Path) -> bytes:
    with contextlib.suppress(OSError), file.open("rb") as opened:
        return opened.read(_SNIFF).replace(b"\0", b"")
    return b""


def _readings(path: Path, faults: list[str]) -> Iterator[tuple[str, Entries]]:
    """Each format's reading of the path, the most explicit first. One that does not apply has no entries."""
    folder, alone = (path, False) if path.is_dir() else (path.parent, True)
    files = [path] if alone else _files(path)

    def ending(*suffixes: str) -> list[Path]:
        return [file for file in files if file.suffix.lower() in suffixes]

    class_lists = [file for file in files if file.name.lower() in _CLASS_LISTS]
    tables = ending(".csv", ".tsv", *[".txt"] * (alone and not class_lists))
    yield "CSV", _each(tables, read_table, rb"(image|file|photo|path).*(card|class|label)|card.*image", faults)
    for file in ending(".yaml", ".yml"):
        yield "YOLO", _each([file], read_yolo, rb"^names\s*:", faults)
    yield "COCO", _each(ending(".json"), read_coco, rb'"(images|annotations|categories)"', faults)
    yield "LabelMe", _each(ending(".json"), read_labelme, rb'"shapes"', faults)
    yield "Pascal VOC", _each(ending(".xml"), read_voc, rb"<annotation", faults)
    for file in class_lists:
        yield "YOLO", read_darknet(file, _files(folder) if alone else files)
    yield "a folder per card", read_folders(folder, files)
    yield "cards in file names", read_file_names(files)


def load_set(path: Path) -> LabelledSet:
    """Read YOLO, COCO, LabelMe, Pascal VOC, a CSV, a folder per card or cards in file names."""
    if not path.exists():
        raise DatasetError(f"{path} does not exist")
    faults: list[str] = []
    for name, reading in _readings(path, faults):
        entries, ignored = list(reading), Counter[str]()
        left_out = [entry.why for entry in entries if isinstance(entry, LeftOut)]
        pictures = [_labelled(entry, ignored) for entry in entries if isinstance(entry, Entry)]
        if left_out and not pictures:
            raise DatasetError(f"{path} cannot be scored: {'; '.join([*left_out[:2], *faults[:1]])}")
        if pictures:
            _check(path, pictures, ignored)
            return LabelledSet(name, pictures, ignored, left_out)
    raise DatasetError(faults[0] if faults else f"{path} holds no pictures and no labels")


def _check(path: Path, pictures: list[Labelled], ignored: Counter[str]) -> None:
    if ignored and not any(picture.cards for picture in pictures):
        raise DatasetError(f"no label in {path} names a card; they are {', '.join(list(ignored)[:8])}")
    if not any(os.path.isfile(picture.path) for picture in pictures):  # noqa: PTH113  # A name may be too long.
        raise DatasetError(f"none of the pictures that {path} lists is there, such as {pictures[0].path}")


def _labelled(entry: Entry, ignored: Counter[str]) -> Labelled:
    cards = []
    for name in entry.names:
        try:
            cards.append(Card.parse(name))
        except CardError:
            ignored[name] += 1
    ordered = entry.scene == "row" and len(cards) == len(entry.names) > 1
    return Labelled(entry.path, tuple(dict.fromkeys(cards)), ordered, entry.source, entry.scene)
