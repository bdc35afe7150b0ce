"""Work that is done in other threads, in bounded memory."""

import atexit
import contextlib
import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

CORES = min(os.cpu_count() or 1, 8)
"""The most threads for one job. Each has its own frames in memory."""

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def on_all_cores(work: Callable[[_In], _Out], items: Iterable[_In]) -> Iterator[_Out]:
    """Like ``map``, in threads, with only a few items in hand at a time."""
    with ThreadPoolExecutor(CORES) as pool:
        running: deque[Future[_Out]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * CORES:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def ahead(items: Iterator[_Out], depth: int) -> Generator[_Out, None, None]:
    """Draw on an iterator from another thread, a few items ahead of the caller."""
    ready: queue.Queue[tuple[_Out] | Exception | None] = queue.Queue(depth)
    stop = threading.Event()

    def fill() -> None:
        try:
            for item in items:
                ready.put((item,))
                if stop.is_set():
                    return
            ready.put(None)
        except Exception as error:
            ready.put(error)

    def halt() -> None:
        stop.set()
        while thread.is_alive():
            with contextlib.suppress(queue.Empty):
                ready.get(timeout=0.01)

    thread = threading.Thread(target=fill, daemon=True)
    thread.start()
    atexit.register(halt)  # A thread that is still inside a library when Python ends can abort the process.
    try:
        while (entry := ready.get()) is not None:
            if isinstance(entry, Exception):
                raise entry
            yield entry[0]
    finally:
        halt()
        atexit.unregister(halt)


class Behind:
    """Does jobs in order on another thread, a few behind the caller. A job's error is raised by a later call."""

    def __init__(self, depth: int) -> None:
        self._thread, self._depth, self._jobs = ThreadPoolExecutor(1), depth, deque[Future[None]]()

    def do(self, job: Callable[[], None]) -> None:
        self._jobs.append(self._thread.submit(job))
        while self._jobs and (len(self._jobs) > self._depth or self._jobs[0].done()):
            self._jobs.popleft().result()

    def finish(self) -> None:
        self._thread.shutdown()
        while self._jobs:
            self._jobs.popleft().result()
