"""Runs the exported detector and readers."""

import os
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from fifthcard.core.errors import ModelError
from fifthcard.core.letters import GLYPHS
from fifthcard.vision.media.arrays import Booleans, Floats, Image, Integers
from fifthcard.vision.recognition.inputs import (
    CROPS,
    INDEX,
    REACH,
    STRIDE,
    WHOLE,
    Pyramid,
    Window,
    sharpness,
    white_balanced,
)
from fifthcard.vision.recognition.model_folder import READERS, SHIPPED, network_file

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, as the runtime loads.
import onnxruntime

_MOST_CANDIDATES = 400
_BATCH = 64  # Crops.
# The ratio of lengths within which two faces may be one, before they are read. Neither the medallion on a back nor the
# outline of the picture, which looks like a card within its margin, must suppress a real card.
_SAME_SIZE = 1.3
_APART = 1e6  # Pixels by which the kinds are moved apart, so that neither suppresses the other.
_LEGIBLE = 0.45  # The sharpness from which a reading of an index counts in full.
_SMALL, _MARGIN = 256, 16  # Pixels. A card that fills a small picture needs a margin, to show where it ends.


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    # Workers may spin between the layers of one run, but must sleep between runs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    onnxruntime.disable_telemetry_events()
    if not path.is_file():
        raise ModelError(f"{path.parent} holds no {path.name}: give a folder made by 'fifthcard train'")
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # The runtime's errors share no narrower base.
        raise ModelError(f"{path} is not a usable ONNX model") from error


@dataclass(frozen=True)
class Candidates:
    """What the detector found: ``kinds`` (n) of ``INDEX`` or ``FACE``, ``scores`` (n) and ``points`` (n, 2, 2)."""

    kinds: Integers
    scores: Floats
    points: Floats

    def __getitem__(self, rows: Integers | Booleans | list[int]) -> Candidates:
        return Candidates(self.kinds[rows], self.scores[rows], self.points[rows])

    def nms(self, same_size: float = _SAME_SIZE) -> list[int]:
        """Non-maximum suppression: the rows, best first, with no better one of their kind within its reach.

        Args:
            same_size: Faces whose lengths differ by more than this ratio leave each other alone.
        """
        if len(self.scores) < 2:
            return list(range(len(self.scores)))
        first, second = (self.points @ (1, 1j)).T
        centres, lengths = (first + second) / 2 + _APART * self.kinds, np.abs(second - first)
        reaches, ratios = np.take(REACH, self.kinds) * lengths, np.where(self.kinds == INDEX, 1e6, same_size)
        smallest, largest = (lengths / ratios).tolist(), (lengths * ratios).tolist()
        from_the_left = np.argsort(centres.real)
        columns = np.searchsorted(centres.real[from_the_left], centres.real[:, None] + reaches[:, None] * (-1, 1))
        rows, places, sizes = from_the_left.tolist(), centres.tolist(), lengths.tolist()
        suppressed, kept = set[int](), list[int]()
        for best in np.argsort(-self.scores, kind="stable")[: 8 * _MOST_CANDIDATES].tolist():
            if best in suppressed or len(kept) == _MOST_CANDIDATES:
                continue
            kept.append(best)
            reach, in_its_column = float(reaches[best]), rows[slice(*columns[best].tolist())]
            near = [row for row in in_its_column if abs(places[row] - places[best]) <= reach]
            suppressed.update([row for row in near if smallest[best] <= sizes[row] <= largest[best]])
        return kept


@dataclass(frozen=True)
class ReaderOutput:
    """What a reader made of n crops.

    Attributes:
        kinds: (n, k), the probabilities of the first k kinds of mark.
        glyphs: (n, 2, len(GLYPHS)), joint probabilities: plain glyphs, then mirrored ones.
        suits: (n, 4), in the order of ``SUITS``.
        anchors: (n, 3, 2), corrected; ``quads``: (n, 4, 2), the corners of each mark's card. Both in pixels.
    """

    kinds: Floats
    glyphs: Floats
    suits: Floats
    anchors: Floats
    quads: Floats

    def __getitem__(self, rows: list[int]) -> ReaderOutput:
        return ReaderOutput(self.kinds[rows], self.glyphs[rows], self.suits[rows], self.anchors[rows], self.quads[rows])


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores.astype(float) - scores.max(1, keepdims=True))
    return np.asarray(weights / weights.sum(1, keepdims=True))


