"""Trains a model folder from start to finish, and resumes a run that was stopped."""

import json
import multiprocessing
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np

from fifthcard.core.errors import ModelError
from fifthcard.datasets.rendering.annotations import ANNOTATION, Annotations
from fifthcard.datasets.rendering.tiles import SHARD, render_shards, write_shard
from fifthcard.models.samples import matches
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.recognition.inputs import DECOY, Pyramid, anchors_of
from fifthcard.vision.recognition.model_folder import write_format
from fifthcard.vision.recognition.networks import Networks
from fifthcard.vision.recognition.offline import prepare_ultralytics

_FORMAT = 1


@dataclass(frozen=True)
class Recipe:
    """What decides a training run.

    Attributes:
        tiles: How many different scenes to render.
        detector_samples: How many tiles the detector sees in all; ``reader_samples`` is the reader's count of crops.
        rate: The highest learning rate.
        base: A model folder to start from instead of random weights.
        photos: The labelled set that is learned together with the rendered scenes.
    """

    tiles: int
    detector_samples: int
    reader_samples: int
    rate: float
    art: Path | None = None
    base: Path | None = None
    photos: Path | None = None
    seed: int = 0


_networks = cache(Networks)


def _with_decoys(base: Path, pixels: Image, marks: Annotations) -> Annotations:
    """Add what the base detector wrongly finds in a tile, so that the reader learns to turn it down."""
    points = _networks(base, 1).detect(Pyramid(pixels), [1.0, 0.5], 0.16).points
    points = points[~matches(points, marks)][:3]
    decoys = np.zeros(len(points), ANNOTATION)
    decoys["kind"], decoys["visible"], decoys["points"] = DECOY, 1, points
    decoys["across"] = anchors_of(points)[:, 0]
    return np.concatenate([marks, decoys])


def _claim(folder: Path, recipe: Recipe) -> None:
    """Make the folder this recipe's own, unless it already holds other work."""
    wanted = {"format": _FORMAT, **asdict(recipe)}
    text = json.dumps(wanted, indent=1, default=lambda path: str(path.resolve()))
    record = folder / "recipe.json"
    if record.is_file():
        if record.read_text() != text:
            raise ModelError(f"{folder} holds a run with other settings: repeat those to resume, or use another folder")
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ModelError(f"{folder} is not an empty folder: choose another")
    folder.mkdir(parents=True, exist_ok=True)
    record.write_text(text)


def _photo_shards(folder: Path, tiles: Callable[[], Iterable[tuple[Image, Annotations]]]) -> list[Path]:
    finished = folder / "photos.done"
    if not finished.exists():
        stream = iter(tiles())
        for number, first in enumerate(stream):
            write_shard(folder / f"photos-{number}.npz", chain([first], islice(stream, SHARD - 1)), number)
        finished.touch()
    return sorted(folder.glob("photos-*.npz"))


def _fit(network: str, folder: Path, shards: tuple[Path, ...], recipe: Recipe, device: str) -> None:
    from fifthcard.models.fitting import Job

    cv2.setNumThreads(1)
    samples = recipe.detector_samples if network == "detector" else recipe.reader_samples
    job = Job(
        folder, shards, samples, recipe.rate, recipe.base, device, max(1, (os.cpu_count() or 2) // 2), recipe.seed
    )
    if network == "detector":
        from fifthcard.models.detector_training import train_detector

        train_detector(job)
    else:
        from fifthcard.models.reader_training import train_reader

        train_reader(job)


def _device(wanted: str | None) -> str:
    import torch

    try:
        return str(torch.zeros(1, device=wanted or ("cuda" if torch.cuda.is_available() else "cpu")).device)
    except (RuntimeError, AssertionError) as error:
        raise ModelError(f"cannot train on {wanted!r}: use cpu, or cuda or mps if this computer has it") from error


def train(
    folder: Path,
    recipe: Recipe,
    device: str | None = None,
    photo_tiles: Callable[[], Iterable[tuple[Image, Annotations]]] | None = None,
) -> None:
    """Render, then train both networks side by side, and export them into ``folder``.

    Args:
        photo_tiles: Makes the tiles of ``recipe.photos``, with their ``ANNOTATION`` records.
    """
    prepare_ultralytics()
    device = _device(device)
    if recipe.base:
        _networks(recipe.base, 1)
    _claim(folder, recipe)
    store = folder / "tiles"
    store.mkdir(exist_ok=True)
    shards = _photo_shards(store, photo_tiles) if photo_tiles else []
    # glibc otherwise returns each large tensor to the system, and faults it back in at the next step.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**30), MALLOC_TRIM_THRESHOLD_=str(2**31), OPENBLAS_NUM_THREADS="1")
    review = partial(_with_decoys, recipe.base) if recipe.base else None
    shards += render_shards(store, recipe.tiles, recipe.art, recipe.seed, review)
    fit = partial(_fit, folder=folder, shards=tuple(shards), recipe=recipe, device=device)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(fit, ("detector", "reader")))
    write_format(folder)
