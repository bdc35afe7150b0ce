"""Training tiles on disk: shards of JPEG pictures with their marks."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from fifthcard.core.files import replacing
from fifthcard.datasets.rendering.annotations import Annotations
from fifthcard.datasets.rendering.art import Art, load_art
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.pictures import from_jpeg, jpeg

SHARD = 500
Render = Callable[[int, int, Art], Iterable[tuple[Image, Annotations]]]
Review = Callable[[Image, Annotations], Annotations]


def write_shard(path: Path, tiles: Iterable[tuple[Image, Annotations]], seed: int) -> None:
    """Store tiles, each at a random JPEG quality. The file appears only once it is whole."""
    rng = np.random.default_rng(seed)
    pictures, marks = zip(*((jpeg(pixels, int(rng.integers(50, 97))), marks) for pixels, marks in tiles))
    with replacing(path) as unfinished:
        np.savez(
            unfinished,
            pictures=np.frombuffer(b"".join(pictures), np.uint8),
            picture_ends=np.cumsum([len(picture) for picture in pictures]),
            marks=np.concatenate(marks),
            mark_ends=np.cumsum([len(rows) for rows in marks]),
        )


def _render_shard(render: Render, art: Path | None, review: Review | None, job: tuple[Path, int, int]) -> int:
    path, seed, count = job
    cv2.setNumThreads(1)
    if not path.exists():
        tiles = render(seed, count, load_art(art))
        write_shard(path, ((pixels, review(pixels, marks) if review else marks) for pixels, marks in tiles), seed)
    return count


def render_shards(
    render: Render, folder: Path, count: int, art: Path | None, seed: int, review: Review | None = None
) -> list[Path]:
    """Render ``count`` tiles on all cores, keeping the shards that an earlier run finished.

    ``review`` may amend each tile's marks.
    """
    load_art(art)
    folder.mkdir(parents=True, exist_ok=True)
    jobs = [
        (folder / f"{seed}-{start}.npz", seed * 10**7 + start, min(SHARD, count - start))
        for start in range(0, count, SHARD)
    ]
    workers = min(len(jobs), os.process_cpu_count() or 1)
    with (
        ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool,
        tqdm(total=count, desc="rendering", unit="tile", disable=None) as bar,
    ):
        for done in pool.map(partial(_render_shard, render, art, review), jobs):
            bar.update(done)
    return [path for path, _, _ in jobs]


class Tiles:
    """Shards held in memory, still compressed."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self._pictures: list[Image] = []
        self._marks: list[Annotations] = []
        for path in shards:
            with np.load(path) as shard:
                self._pictures += np.split(shard["pictures"], shard["picture_ends"][:-1])
                self._marks += np.split(shard["marks"], shard["mark_ends"][:-1])

    def __len__(self) -> int:
        return len(self._pictures)

    def __getitem__(self, number: int) -> tuple[Image, Annotations]:
        return from_jpeg(self._pictures[number]), self._marks[number]
