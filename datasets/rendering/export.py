"""Writes rendered scenes as a labelled set in YOLO format."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import yaml

from fifthcard.core.cards import DECK, SUITS, Card, join
from fifthcard.core.letters import GLYPHS, ranks_of
from fifthcard.datasets.rendering.scenes import Scene
from fifthcard.vision.media.pictures import save_picture
from fifthcard.vision.recognition.inputs import INDEX


def _label_lines(scene: Scene) -> Iterable[str]:
    size = np.array(scene.pixels.shape[1::-1])
    for mark in scene.marks[(scene.marks["kind"] == INDEX) & (scene.marks["visible"].min(1) > 0.9)]:
        card = Card(min(ranks_of(GLYPHS[mark["glyph"]])), SUITS[mark["suit"]])
        rank, suit = mark["points"]
        ends = np.array([rank - 0.55 * (suit - rank), suit + 0.4 * (suit - rank)])
        corners = (np.concatenate([ends + way * 0.42 * mark["across"] for way in (-1, 1)]) / size).clip(0, 1)
        low, high = corners.min(0), corners.max(0)
        yield f"{DECK.index(card)} " + " ".join(f"{value:.5f}" for value in (*(low + high) / 2, *(high - low)))


def write_set(folder: Path, scenes: Iterable[Scene]) -> None:
    """Write pictures, a box for each index in view, and a ``labels.csv`` that also gives the order of rows.

    Every tenth picture, starting with the first, goes to the ``val`` split.
    """
    with (folder / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["image", "cards", "scene"])
        for number, scene in enumerate(scenes):
            name = Path("train" if number % 10 else "val", f"{number:06}")
            for kind in ("images", "labels"):
                (folder / kind / name.parent).mkdir(parents=True, exist_ok=True)
            save_picture(folder / "images" / f"{name}.jpg", scene.pixels)
            (folder / "labels" / f"{name}.txt").write_text("".join(f"{line}\n" for line in _label_lines(scene)))
            table.writerow([f"images/{name.as_posix()}.jpg", join(scene.cards), scene.layout])
    names = {number: str(card) for number, card in enumerate(DECK)}
    (folder / "data.yaml").write_text(yaml.safe_dump({"train": "images/train", "val": "images/val", "names": names}))
