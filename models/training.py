"""Trains a model folder from start to finish, and resumes a run that was stopped."""

import json
import multiprocessing
import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache, partial
from itertools import batched
from pathlib import Path

import cv2
import numpy as np

from fifthcard.core.errors import ModelError
from fifthcard.datasets.rendering.annotations import Annotations
from fifthcard.datasets.rendering.art import load_art
from fifthcard.datasets.rendering.fans import render_fans
from fifthcard.datasets.rendering.scenes import render_tiles
from fifthcard.datasets.rendering.tiles import SHARD, render_shards, write_shard
from fifthcard.models.samples import decoys_at, matches
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.recognition.inputs import EDGE, FACE, Pyramid
from fifthcard.vision.recognition.model_folder import READERS, SHIPPED, network_file, write_format
from fifthcard.vision.recognition.networks import Networks
from fifthcard.vision.recognition.offline import prepare_ultralytics

_FORMAT = 2
NETWORKS = ("detector", *READERS.values())
FAN_READER = READERS[EDGE]
LEARN_FROM_PHOTOS = tuple(name for name in NETWORKS if name != FAN_READER)
_TILES_PER_FAN = 4
_KEEP = 0.6  # Of the base's weights. Without the art that it learned from, training would forget other decks.


@dataclass(frozen=True)
class Recipe:
    """What decides a training run.

    Attributes:
        tiles: How many different scenes to render.
        detector_samples: How many tiles the detector sees in all; ``reader_samples`` is each reader's count of crops.
        rate: The highest learning rate.
        base: A model folder to start from instead of random weights.
        photos: The labelled set that is learned together with the rendered scenes.
        networks: Those to train. The others are copied from ``base``, or else from the shipped model.
    """

    tiles: int
    detector_samples: int
    reader_samples: int
    rate: float
    art: Path | None = None
    base: Path | None = None
    photos: Path | None = None
    seed: int = 0
    networks: tuple[str, ...] = NETWORKS


_networks = cache(Networks)


def _with_decoys(base: Path, pixels: Image, marks: Annotations) -> Annotations:
    """Add what the base detector wrongly finds in a tile, so that the readers learn to turn it down."""
    found = _networks(base, 1).detect(Pyramid(pixels), [1.0, 0.5], 0.16)
    false = found[~matches(found.points, marks)]
    return np.concatenate([marks, decoys_at(false.points, false.kinds == FACE)[:4]])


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
        for number, shard in enumerate(batched(tiles(), SHARD, strict=False)):
            write_shard(folder / f"photos-{number}.npz", shard, number)
        finished.touch()
    return sorted(folder.glob("photos-*.npz"))


def _fit(network: str, shards: tuple[Path, ...], folder: Path, recipe: Recipe, device: str) -> None:
    from fifthcard.models.fitting import Job

    cv2.setNumThreads(1)
    samples = recipe.detector_samples if network == "detector" else recipe.reader_samples
    threads = max(1, (os.process_cpu_count() or 2) // len(recipe.networks))
    keep = _KEEP if recipe.art is None else 0.0
    job = Job(folder, shards, samples, recipe.rate, recipe.base, device, threads, recipe.seed, keep)
    if network == "detector":
        from fifthcard.models.detector_training import train_detector

        train_detector(job)
    else:
        from fifthcard.models.reader_training import train_reader

        train_reader(job, network)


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
    """Render, then train the networks side by side, and export them into ``folder``.

    Args:
        photo_tiles: Makes the tiles of ``recipe.photos``, with their ``ANNOTATION`` records.
    """
    if unknown := set(recipe.networks) - set(NETWORKS):
        raise ModelError(f"there is no network {min(unknown)!r}: choose from {', '.join(NETWORKS)}")
    prepare_ultralytics()
    device = _device(device)
    load_art(recipe.art)  # This and the base are checked before the folder is tied to them.
    if recipe.base:
        _networks(recipe.base, 1)
    _claim(folder, recipe)
    # glibc otherwise returns each large tensor to the system, and faults it back in at the next step.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**30), MALLOC_TRIM_THRESHOLD_=str(2**31), OPENBLAS_NUM_THREADS="1")
    store, scenes, fans = folder / "tiles", list[Path](), list[Path]()
    store.mkdir(exist_ok=True)
    if set(recipe.networks) != {FAN_READER}:
        scenes = _photo_shards(store, photo_tiles) if photo_tiles else []
        review = partial(_with_decoys, recipe.base) if recipe.base else None
        scenes += render_shards(render_tiles, store, recipe.tiles, recipe.art, recipe.seed, review)
    if FAN_READER in recipe.networks:
        fans = render_shards(render_fans, store / "fans", -(-recipe.tiles // _TILES_PER_FAN), recipe.art, recipe.seed)
    shards = [tuple(fans if name == FAN_READER else scenes) for name in recipe.networks]
    with ProcessPoolExecutor(len(shards), multiprocessing.get_context("spawn")) as pool:
        list(pool.map(partial(_fit, folder=folder, recipe=recipe, device=device), recipe.networks, shards))
    for file in (name + ending for name in NETWORKS if name not in recipe.networks for ending in (".onnx", ".npz")):
        shutil.copyfile(network_file(recipe.base or SHIPPED, file), folder / file)
    write_format(folder)
