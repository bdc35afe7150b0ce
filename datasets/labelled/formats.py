"""Parsers for the formats of labelled sets. They read data only: nothing in a set is run or fetched."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple
from xml.etree import ElementTree

import yaml

from fifthcard.core.cards import Card, find_cards, parse_cards
from fifthcard.core.errors import CardError, DatasetError
from fifthcard.vision.media.pictures import PICTURE_SUFFIXES

MAX_LABEL_BYTES = 500_000_000
_COLUMNS = {"image": ("image", "images", "file", "filename", "file name", "photo", "path"), "cards": ("cards", "card")}


class Entry(NamedTuple):
    """A picture and its labels' names as written."""

    path: Path
    names: list[str]
    source: str = ""
    scene: str = ""


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_LABEL_BYTES:
            raise DatasetError(f"{path} is too large: the limit is {MAX_LABEL_BYTES // 10**6} MB")
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise DatasetError(f"{path} is not UTF-8 text: save it as UTF-8 (in a spreadsheet, 'CSV UTF-8')") from None
    except OSError as error:
        raise DatasetError(f"cannot read {path}: {error.strerror}") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise DatasetError(f"{path} is not valid JSON: {error}") from None


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")


def _find(name: str, *folders: Path) -> Path:
    """Where a named picture is: in the first of the folders that has it, by its whole path or by its last part."""
    written = name.strip().replace("\\", "/")
    options = [folder / part for part in (written, PureWindowsPath(written).name) for folder in folders]
    return next((option for option in options if option.is_file()), options[0])


def _names_in(cell: str) -> list[str]:
    try:
        return [str(card) for card in parse_cards(cell)]
    except CardError:
        parts = re.split(r"[,;|]" if " of " in cell.lower() else r"[\s,;|]", cell)
        return [name for part in parts if (name := part.strip("[]'\" "))]


def read_table(path: Path, required: bool) -> Iterator[Entry]:
    """A CSV with any common separator, whose header may come after title rows."""
    text = read_text(path)
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            for row in rows:
                header = [cell.strip().lower() for cell in row]
                found = [next((header.index(n) for n in names if n in header), None) for names in _COLUMNS.values()]
                if found[0] is not None and found[1] is not None:
                    header[found[0]], header[found[1]] = "image", "cards"
                    yield from _table_entries(path, header, ((rows.line_num, row) for row in rows))
                    return
        except csv.Error as error:
            raise DatasetError(f"{path}, line {rows.line_num}: {error}") from None
    if required:
        raise DatasetError(f"{path} has no header row with the columns image and cards")


def _table_entries(path: Path, header: list[str], rows: Iterable[tuple[int, list[str]]]) -> Iterator[Entry]:
    if header.count("cards") > 1 or header.count("image") > 1:
        raise DatasetError(f"{path} has two image or cards columns")
    entries: dict[Path, Entry] = {}
    for line, row in rows:
        cells = dict(zip(header, (cell.strip() for cell in row)))
        image, cards = cells.get("image", ""), cells.get("cards", "")
        if (not cards and not _is_picture(Path(image))) or cards.lower() in _COLUMNS["cards"]:
            continue  # An empty row, a note, or the header once more.
        if any(cell.strip() for cell in row[len(header) :]):
            raise DatasetError(f"{path}, line {line}: more cells than columns; put quotes around the list of cards")
        if not image:
            raise DatasetError(f"{path}, line {line}: cards without an image")
        picture = _find(image, path.parent, path.parent / "images")
        scene = cells.get("scene", "").lower() or ("row" if cells.get("hidden") else "")
        entries.setdefault(picture, Entry(picture, [], cells.get("source", ""), scene)).names.extend(_names_in(cards))
    if not entries:
        raise DatasetError(f"{path} lists no pictures")
    yield from entries.values()


def _yolo_entry(picture: Path, names: dict[str, str], source: str) -> Entry:
    parts = list(picture.with_suffix(".txt").parts)
    options = [
        Path(*parts[:at], "labels", *parts[at + 1 :]) for at, part in enumerate(parts) if part.lower() == "images"
    ]
    label = next((option for option in (*options[::-1], Path(*parts)) if option.is_file()), None)
    classes = (
        [line.split()[0].removesuffix(".0") for line in read_text(label).splitlines() if line.strip()] if label else []
    )
    return Entry(picture, [names.get(number, f"class {number}") for number in classes], source)


