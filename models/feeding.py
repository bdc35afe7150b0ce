"""Feeds a network its training samples: on a GPU from several processes, each with its own share of the tiles."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from torch.utils.data import DataLoader, Dataset, get_worker_info

from fifthcard.datasets.rendering.chance import Rng
from fifthcard.datasets.rendering.tiles import Tiles
from fifthcard.models.fitting import Job

Sampler = Callable[[Rng, Tiles], Iterator[Any]]
"""Gives endless samples of some tiles."""


class _Feed(Dataset[Any]):
    def __init__(self, job: Job, done: int, length: int, sampler: Sampler) -> None:
        self._job, self._done, self._length, self._sampler = job, done, length, sampler

    @cached_property
    def _samples(self) -> Iterator[Any]:
        number, count = (worker.id, worker.num_workers) if (worker := get_worker_info()) else (0, 1)
        rng = np.random.default_rng([self._job.seed, self._done, number])
        return self._sampler(rng, Tiles(self._job.shards[number::count]))

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, _: int) -> Any:
        return next(self._samples)


def _start_worker(_: int) -> None:
    cv2.setNumThreads(1)
    if hasattr(os, "nice"):
        os.nice(5)  # The process that drives the GPU must not wait for a core.


def feed(job: Job, done: int, length: int, sampler: Sampler, batch: int | None = None) -> DataLoader[Any]:
    """So many samples on each pass.

    Args:
        done: How far an earlier run came, so that a resumed one sees other samples.
        batch: Their number in a batch, unless the sampler gives batches itself.
    """
    if not job.on_gpu:
        return DataLoader(_Feed(job, done, length, sampler), batch)
    return DataLoader(
        _Feed(job, done, length, sampler),
        batch,
        num_workers=min(job.threads, len(job.shards)),
        worker_init_fn=_start_worker,
        prefetch_factor=4 if batch else 16,  # A sampler makes its batches 16 at a time.
        persistent_workers=True,
    )
