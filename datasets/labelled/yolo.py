"""Reads YOLO labels. Boxes, oriented boxes and polygons all begin with the class."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from fifthcard.core.errors import DatasetError
from fifthcard.datasets.labelled.files import Entries, Entry, LeftOut, find_picture, read_text, tails
from fifthcard.vision.media.pictures import is_picture

_DEEPEST = 3  # Folders from a picture up to the one that stands beside its labels.


def _label_folders(folder: Path) -> list[Path]:
    """Where the labels of a folder's pictures may be: in a twin of it under ``labels``, or with them."""
    folder, found = folder.absolute(), []
    for level in [folder, *folder.parents][: _DEEPEST + 1]:
        twins = (path for parent in (level.parent, level) for path in parent.glob("[Ll][Aa][Bb][Ee][Ll][Ss]"))
        found += [twin / folder.relative_to(level) for twin in twins]
    return [*found, folder]


def _label_of(picture: Path, folders: list[Path]) -> Path | None:
    options = (folder / f"{name}.txt" for folder in folders for name in (picture.stem, picture.name))
    return next(filter(os.path.isfile, options), None)


def _classes(label: Path) -> list[str]:
    return [re.sub(r"\.0*$", "", line.split()[0]) for line in read_text(label).splitlines() if line.strip()]


def _split(pictures: Sequence[Path], names: dict[str, str], source: str, about: str) -> Entries:
    """A picture without a label file shows no card, unless none of them has one."""
    folders = {folder: _label_folders(folder) for folder in {picture.parent for picture in pictures}}
    labels = [_label_of(picture, folders[picture.parent]) for picture in pictures]
    if not any(labels):
        yield LeftOut(f"{about} has no label file, such as labels/{pictures[0].stem}.txt")
        return
    for picture, label in zip(pictures, labels):
        yield Entry(
            picture, [names.get(number, f"class {number}") for number in (_classes(label) if label else ())], source
        )


def read_yolo(path: Path) -> Entries:
    """Every split of a ``data.yaml``."""
    try:
        data = yaml.load(read_text(path), yaml.BaseLoader)  # Builds only strings, lists and dicts.
    except (yaml.YAMLError, RecursionError) as error:
        raise DatasetError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(data, dict) or not isinstance(data.get("names"), list | dict):
        return
    numbered = data["names"].items() if isinstance(data["names"], dict) else enumerate(data["names"])
    names = {str(number): name if isinstance(name, str) else "" for number, name in numbered}
    roots = [path.parent / data["path"], path.parent] if isinstance(data.get("path"), str) else [path.parent]
    seen: set[Path] = set()
    for split in ("val", "valid", "test", "train"):
        listed = data.get(split) or []
        for written in (item for item in (listed if isinstance(listed, list) else [listed]) if isinstance(item, str)):
            options = [root / tail for tail in tails(written) for root in roots]
            options.sort(key=lambda option: ".." in option.parts[len(path.parent.parts) :])  # Roboflow's lead astray.
            place = next(filter(os.path.exists, options), None)
            if not (pictures := _listed_pictures(place) if place else []):
                yield LeftOut(f"the split {split} has no pictures; tried {', '.join(map(str, options[:3]))}")
            elif fresh := [picture for picture in pictures if picture not in seen]:
                seen.update(fresh)
                yield from _split(fresh, names, split, f"the split {split}")


def _listed_pictures(place: Path) -> list[Path]:
    if place.is_dir():
        return sorted(path for path in place.rglob("*") if is_picture(path) and not path.name.startswith("."))
    lines = filter(str.strip, read_text(place).splitlines())
    return [find_picture(line, place.parent, place.parent / "images") for line in lines]


def read_darknet(classes: Path, files: list[Path]) -> Entries:
    """YOLO labels with a plain list of class names instead of a ``data.yaml``."""
    names = {str(number): name.strip() for number, name in enumerate(read_text(classes).strip().splitlines())}
    if pictures := list(filter(is_picture, files)):
        yield from _split(pictures, names, "", str(classes.parent))
    else:
        yield LeftOut(f"there are no pictures beside {classes}")