def read_yolo(path: Path) -> Iterator[Entry]:
    """Every split of a ``data.yaml``. Boxes, oriented boxes and polygons all begin with the class."""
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
    tried: list[Path] = []
    for split in ("val", "valid", "test", "train"):
        listed = data.get(split) or []
        for written in (item for item in (listed if isinstance(listed, list) else [listed]) if isinstance(item, str)):
            parts = Path(written.replace("\\", "/")).parts
            # Exporters write paths from another folder or another computer, so try ever shorter tails.
            tails = [Path(*parts[start:]) for start in range(max(1, len(parts)))]
            options = [root / tail for tail in tails if tail.parts[:1] != ("..",) for root in roots]
            options.insert(len(roots), roots[0] / tails[0])
            tried += options[:3]
            place = next((option for option in options if option.exists()), None)
            for picture in _listed_pictures(place) if place else ():
                if picture not in seen:
                    seen.add(picture)
                    yield _yolo_entry(picture, names, split)
    if not seen:
        raise DatasetError(
            f"found no pictures for {path}; tried {', '.join(map(str, dict.fromkeys(tried))) or 'no split'}"
        )


def _listed_pictures(place: Path) -> list[Path]:
    if place.is_dir():
        return sorted(filter(_is_picture, place.rglob("*")))
    return [
        _find(line, place.parent, place.parent / "images") for line in read_text(place).splitlines() if line.strip()
    ]


def read_darknet(classes: Path, files: list[Path]) -> Iterator[Entry]:
    """YOLO labels with a plain list of class names instead of a ``data.yaml``."""
    names = {str(number): name.strip() for number, name in enumerate(read_text(classes).strip().splitlines())}
    return (_yolo_entry(picture, names, "") for picture in filter(_is_picture, files))


def read_coco(path: Path) -> Iterator[Entry]:
    data = read_json(path)
    if not isinstance(data, dict) or not {"images", "annotations", "categories"} <= data.keys():
        return
    here, split = path.parent, path.stem.split("_")[-1]
    folders = [base / part for base in (here, here.parent) for part in ("", "images", "data", split, f"images/{split}")]
    try:
        names = {str(category["id"]): str(category["name"]) for category in data["categories"]}
        found = defaultdict(list)
        for note in data["annotations"]:
            found[str(note["image_id"])].append(names.get(str(note["category_id"]), f"class {note['category_id']}"))
        for image in data["images"]:
            yield Entry(_find(str(image["file_name"]), *folders), found[str(image["id"])], here.name)
    except (KeyError, TypeError) as error:
        raise DatasetError(f"{path} is not valid COCO: missing or misplaced {error}") from None


def read_voc(path: Path) -> Iterator[Entry]:
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, OSError, ValueError, LookupError) as error:
        raise DatasetError(f"{path} is not valid XML: {error}") from None
    if root.tag == "annotation":
        folders = path.parent, path.parent.parent / "JPEGImages", path.parent.parent / "images"
        # Pictures are often renamed after labelling, so the label file's own name counts for more than its text.
        twins = (folder / (path.stem + end) for folder in folders for end in (".jpg", ".JPG", ".jpeg", ".png"))
        picture = next(filter(Path.is_file, twins), None) or _find(root.findtext("filename") or path.stem, *folders)
        yield Entry(picture, [(item.findtext("name") or "").strip() for item in root.iter("object")])


def _names_a_card(name: str) -> bool:
    try:
        return bool(Card.parse(name))
    except CardError:
        return False


def read_folders(root: Path, files: list[Path]) -> Iterator[Entry]:
    """Folders named after cards, directly under the root or under one for each split."""
    pictures = [file for file in files if _is_picture(file)]
    if any(_names_a_card(name) for name in {picture.parent.name for picture in pictures}):
        for picture in pictures:
            above = picture.relative_to(root).parts[:-2]
            if picture.parent != root or _names_a_card(root.name):
                yield Entry(picture, [picture.parent.name], "/".join(above))


def read_file_names(files: list[Path]) -> Iterator[Entry]:
    """Names such as ``7H_8S.jpg`` or ``ace_of_spades-2.png``. A picture that names no card is taken to show none."""
    found = {file: find_cards(file.stem.split(".rf.")[0]) for file in files if _is_picture(file)}
    if 2 * sum(map(bool, found.values())) >= len(found):
        yield from (Entry(file, [str(card) for card in cards] or [file.stem]) for file, cards in found.items())
