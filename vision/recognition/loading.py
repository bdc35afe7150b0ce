"""Picks the recogniser that suits a model's path, and loads it once."""

from functools import cache
from pathlib import Path

from fifthcard.core.errors import ModelError
from fifthcard.vision.recognition.index_recogniser import IndexRecogniser
from fifthcard.vision.recognition.model_folder import SHIPPED
from fifthcard.vision.recognition.networks import Networks
from fifthcard.vision.recognition.recogniser import Recogniser
from fifthcard.vision.recognition.yolo_recogniser import YoloRecogniser


@cache
def load_recogniser(model: str | Path | None = None, threads: int = 2) -> Recogniser:
    """The shipped model, a folder made by ``fifthcard train``, or a file of 52-class Ultralytics weights."""
    path = Path(model) if model else SHIPPED
    if path.is_dir():
        return IndexRecogniser(Networks(path, threads))
    if not path.is_file():
        raise ModelError(f"there is no model at {path}")
    return YoloRecogniser(path)
