"""Work that is done in other threads, in bounded memory."""

import atexit
import contextlib
import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

CORES = min(os.process_cpu_count() or 1, 8)
"""The most threads for one job. Each has its own frames in memory."""


def on_all_cores[In, Out](work: Callable[[In], Out], items: Iterable[In]) -> Iterator[Out]:
    """Like ``map``, in threads, with only a few items in hand at a time."""
    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(work, items, buffersize=2 * CORES)


def ahead[Out](items: Iterator[Out], depth: int) -> Generator[Out]:
    """Draw on an iterator from another thread, a few items ahead of the caller."""
    ready: queue.Queue[tuple[Out] | Exception | None] = queue.Queue(depth)

    def fill() -> None:
        with contextlib.suppress(queue.ShutDown):
            try:
                for item in items:
                    ready.put((item,))
                ready.put(None)
            except Exception as error:
                ready.put(error)

    def halt() -> None:
        ready.shutdown(immediate=True)
        thread.join()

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
