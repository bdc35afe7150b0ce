"""Loads Ultralytics with its telemetry, downloads and automatic installs turned off."""

import importlib.util
import os

from platformdirs import user_cache_path

from fifthcard.core.errors import ModelError

_REPORTERS = ("sync", "clearml", "comet", "dvc", "mlflow", "raytune", "tensorboard", "wandb")


def prepare_ultralytics() -> None:
    """Call before the first import of ``ultralytics``, which reads these variables as it loads."""
    if not all(importlib.util.find_spec(name) for name in ("ultralytics", "onnx")):
        raise ModelError('this needs the yolo extra: run pip install ".[yolo]" in the fifthcard folder')
    settings = user_cache_path("fifthcard", ensure_exists=True)
    os.environ.pop("ULTRALYTICS_API_KEY", None)
    os.environ.update(
        YOLO_OFFLINE="1",
        YOLO_AUTOINSTALL="0",
        YOLO_VERBOSE="0",
        YOLO_CONFIG_DIR=str(settings),
        ULTRALYTICS_SAFE_LOAD="1",
        ORT_DISABLE_TELEMETRY="1",
    )
    import PIL.Image

    plain_open = PIL.Image.open
    from ultralytics.utils import SETTINGS

    PIL.Image.open = plain_open  # Ultralytics swaps in one that tries to install a decoder for unknown files.
    # If the caller loaded Ultralytics first, these are the user's own settings, which are not ours to rewrite.
    if SETTINGS.file.is_relative_to(settings) and any(SETTINGS.get(name) for name in _REPORTERS):
        SETTINGS.update({name: False for name in _REPORTERS if name in SETTINGS})