class Networks:
    """The networks of a model folder. One instance may serve several threads."""

    def __init__(self, folder: Path = SHIPPED, threads: int = 2) -> None:
        self._detector = open_session(network_file(folder, "detector.onnx"), threads)
        self._readers = {
            kind: open_session(network_file(folder, f"{name}.onnx"), threads) for kind, name in READERS.items()
        }
        if len(self._detector.get_outputs()) != 2 or any(len(r.get_outputs()) != 4 for r in self._readers.values()):
            raise ModelError(f"{folder} was not made by 'fifthcard train'")

    def _maps(self, pixels: Image, margin: int) -> tuple[Floats, Floats]:
        height, width = pixels.shape[:2]
        bottom, right = (margin + -(side + 2 * margin) % 32 for side in (height, width))
        padded = cv2.copyMakeBorder(pixels, margin, bottom, margin, right, cv2.BORDER_CONSTANT)
        scores, points = self._detector.run(None, {"images": padded[None]})
        return scores[0], points[0]

    def detect(self, picture: Pyramid, scales: list[float], min_score: float, window: Window = WHOLE) -> Candidates:
        """The marks that score at least ``min_score`` at any of these scales. Only the window is sure to be seen."""
        found = []
        for scale in scales:
            # So small a window would be little more than its card, and its outline would pass for that.
            small = scale * picture.longest <= _SMALL
            (part, origin), margin = picture.scaled(scale, WHOLE if small else window), _MARGIN * small
            scores, offsets = self._maps(white_balanced(part, picture.white), margin)
            kinds, rows, columns = np.nonzero(scores > np.log(min_score / (1 - min_score)))
            cells = np.stack([columns, rows], 1)[:, None]
            points = (offsets[:, rows, columns].T.reshape(-1, 2, 2) * 2 + cells - margin / STRIDE) * (STRIDE / scale)
            usable = np.abs(points[:, 1] - points[:, 0]).max(1) * scale > 1
            chances = 1 / (1 + np.exp(-scores[kinds, rows, columns]))
            found.append((kinds[usable], chances[usable], points[usable] + origin))
        candidates = Candidates(*(np.concatenate(column) for column in zip(*found)))
        return candidates[candidates.nms()]

    def read(self, picture: Pyramid, anchors: Floats, kind: int) -> ReaderOutput:
        """Read the marks of one kind, ``INDEX``, ``FACE`` or ``EDGE``, at one or more anchors (n, 3, 2)."""
        reader, crops = self._readers[kind], picture.cut(anchors, CROPS[kind])
        batches = [reader.run(None, {"crops": crops[at : at + _BATCH]}) for at in range(0, len(crops), _BATCH)]
        kinds, glyphs, suits, geometry = (np.concatenate(column) for column in zip(*batches))
        if kind == INDEX:  # A blot is read by what surrounds it, which holds for the decks of the training set alone.
            trust = np.minimum(sharpness(crops) / _LEGIBLE, 1)[:, None]
            glyphs, suits = trust * glyphs, trust * suits
        placed = geometry.reshape(-1, 7, 2) @ anchors[:, :2]
        placed[:, 2:] += anchors[:, 2:]
        known = _softmax(glyphs).reshape(len(crops), 2, -1)
        every_glyph = np.zeros((len(crops), 2, len(GLYPHS)))
        every_glyph[..., : known.shape[2]] = known  # A reader of format 1 knows fewer.
        return ReaderOutput(_softmax(kinds), every_glyph, _softmax(suits), placed[:, :3], placed[:, 3:])
