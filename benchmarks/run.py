"""Times fifthcard and its baselines in turn, and prints their ratios. Needs the test extra and an idle computer."""

import argparse
import contextlib
import multiprocessing
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from statistics import mean, median

import baselines
import cv2
import inputs
import pages

import fifthcard
from fifthcard.core.cards import DECK, join
from fifthcard.core.conventions import encode
from fifthcard.datasets.labelled.photos import load_set
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.live import Live
from fifthcard.vision.media.sources import open_source
from fifthcard.vision.pipeline import FILE_THREADS
from fifthcard.vision.recognition.loading import load_recogniser
from fifthcard.vision.recognition.video import VideoRecogniser

P480, P720, P1080, P2160 = (854, 480), (1280, 720), (1920, 1080), (3840, 2160)
_ENVIRONMENT = dict(os.environ)  # As it is before Ultralytics adds to it.
_PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=-3, check=True); print(r.getrusage(-1)[2])"
)
Work = Callable[[], object]


def timed(*works: Work, rounds: int = 1) -> list[float]:
    """The median seconds of each piece of work, taken in turn so that all meet the same conditions."""
    taken: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, seconds in zip(works, taken):
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
    return [median(seconds) for seconds in taken]


def _arguments(program: str, *arguments: object) -> list[str]:
    return [str(Path(sys.executable).with_name(program)), *map(str, arguments)]


def command(program: str, *arguments: object, typed: str = "") -> Work:
    line, env = _arguments(program, *arguments), None if program == "yolo" else _ENVIRONMENT
    return lambda: subprocess.run(line, input=typed, text=True, capture_output=True, check=True, env=env)


def faster(what: str, ours: float, than: str, theirs: float) -> None:
    print(f"{what}: {ours * 1000:.1f} ms, {theirs / ours:.1f}x faster than {than} ({theirs * 1000:.1f} ms)", flush=True)


def within(what: str, ours: float, of: str, theirs: float) -> None:
    print(f"{what}: {ours * 1000:.1f} ms, {ours / theirs:.2f}x the time of {of} ({theirs * 1000:.1f} ms)", flush=True)


