"""Renders the benchmark's pictures and clips, once, into a scratch folder."""

import math
import socket
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2  # Before av, or imshow hangs on Linux.

# isort: split
import av
import numpy as np

from fifthcard.core.cards import DECK
from fifthcard.core.conventions import Convention
from fifthcard.core.files import replacing
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.canvas import Canvas
from fifthcard.datasets.rendering.chance import smooth_noise
from fifthcard.datasets.rendering.film import Film
from fifthcard.datasets.rendering.scripts import demo_script, random_script
from fifthcard.vision.drawing.house_deck import house_face
from fifthcard.vision.media.arrays import Image, placement
from fifthcard.vision.media.pictures import jpeg
from fifthcard.vision.media.writer import VideoWriter

_CLOTHS = ((60, 90, 120), (30, 50, 20))
_STYLES = ("one by one", "row from the left", "pile", "added to a fan")


def table(cards: int, size: tuple[int, int], columns: int = 0, seed: int = 0) -> Image:
    """Rows of cards on a grained table, as large as they fit."""
    rng, columns = np.random.default_rng(cards + seed), columns or min(cards, 7 if cards < 20 else 13)
    rows = -(-cards // columns)
    height = 0.85 * min(size[0] / columns / 0.8, size[1] / rows / 1.1)
    canvas = Canvas(np.clip(smooth_noise(rng, *size, 200) * 9 + _CLOTHS[seed % 2], 0, 255).astype(np.uint8))
    for at, number in enumerate(rng.permutation(52)[:cards]):
        x, y = (at % columns - (columns - 1) / 2) * 0.8, (at // columns - (rows - 1) / 2) * 1.1
        pose = placement(size[0] / 2, size[1] / 2, 0, height) @ placement(x, y, rng.normal(0, 2))
        canvas.lay(house_face(DECK[number], 600), pose)
    return cv2.GaussianBlur(canvas.pixels, (0, 0), 0.7)


def _tricks(size: tuple[int, int], rate: int, shake: float) -> Iterator[Image]:
    """One trick after another, with the cards cleared away for four seconds after each."""
    for seed in count(100):
        script = random_script(seed, Convention(), (_STYLES[seed % len(_STYLES)], "none"))
        for actor in script.actors:
            actor.keys[-1] = actor.keys[-1]._replace(time=min(actor.keys[-1].time, script.duration))
        script = replace(script, duration=script.duration + 4)
        yield from (pixels for _, pixels in Film(script, seed, Art(), size, shake).frames(rate))


def _written(path: Path, frames: Iterator[Image], seconds: int, rate: int) -> Path:
    if not path.exists():
        with replacing(path) as unfinished, VideoWriter(unfinished, rate) as writer:
            for number, pixels in zip(range(seconds * rate), frames):
                writer.write(pixels, number / rate)
    return path


def clip(folder: Path, size: tuple[int, int], seconds: int, rate: int = 30, shake: float = 0.0) -> Path:
    path = folder / f"{size[1]}p{rate}-{seconds}s{'-shaking' * bool(shake)}.mp4"
    return _written(path, _tricks(size, rate, shake), seconds, rate)


def in_place_clip(folder: Path, size: tuple[int, int], seconds: int, shake: float = 0.0) -> Path:
    """The demo, whose reveal then stays on the fifth card."""
    script = replace(demo_script(8, Convention()), duration=seconds)
    frames = (pixels for _, pixels in Film(script, 8, None, size, shake).frames())
    return _written(folder / f"{size[1]}p-in-place{'-shaking' * bool(shake)}.mp4", frames, seconds, 30)


def pan(folder: Path, size: tuple[int, int], seconds: int) -> Path:
    """A camera that wanders over a table of 40 cards, most of which are in view at any time."""
    whole, (width, height) = table(40, (2 * size[0], 2 * size[1]), columns=10), size

    def picture(time: float) -> Image:
        pose = placement(width * (1 + 0.22 * np.sin(time / 1.5)), height * (1 + 0.2 * np.cos(time)), 3 * np.sin(time))
        view = pose @ placement(0, 0, scale=1.6) @ placement(-width / 2, -height / 2)
        return cv2.warpAffine(
            whole, view[:2], size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )

    return _written(folder / f"{height}p-pan.mp4", (picture(number / 30) for number in count()), seconds, 30)


def as_camera(source: Path) -> Path:
    """The clip as Chromium's stand-in camera plays it."""
    with av.open(str(source)) as file, source.with_suffix(".mjpeg").open("wb") as target:
        target.writelines(jpeg(frame.to_ndarray(format="bgr24"), 85) for frame in file.decode(video=0))
    return source.with_suffix(".mjpeg")


def lasting(source: Path, folder: Path, seconds: float) -> Path:
    """The clip as many times over as fill so many seconds, without re-encoding."""
    with av.open(str(source)) as file:
        laps = math.ceil(seconds * av.time_base / (file.duration or 1))
    path, elapsed = folder / f"{source.stem}-x{laps}.mp4", 0
    with av.open(str(path), "w") as target:
        for lap in range(laps):
            with av.open(str(source)) as file:
                video = file.streams.video[0]
                stream = target.streams[0] if lap else target.add_stream_from_template(video)
                for packet in (packet for packet in file.demux(video) if packet.size):
                    packet.pts, packet.dts = (packet.pts or 0) + elapsed, (packet.dts or 0) + elapsed
                    packet.stream = stream
                    target.mux(packet)
                elapsed += (video.duration or 0) + 1
    return path


def broadcast(source: Path, listener: socket.socket) -> None:
    """Send a clip in real time, as MPEG-TS, to the first client."""
    with (
        listener.accept()[0] as client,
        av.open(str(source)) as file,
        av.open(client.makefile("wb", 0), "w", "mpegts", container_options={"flush_packets": "1"}) as target,
    ):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        stream, began = target.add_stream_from_template(file.streams.video[0]), time.monotonic()
        for packet in (packet for packet in file.demux(video=0) if packet.pts is not None):
            time.sleep(max(0, began + float((packet.pts or 0) * (packet.time_base or 0)) - time.monotonic()))
            packet.stream = stream
            target.mux(packet)
