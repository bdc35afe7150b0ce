"""Runs a user's own 52-class Ultralytics weights in place of the shipped networks."""

import contextlib
import shutil
import tempfile
import threading
from collections import defaultdict
from pathlib import Path

import numpy as np

from fifthcard.core.cards import Card
from fifthcard.core.errors import CardError, ModelError
from fifthcard.vision.media.arrays import Floats, Image
from fifthcard.vision.recognition.offline import prepare_ultralytics
from fifthcard.vision.recognition.recogniser import DetectorSettings, Focus, SceneState
from fifthcard.vision.recognition.sightings import SeenCard, View

_SURE = 0.5


class YoloRecogniser:
    """Class names are parsed as cards; other classes are ignored. Such a model cannot tell a mirrored picture."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".pt", ".onnx"):
            raise ModelError(f"{path} is not a model: give .pt or .onnx weights, or a folder made by 'fifthcard train'")
        prepare_ultralytics()
        from ultralytics import YOLO
        from ultralytics.utils import SAFE_LOAD

        if not SAFE_LOAD:
            raise ModelError("Ultralytics is already loaded without safe loading: set ULTRALYTICS_SAFE_LOAD=1 first")
        with tempfile.TemporaryDirectory() as folder:
            # The loader rewrites some paths, and tries to download what it then cannot find.
            plain = shutil.copyfile(path, Path(folder, "weights" + path.suffix.lower()))
            try:
                self._model = YOLO(plain)
                self._model.predict(np.zeros((64, 64, 3), np.uint8), verbose=False)
            except Exception as error:  # A file can fail to load in any way at all.
                raise ModelError(f"{path} cannot be loaded safely as Ultralytics weights") from error
        self._cards: dict[int, Card] = {}
        for number, name in self._model.predictor.model.names.items():
            with contextlib.suppress(CardError):
                self._cards[number] = Card.parse(name)
        if not self._cards or self._model.task == "classify":
            raise ModelError(f"{path} is not a detector whose class names are playing cards")
        self._lock = threading.Lock()

    def recognise(
        self, pixels: Image, settings: DetectorSettings, scene: SceneState, focus: Focus | None = None
    ) -> View:
        with self._lock:
            result = self._model.predict(pixels, verbose=False, agnostic_nms=True)[0]
        found = (result.boxes if result.obb is None else result.obb).cpu().numpy()
        boxes = defaultdict(list)
        for number, score, box in zip(found.cls, found.conf, found.xyxy):
            if int(number) in self._cards:
                boxes[self._cards[int(number)]].append((*box, score))
        return View(cards_of_boxes({card: np.array(rows, float) for card, rows in boxes.items()}))


def cards_of_boxes(boxes: dict[Card, Floats]) -> tuple[SeenCard, ...]:
    """One card for each name's rows of (left, top, right, bottom, score), which mark indices or whole cards."""
    sizes = [rows[:, 2:4].max(0) - rows[:, :2].min(0) for rows in boxes.values() if len(rows) > 1]
    cards = []
    for card, rows in boxes.items():
        corner, size = rows[:, :2].min(0), rows[:, 2:4].max(0) - rows[:, :2].min(0)
        if len(rows) == 1 and sizes:  # A lone index, taken to be the top left of a card like the others.
            size = np.maximum(size, np.median(sizes, 0))
        elif len(rows) == 1 and size[1] > 1.7 * size[0]:
            size = size[1] * np.array([2.7, 3.8])
        quad = tuple((x, y) for x, y in (corner + size * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])).tolist())
        indices = tuple((x, y) for x, y in ((rows[:, :2] + rows[:, 2:4]) / 2).tolist())
        score = float(rows[:, 4].max())
        cards.append(SeenCard(card if score >= _SURE else None, score, quad, indices))
    sure = [card for card in cards if card.card]
    return (*sure, *(card for card in cards if not card.card and all(card.distance(other) > 0.6 for other in sure)))
