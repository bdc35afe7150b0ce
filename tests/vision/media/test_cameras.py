"""Cameras, against stand-ins that behave as OpenCV's backends do."""

import contextlib
import itertools
import subprocess
import sys
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.sources import open_source
from support import COMMAND, until


class Device:
    """Its frames have its ``shade``. It is refused for ``prompted`` tries, and then has ``waking`` empty reads."""

    def __init__(self, name, shade, prompted=0, waking=0):
        self.name, self.shade, self.prompted, self.waking = name, shade, prompted, waking
        self.reads, self.compressed, self.faults = 0, False, []


@pytest.fixture
def plugged(monkeypatch):
    """The devices, which are numbered by their place in this list. DirectShow has them the other way round."""
    devices = [Device("Desk camera", 10), Device("Built-in camera", 20)]

    def listed(backend):
        return devices[::-1] if backend == cv2.CAP_DSHOW else devices

    class Capture:
        def __init__(self, index, backend):
            self.open(index, backend)

        def open(self, index, backend):
            self.device = next(iter(listed(backend)[index:]), None)
            if self.device and self.device.prompted:
                self.device.prompted, self.device = self.device.prompted - 1, None

        def isOpened(self):
            return self.device is not None

        def set(self, setting, _):
            forgets = sys.platform == "win32"
            self.device.compressed = setting == cv2.CAP_PROP_FOURCC or (self.device.compressed and not forgets)

        def read(self):
            time.sleep(0.003)
            device = self.device
            device.reads += 1
            if device.faults and device.reads % 3 == 0:
                raise device.faults.pop()
            if device not in devices or device.reads <= device.waking:
                return False, None
            return True, np.full((8, 8, 3), (device.shade, min(device.reads, 255), 0), np.uint8)

        def release(self):
            pass

    def enumerate_cameras(backend):
        return [
            SimpleNamespace(index=at, name=one.name, path=one.name, vid=1, pid=1)
            for at, one in enumerate(listed(backend))
        ]

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", enumerate_cameras)
    monkeypatch.setattr("fifthcard.vision.media.cameras._RETRY", 0.001)
    return devices


def first_shade(source):
    with contextlib.closing(open_source(source)) as camera:
        return next(camera.frames()).pixels[0, 0, 0]


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_the_list_and_the_numbers_agree_and_mjpg_holds(cli, plugged, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    assert cli("cameras").out == "0  Desk camera\n1  Built-in camera\n"
    assert [first_shade(source) for source in ("0", 1, "built-in", "700")] == [10, 20, 20, 20]
    assert all(device.compressed for device in plugged)
    with pytest.raises(MediaError, match="2 cameras are called"):
        open_source("camera")


def test_macos_may_take_its_time(plugged, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    plugged[0].prompted, plugged[0].waking = 60, 3
    assert first_shade("0") == 10


def test_only_the_newest_frame_is_given(plugged):
    with contextlib.closing(open_source("0")) as camera:
        next(frames := camera.frames())
        until(lambda: plugged[0].reads > 30)
        assert next(frames).pixels[0, 0, 1] >= 29


def test_no_other_camera_stands_in_for_one_that_is_unplugged(plugged):
    with contextlib.closing(open_source("0")) as camera:
        next(frames := camera.frames())
        desk = plugged.pop(0)
        assert {frame.pixels[0, 0, 0] for frame in itertools.takewhile(bool, frames)} <= {10}
        plugged.append(desk)
        assert next(filter(None, frames)).pixels[0, 0, 0] == 10
    assert plugged[0].reads == 0


def test_a_fault_in_opencv_is_retried_and_any_other_failure_reaches_the_caller(plugged):
    plugged[0].faults = [ZeroDivisionError(), cv2.error()]
    with contextlib.closing(open_source("0")) as camera, pytest.raises(ZeroDivisionError):
        list(camera.frames())


def test_a_missing_camera_says_what_to_do_and_loads_no_pyav():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "watch", "77"], capture_output=True, text=True, check=False
    )
    said = [line for line in result.stderr.splitlines() if not line.startswith("import time")]
    assert (result.returncode, len(said), "fifthcard cameras" in said[0]) == (1, 1, True)
    assert "av.container" not in result.stderr