class Benchmark:
    def __init__(self, folder: Path, photos: Path | None, clips: list[Path]) -> None:
        self.folder, self._photos, self._clips = folder, photos, clips

    @cached_property
    def stock(self) -> baselines.Stock:
        return baselines.Stock(self.folder)

    def _frame(self, cards: int, size: tuple[int, int]) -> None:
        """Each frame shows other cards on another cloth, so that nothing can be carried over."""
        stock, recogniser = self.stock, load_recogniser(None, FILE_THREADS)
        tables = [inputs.table(cards, size, seed=seed) for seed in range(8)]
        video, clock, found = VideoRecogniser(recogniser), count(), list[int]()

        def watched() -> None:
            for pixels in tables:
                video.update(Frame.of(pixels, next(clock) / 15))
                found.append(sum(bool(seen.card) for seen in video.view.cards))

        def each(work: Callable[[Image], object]) -> Work:
            return lambda: [work(pixels) for pixels in tables]

        opening = each(lambda pixels: VideoRecogniser(recogniser).update(Frame.of(pixels)))
        works = [watched, opening, each(fifthcard.read), each(stock.predict), each(stock.exported)]
        ours, first, photo, yolo, exported = (seconds / len(tables) for seconds in timed(*works, rounds=9))
        faster(f"frame, {size[1]}p, {mean(found):.1f} of {cards} cards read", ours, "YOLO.predict", yolo)
        faster("  the same", ours, "YOLOv8n in ONNX Runtime", exported)
        faster("  a source's first, which is scanned for far cards", first, "YOLO.predict", yolo)
        faster("  as a photo, by fifthcard.read", photo, "YOLO.predict", yolo)

    def frame(self) -> None:
        for cards, size in ((4, P720), (4, P480), (4, P2160), (13, P720), (52, P1080)):
            self._frame(cards, size)

    def _video(self, path: Path, against_yolo: bool) -> None:
        frames, watch = baselines.decode(path), ("fifthcard", "watch", path, "--no-window")
        works = command(*watch), lambda: list(fifthcard.watch(path)), lambda: baselines.decode(path)
        ours, library, decoding = (seconds / frames for seconds in timed(*works, rounds=3 if frames < 5000 else 1))
        reveals = sum(event.event == "reveal" for event in fifthcard.watch(path)) if frames < 5000 else "many"
        within(f"watch {path.name} ({reveals} reveals), per frame", ours, "decoding", decoding)
        within("  by fifthcard.watch", library, "decoding", decoding)
        if against_yolo:
            stock = self.stock
            faster("  the command", ours, "YOLO.predict(stream=True)", timed(lambda: stock.predict(path))[0] / frames)
            out = self.folder / "out.mp4"
            ours, theirs = timed(command(*watch, "-o", out, "--overwrite"), lambda: baselines.transcode(path, out))
            within("  with --output", ours / frames, "decoding and encoding", theirs / frames)

    def video(self) -> None:
        steady = inputs.clip(self.folder, P720, 30)
        self._video(steady, against_yolo=True)
        for path in self._clips:
            self._video(inputs.lasting(path, self.folder, 30), against_yolo=True)
        shaking = inputs.clip(self.folder, P720, 30, shake=0.06)
        for path in (
            shaking,
            inputs.pan(self.folder, P720, 30),
            inputs.clip(self.folder, P480, 30),
            inputs.clip(self.folder, P2160, 8),
            inputs.lasting(steady, self.folder, 600),
        ):
            self._video(path, against_yolo=False)

    def _live(self, path: Path, seconds: float) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            sender = multiprocessing.get_context("fork").Process(target=inputs.broadcast, args=(path, listener))
            sender.start()
            with contextlib.closing(open_source(f"tcp://127.0.0.1:{listener.getsockname()[1]}")) as source:
                assert isinstance(source, Live)
                magician, frames, start = fifthcard.Magician(), 0, None
                for step in magician.run(source.frames()):
                    if step.frame:
                        magician.overlay.draw(step.frame.pixels, step.frame.time, step.view, step.board)
                    if step.frame and step.frame.time > 0.4:  # After the frames that piled up while connecting.
                        start, frames = start or (time.process_time(), time.monotonic(), source.dropped), frames + 1
                        if step.frame.time > seconds:
                            break
                assert start
                load, dropped = (
                    (time.process_time() - start[0]) / (time.monotonic() - start[1]),
                    source.dropped - start[2],
                )
                sender.kill()
        print(
            f"live {path.name}, overlay drawn: {dropped} of {frames + dropped} frames dropped, {load:.0%} of one core"
        )

    def live(self) -> None:
        self._live(inputs.clip(self.folder, P720, 30), 25)
        self._live(inputs.in_place_clip(self.folder, P720, 20), 18)
        self._live(inputs.in_place_clip(self.folder, P720, 20, shake=0.06), 18)
        self._live(inputs.clip(self.folder, P1080, 16, rate=60), 14)

    def photos(self) -> None:
        photo, stock = self.folder / "12mp.jpg", self.stock
        cv2.imwrite(str(photo), inputs.table(4, (4000, 3000)))
        theirs = command("yolo", "predict", f"model={stock.weights}", f"source={photo}", "save=False", "device=cpu")
        ours, other = timed(command("fifthcard", "read", photo), theirs, rounds=5)
        faster("read, 12 megapixels, cold start", ours, "yolo predict", other)
        folder = self._photos or self.folder / "set"
        if not folder.exists():
            command("fifthcard", "render", folder)()
        files = [picture.path for picture in load_set(folder).pictures]
        ours, other = timed(command("fifthcard", "eval", folder), lambda: [stock.predict(file) for file in files])
        faster(f"eval {folder.name}, per photo", ours / len(files), "YOLO.predict", other / len(files))

    def text(self) -> None:
        rng = random.Random(0)
        contest = "10000\n" + "".join(join(encode(rng.sample(DECK, 5)).shown) + "\n" for _ in range(10_000))
        works = command("fifthcard", "decode", "7H 8S 8C JD"), command("fifthcard", "decode", typed=contest)
        one, many, bare = timed(*works, command("python", "-c", "pass"), rounds=21)
        within("decode, one row", one, "starting Python", bare)
        within("decode, 10,000 rows", many, "starting Python", bare)

    def _peak(self, path: Path, *options: object) -> None:
        watch = _arguments("fifthcard", "watch", path, "--no-window", *options)
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, *watch], env=_ENVIRONMENT))
        print(f"peak memory, watch {path.name} {options[0] if options else ''}: {peak / 1024:.0f} MB", flush=True)

    def memory(self) -> None:
        self._peak(inputs.clip(self.folder, P1080, 16, rate=60))
        self._peak(inputs.clip(self.folder, P1080, 16, rate=60), "--output", self.folder / "out.mp4", "--overwrite")
        for seconds in (120, 3600):
            self._peak(inputs.lasting(inputs.clip(self.folder, P480, 30), self.folder, seconds))

    def library(self) -> None:
        path = inputs.in_place_clip(self.folder, P720, 20, shake=0.06)
        frames = baselines.decode(path)

        def own_loop(draws: bool | None) -> None:
            magician, video = fifthcard.Magician(), cv2.VideoCapture(str(path))
            while (frame := video.read()[1]) is not None:
                if draws is not None:
                    magician.see(frame)
                if draws:
                    magician.draw()

        bare, seeing, drawing = (
            seconds / frames for seconds in timed(*(partial(own_loop, draws) for draws in (None, False, True)))
        )
        within(f"Magician.see on {path.name}, per frame", seeing, "the bare loop", bare)
        within("  with Magician.draw", drawing, "the bare loop", bare)

    def deck(self) -> None:
        photo, path = self.folder / "13-cards.jpg", inputs.clip(self.folder, P720, 30)
        cv2.imwrite(str(photo), inputs.table(13, (4000, 3000)))
        for source, other in ((photo, ["read"]), (path, ["watch", "--no-window"])):
            command("fifthcard", "deck", "--forget")()
            ours, theirs = timed(command("fifthcard", "deck", source), command("fifthcard", *other, source))
            within(f"deck {source.name}", ours, other[0], theirs)
        command("fifthcard", "deck", "--forget")()

    def pages(self) -> None:
        pages.peek()
        pages.camera(inputs.as_camera(inputs.in_place_clip(self.folder, P720, 20, shake=0.06)))
        pages.audience(inputs.table(4, P720))


def main() -> None:
    parts = ["frame", "video", "live", "photos", "text", "memory", "library", "deck", "pages"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--photos", type=Path, help="a labelled set to time eval on, instead of a rendered one")
    parser.add_argument("--clip", type=Path, action="append", default=[], help="a further video to time")
    parser.add_argument("--scratch", type=Path, default=Path("build/benchmark"), help="keeps the rendered inputs")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    os.environ["FIFTHCARD_DATA"] = _ENVIRONMENT["FIFTHCARD_DATA"] = str(
        options.scratch / "data"
    )  # Not the user's deck.
    cv2.setNumThreads(1)
    benchmark = Benchmark(options.scratch, options.photos, options.clip)
    for part in options.only:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
