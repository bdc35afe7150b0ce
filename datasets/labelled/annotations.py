"""Reads COCO, LabelMe and Pascal VOC annotations."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from fifthcard.core.errors import DatasetError
from fifthcard.datasets.labelled.files import Entries, Entry, find_picture, read_bytes, read_json


def read_coco(path: Path) -> Entries:
    if isinstance(data := read_json(path), dict) and {"images", "annotations", "categories"} <= data.keys():
        with _naming_faults(path, "COCO"):
            yield from _coco(path, data)


def read_labelme(path: Path) -> Entries:
    if isinstance(data := read_json(path), dict) and "shapes" in data:
        with _naming_faults(path, "LabelMe"):
            names = [str(shape["label"]) for shape in data["shapes"]]
        yield Entry(_picture_of(path, str(data.get("imagePath") or path.stem)), names)


@contextlib.contextmanager
def _naming_faults(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError) as error:
        raise DatasetError(f"{path} is not valid {kind}: missing or misplaced {error}") from None


def _coco(path: Path, data: dict[str, Any]) -> Entries:
    here, split = path.parent, path.stem.split("_")[-1]
    folders = [base / part for base in (here, here.parent) for part in ("", "images", "data", split, f"images/{split}")]
    names = {str(category["id"]): str(category["name"]) for category in data["categories"]}
    found = defaultdict(list)
    for note in data["annotations"]:
        found[str(note["image_id"])].append(names.get(str(note["category_id"]), f"class {note['category_id']}"))
    for image in data["images"]:
        yield Entry(find_picture(str(image["file_name"]), *folders), found[str(image["id"])], here.name)


def _picture_of(label: Path, written: str) -> Path:
    """Pictures are often renamed after labelling, so the label file's own name counts for more than its text."""
    folders = label.parent, label.parent.parent / "JPEGImages", label.parent.parent / "images"
    twin = find_picture(label.stem, *folders)
    return twin if twin.is_file() else find_picture(written, *folders)


def read_voc(path: Path) -> Entries:
    try:
        root = ElementTree.fromstring(read_bytes(path))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise DatasetError(f"{path} is not valid XML: {error}") from None
    if root.tag == "annotation":
        names = [(item.findtext("name") or "").strip() for item in root.iter("object")]
        yield Entry(_picture_of(path, root.findtext("filename") or path.stem), names)
