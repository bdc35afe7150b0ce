"""Runs the exported detector and reader."""

import os
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from fifthcard.core.errors import ModelError
from fifthcard.core.letters import GLYPHS
from fifthcard.vision.media.arrays import Booleans, Floats, Image, Integers
from fifthcard.vision.recognition.inputs import STRIDE, Pyramid, brighten
from fifthcard.vision.recognition.model_folder import SHIPPED, read_format

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, as the runtime loads.
import onnxruntime

_MOST_CANDIDATES = 400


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

    def __getitem__(self, rows: Integers | Booleans | list[int]) -> "Candidates":
        return Candidates(self.kinds[rows], self.scores[rows], self.points[rows])

    def nms(self, reach: float = 0.55) -> list[int]:
        """Non-maximum suppression: the rows, best first, with no better one of their kind within ``reach`` lengths."""
        order = np.argsort(-self.scores, kind="stable")[: 8 * _MOST_CANDIDATES]
        first, second = (self.points[order, end, 0] + 1j * self.points[order, end, 1] for end in (0, 1))
        centres, reaches = (first + second) / 2 + 1e6 * self.kinds[order], reach * np.abs(second - first)
        free, kept = np.ones(len(order), bool), list[int]()
        while len(kept) < min(len(order), _MOST_CANDIDATES) and free[best := int(free.argmax())]:
            kept.append(int(order[best]))
            free &= np.abs(centres - centres[best]) > reaches[best]
        return kept


@dataclass(frozen=True)
class ReaderOutput:
    """What the reader made of n crops.

    Attributes:
        kinds: (n, 3), the probabilities of ``INDEX``, ``FACE`` and ``DECOY``.
        glyphs: (n, 2, len(GLYPHS)), joint probabilities: plain glyphs, then mirrored ones.
        suits: (n, 4), in the order of ``SUITS``.
        anchors: (n, 3, 2), corrected; ``quads``: (n, 4, 2), the corners of each mark's card. Both in pixels.
    """

    kinds: Floats
    glyphs: Floats
    suits: Floats
    anchors: Floats
    quads: Floats

    def __getitem__(self, rows: list[int]) -> "ReaderOutput":
        return ReaderOutput(self.kinds[rows], self.glyphs[rows], self.suits[rows], self.anchors[rows], self.quads[rows])


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores.astype(float) - scores.max(1, keepdims=True))
    return np.asarray(weights / weights.sum(1, keepdims=True))


class Networks:
    """The two networks of a model folder. One instance may serve several threads."""

    def __init__(self, folder: Path = SHIPPED, threads: int = 2) -> None:
        read_format(folder)
        self._detector = open_session(folder / "detector.onnx", threads)
        self._reader = open_session(folder / "reader.onnx", threads)
        if (len(self._detector.get_outputs()), len(self._reader.get_outputs())) != (2, 4):
            raise ModelError(f"{folder} was not made by 'fifthcard train'")

    def _maps(self, pixels: Image) -> tuple[Floats, Floats]:
        height, width = pixels.shape[:2]
        padded = cv2.copyMakeBorder(brighten(pixels), 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT)
        scores, points = self._detector.run(None, {"images": padded[None]})
        return scores[0], points[0]

    def detect(self, picture: Pyramid, scales: list[float], min_score: float) -> Candidates:
        """The marks that score at least ``min_score`` in the picture at any of these scales."""
        found = []
        for scale in scales:
            scores, offsets = self._maps(picture.scaled(scale))
            kinds, rows, columns = np.nonzero(scores > np.log(min_score / (1 - min_score)))
            cells = np.stack([columns, rows], 1)[:, None]
            points = (offsets[:, rows, columns].T.reshape(-1, 2, 2) * 2 + cells) * (STRIDE / scale)
            usable = np.abs(points[:, 1] - points[:, 0]).max(1) * scale > 1
            found.append((kinds[usable], 1 / (1 + np.exp(-scores[kinds, rows, columns][usable])), points[usable]))
        candidates = Candidates(*(np.concatenate(column) for column in zip(*found)))
        return candidates[candidates.nms()]

    def read(self, picture: Pyramid, anchors: Floats) -> ReaderOutput:
        """Read the crops at one or more anchors (n, 3, 2)."""
        crops = picture.cut(anchors)
        batches = [self._reader.run(None, {"crops": crops[at : at + 32]}) for at in range(0, len(crops), 32)]
        kinds, glyphs, suits, geometry = (np.concatenate(column) for column in zip(*batches))
        placed = geometry.reshape(-1, 7, 2) @ anchors[:, :2]
        placed[:, 2:] += anchors[:, 2:]
        glyphs = _softmax(glyphs).reshape(-1, 2, len(GLYPHS))
        return ReaderOutput(_softmax(kinds), glyphs, _softmax(suits), placed[:, :3], placed[:, 3:])
