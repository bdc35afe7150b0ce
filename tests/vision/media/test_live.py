import contextlib
import itertools
import subprocess
import time

import cv2
import numpy as np
import pytest

from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.live import Live
from fifthcard.vision.media.sources import open_source
from support import COMMAND, HIDDEN, Stream, Watching, dealing


@pytest.mark.slow
def test_a_lost_stream_is_retried_with_the_trick_kept():
    picture_at = dealing()[0]
    with Stream(picture_at) as stream, Watching(stream.url, "--no-window") as run:
        stream.picture_at = lambda t: picture_at(min(t - 2, 1.2))
        while run.wait_for("card")["position"] < 2:
            pass
        stream.up = False
        assert "camera lost" in run.wait_for("hint")["reason"]
        stream.show(picture_at(1.7))
        stream.up = True
        assert run.wait_for("card")["position"] == 3
        time.sleep(0.5)
        stream.show(picture_at(3))
        assert run.wait_for("reveal")["hidden"] == HIDDEN


class FakeCamera:
    """Stands in for cv2.VideoCapture; each frame's brightness is its number."""

    def __init__(self, _):
        self.count = 0

    def read(self):
        time.sleep(0.005)
        self.count += 1
        FakeCamera.latest = self.count
        return True, np.full((8, 8, 3), min(self.count, 255), np.uint8)

    def set(self, *_):
        pass

    def release(self):
        pass


def test_a_camera_gives_only_its_newest_frame(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", FakeCamera)
    camera = open_source("0")
    frames = camera.frames()
    next(frames)
    while FakeCamera.latest < 30:
        time.sleep(0.01)
    assert next(frames).pixels[0, 0, 0] >= 29
    camera.close()


@pytest.mark.slow
def test_a_lost_source_is_back_only_once_frames_flow_and_the_gap_is_reported():
    def feed():
        for pause in [0.02] * 5 + [1.3] + [1.3] + [0.02] * 99:
            time.sleep(pause)
            yield Frame.of(np.zeros((8, 8, 3), np.uint8))

    with contextlib.closing(Live("camera", feed, patience=30)) as source:
        frames = list(itertools.takewhile(lambda frame: not (frame and frame.time > 0.6), source.frames()))
    assert [lost for lost, _ in itertools.groupby(frame is None for frame in frames)] == [False, True, False]
    (outage,) = (frame.outage for frame in frames if frame and frame.outage)
    assert outage > 2.6


def test_a_fault_in_opencv_is_retried_and_any_other_failure_reaches_the_caller(monkeypatch):
    faults = [ZeroDivisionError(), cv2.error()]

    class Faulty(FakeCamera):
        def read(self):
            if self.count == 3:
                raise faults.pop()
            return super().read()

    monkeypatch.setattr(cv2, "VideoCapture", Faulty)
    with contextlib.closing(open_source("0")) as camera, pytest.raises(ZeroDivisionError):
        list(camera.frames())


def test_a_missing_camera_says_what_to_do_and_nothing_else():
    result = subprocess.run([*COMMAND, "watch", "77"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr.count("\n"), "fifthcard cameras" in result.stderr) == (1, 1, True)
