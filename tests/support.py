"""Builders that many tests share."""

import http.client
import json
import socket
import subprocess
import sys
import threading
import time
from fractions import Fraction
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from fifthcard.core.cards import Card, parse_cards
from fifthcard.datasets.rendering.canvas import Canvas
from fifthcard.vision.drawing.house_deck import house_face
from fifthcard.vision.media.arrays import placement
from fifthcard.vision.recognition.sightings import SeenCard

# isort: split
import av

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not (SHARED / "photos").is_dir(), reason="the real photos and clips are not here")
TRICK, HIDDEN = "7H 8S 8C JD", "QH"
COMMAND = [sys.executable, "-P", "-m", "fifthcard"]
_QUICK_AND_QUIET = {
    "libx264": {"preset": "ultrafast"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
}


@cache
def face(name, height=400):
    return house_face(Card.parse(name), height)


def photo(faces, size=(960, 540), poses=None, height=230):
    """Cards in a row on green, or at ``poses`` given in card heights from the middle."""
    faces = [face(name) for name in faces.split()] if isinstance(faces, str) else faces
    canvas = Canvas(np.full((size[1], size[0], 3), (70, 110, 40), np.uint8))
    poses = poses or [placement((at - (len(faces) - 1) / 2) * 0.8, 0) for at in range(len(faces))]
    for one, pose in zip(faces, poses):
        canvas.lay(one, placement(size[0] / 2, size[1] / 2, 0, height * size[0] / 960) @ pose)
    return canvas.pixels


def dealing(cards=TRICK, size=(640, 360), pace=0.5, hold=1.2, lead=0.5):
    """A function from time to a picture of cards being laid in a row, and how long that takes."""
    names = cards.split()
    poses = [placement((at - 1.5) * 0.8, -0.2) for at in range(len(names))]
    stills = [photo(" ".join(names[:count]), size, poses) for count in range(len(names) + 1)]
    return lambda t: stills[min(len(names), max(0, int((t - lead) / pace + 1)))], lead + 3 * pace + hold


def write_video(path, picture_at, duration, rate=15, times=None, codec="libx264", pixel_format="yuv420p", **extra):
    """Awkward media, written without the product's writer. ``extra`` may hold sound, rotation, tags and options."""
    height, width = picture_at(0).shape[:2]
    with av.open(str(path), "w", container_options=extra.get("options", {})) as file:
        options = {"g": "15", **_QUICK_AND_QUIET.get(codec, {})}
        video = file.add_stream(codec, rate, options, width=width, height=height, pix_fmt=pixel_format)
        video.codec_context.time_base = tick = Fraction(1, 3000)
        if "rotation" in extra:
            video.set_display_rotation(extra["rotation"], hflip=extra.get("mirrored", False))
        for name, value in extra.get("tags", {}).items():
            setattr(video.codec_context, name, value)
        file.metadata.update(extra.get("metadata", {}))
        audio = (
            file.add_stream(extra["sound"], hertz := extra.get("hertz", 48000), layout="mono")
            if "sound" in extra
            else None
        )
        for moment in times or np.arange(0, duration, 1 / rate):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture_at(moment)), "bgr24")
            frame.pts, frame.time_base = round(moment * 3000), tick
            file.mux(video.encode(frame))
        file.mux(video.encode())
        if audio:
            wave = (8000 * np.sin(np.arange(int(hertz * extra.get("sounds_for", duration))) * 0.06)).astype(np.int16)
            tone = av.AudioFrame.from_ndarray(wave[None], "s16", "mono")
            tone.sample_rate, tone.pts = hertz, 0
            file.mux([*audio.encode(tone), *audio.encode()])
    return path


def decoded(path):
    with av.open(str(path)) as file:
        return [(frame.time, frame.to_ndarray(format="bgr24")) for frame in file.decode(video=0)]


def sighting(name, x=0.0, y=0.0, confidence=0.999, probabilities=(), **fields):
    """A card 100 pixels tall, centred ``x`` and ``y`` card heights from the origin. A name of None is unreadable."""
    quad = tuple((100 * x + dx, 100 * y + dy) for dx, dy in ((-35, -50), (35, -50), (35, 50), (-35, 50)))
    indices = fields.pop("indices", ((100 * x - 28, 100 * y - 38), (100 * x + 28, 100 * y + 38)))
    return SeenCard(name and Card.parse(name), confidence if name else 0.1, quad, indices, probabilities, **fields)


def cards(text):
    return tuple(parse_cards(text))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def request(url, method="GET", body=None, headers=()):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=10)
    connection.request(method, f"{parts.path}?{parts.query}", body, dict(headers))
    return connection.getresponse()


def until(condition, seconds=60):
    """Wait for a condition to give something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


class Stream:
    """Serves ``picture_at(time)`` in real time on loopback as motion JPEG, like a network camera."""

    def __init__(self, picture_at, rate=20):
        self.picture_at, self._rate = picture_at, rate
        self.up, self._closed, self.began = True, False, None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(0.1)
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/camera"
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed = True
        self._thread.join()
        self._listener.close()

    def show(self, pixels):
        self.picture_at = lambda _: pixels

    def _serve(self):
        while not self._closed:
            try:
                with self._listener.accept()[0] as client:
                    client.settimeout(5)
                    client.recv(4096)
                    client.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=b\r\n\r\n")
                    self.began = self.began or time.monotonic()
                    while self.up and not self._closed:
                        data = cv2.imencode(".jpg", self.picture_at(time.monotonic() - self.began))[1].tobytes()
                        client.sendall(
                            b"--b\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(data), data)
                        )
                        time.sleep(1 / self._rate)
            except OSError:
                continue


class Watching:
    """A running ``fifthcard watch --json``, whose events can be waited for."""

    def __init__(self, *arguments, env=None, command="watch"):
        self.process = subprocess.Popen(
            [*COMMAND, command, *map(str, arguments), "--json"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=env,
        )
        self._deadline = threading.Timer(120, self.process.kill)

    def __enter__(self):
        self._deadline.start()
        return self

    def __exit__(self, *_):
        self._deadline.cancel()
        self.process.kill()
        self.process.communicate()

    def wait_for(self, kind):
        for line in self.process.stdout:
            if (event := json.loads(line))["event"] == kind:
                return event
        pytest.fail(f"no {kind} event: {self.process.stderr.read()}")
